"""The one comparison of states."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from poch_conformance.protocol.messages import Dealt, Hands, Refused, State
from poch_conformance.protocol.notation import move_set
from poch_ref import Game

PoolOrder = Callable[[set[str]], list[str]]


class Discrepancy(NamedTuple):
    """`field` is one of a state's; `key` is the seat or pool within it, if it has them."""

    field: str
    key: Any
    expected: Any
    got: Any


def differences(expected: State, got: State, pool_order: PoolOrder = sorted) -> list[Discrepancy]:
    """Where two states differ. What only one of them shows is no difference.

    Nor is the order of a hand, the spelling of `legal`, or naming only some of the winners.
    """
    return [
        Discrepancy(*row) for row in _side_by_side(expected, got, pool_order) if row[2] != row[3]
    ]


def _side_by_side(expected: State, got: State, pool_order: PoolOrder) -> Iterator[tuple[Any, ...]]:
    yield "phase", None, expected.phase, got.phase
    yield "turn", None, expected.turn, got.turn
    for seat, stacks in enumerate(zip(expected.stacks, got.stacks, strict=False)):
        yield "stacks", seat, *stacks
    for pool in pool_order({*expected.pools, *got.pools}):
        yield "pools", pool, expected.pools.get(pool, 0), got.pools.get(pool, 0)
    for seat, (ours, theirs) in enumerate(zip(expected.hands or (), got.hands or (), strict=False)):
        yield "hands", seat, sorted(ours), sorted(theirs)
    due, listed = expected.legal, got.legal
    if due is not None and listed is not None and not same_moves(due, listed):
        yield "legal", None, due, listed
    if expected.winners and not set(got.winners or ()) <= set(expected.winners):
        yield "winners", None, expected.winners, got.winners


def shows(game: Game, seen: State) -> bool:
    """The quick way to learn that there are no `differences`, `legal` and `winners` aside."""
    stage = game.stage
    return (
        stage.turn == seen.turn
        and stage.phase == seen.phase
        and game.stacks == seen.stacks
        and game.pools == seen.pools
        and (seen.hands is None or same_hands(game.hands, seen.hands))
    )


def same_hands(ours: Hands, theirs: Hands) -> bool:
    return ours == theirs or list(map(sorted, ours)) == list(map(sorted, theirs))


def same_moves(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    return ours == theirs or set(ours) == set(theirs) or move_set(ours) == move_set(theirs)


def state_in(reply: object) -> State | None:
    """The state that a reply shows, if it shows one."""
    if type(reply) is Dealt or type(reply) is Refused:
        return reply.state
    return reply if type(reply) is State else None
