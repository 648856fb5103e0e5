"""What the catalogue's modules share. Nothing here is rewired, so nothing here holds a rule."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import attrs

from poch_ref import Game, Play
from poch_ref.equipment import Card, Hand, Pool, Seat, Seats
from poch_ref.events import Contested, Event, Moved, Paid
from poch_ref.state import FrozenDict, Table, changed, record

_Result = TypeVar("_Result")

Stakes = tuple[int, ...]
Hands = tuple[Hand, ...]


@attrs.frozen
class _RememberingTable(Table):
    memory: Mapping[str, Any]


def remember(game: Game, name: str, value: object) -> Game:
    """Keep a value that the reference has no place for."""
    table = game.table
    memory = FrozenDict({**getattr(table, "memory", {}), name: value})
    kept = _RememberingTable(table.rules, table.players, table.pack, table.board, memory)
    return attrs.evolve(game, table=kept)


def at_table(game: Game, table: Table) -> Game:
    """The same game at another table, with all that it remembers."""
    memory, game = getattr(game.table, "memory", {}), changed(game, table=table)
    for name, value in memory.items():
        game = remember(game, name, value)
    return game


def recall(game: Game, name: str, default: _Result) -> _Result:
    """The value last given to `remember` under this name in this game."""
    value: _Result = getattr(game.table, "memory", {}).get(name, default)
    return value


def with_options(game: Game, **options: Any) -> Game:
    """The same game under other options, to ask a question of."""
    rules = attrs.evolve(game.table.rules, **options)
    return attrs.evolve(game, table=attrs.evolve(game.table, rules=rules))


def with_hands(game: Game, change: Callable[[Seat, Hand], Sequence[Card]]) -> Game:
    """The same game with each hand changed."""
    return attrs.evolve(game, hands=tuple(tuple(change(*each)) for each in enumerate(game.hands)))


def transfer(game: Game, rule: str, source: Seat | Pool, target: Seat | Pool, most: int) -> Game:
    """Move this many chips, or as many as the source has."""
    has = game.stacks[source] if isinstance(source, int) else game.pools.get(source, 0)
    return record(game, Paid(rule, source, target, max(0, min(most, has))))


def empty_into(game: Game, rule: str, pool: Pool, target: Seat | Pool) -> Game:
    """Move all the chips of a pool."""
    return transfer(game, rule, pool, target, game.pools.get(pool, 0))


def anticlockwise_from(game: Game, seat: Seat) -> Seats:
    """This seat, then the others that play, the wrong way round."""
    return (seat, *reversed(game.round.clockwise_from(seat)[1:]))


def card_just_played(game: Game) -> Card:
    """The card laid in this step, or "" if the move was of another kind."""
    moves = (event.move for event in game.events if isinstance(event, Moved))
    return next((move.card for move in moves if isinstance(move, Play)), "")


def last_contest(game: Game) -> Contested | None:
    """The showdown for the lowest layer, if the betting ended with one in this step."""
    return next((event for event in game.events[::-1] if isinstance(event, Contested)), None)


def told_after(earlier: Sequence[Event], game: Game) -> Game:
    """A deal begins the events afresh, so what was paid just before it is put back."""
    return attrs.evolve(game, events=(game.events[0], *earlier, *game.events[1:]))
