"""Follows one round of a record, under the reference or any other reading."""

from collections.abc import Iterable, Iterator
from typing import Literal, Self

import attrs
from msgspec.structs import replace

from poch_conformance.misreadings.rewire import Logic
from poch_conformance.protocol.messages import DealRequest, MoveRequest, State
from poch_conformance.protocol.notation import parse_move, state_of
from poch_conformance.protocol.states import differences
from poch_conformance.records.read import RecordStep
from poch_conformance.referee.follow import forced_from, reach
from poch_conformance.spec.examples import ExampleStep, Expect, RefusedStep
from poch_ref import Game

Break = Literal["accepted", "refused", "expect", "unfinished", "over"]


@attrs.frozen
class RecordedRound:
    """A deal and the steps up to the next, or the steps before a game's first deal."""

    steps: tuple[RecordStep, ...]
    next_deal: RecordStep | None

    @property
    def deal(self) -> DealRequest | None:
        first = self.steps[0].step if self.steps else None
        return first if isinstance(first, DealRequest) else None


def rounds_of(steps: Iterable[RecordStep]) -> Iterator[RecordedRound]:
    taken: list[RecordStep] = []
    for each in steps:
        if isinstance(each.step, DealRequest) and taken:
            yield RecordedRound(tuple(taken), each)
            taken = []
        taken.append(each)
    yield RecordedRound(tuple(taken), None)


@attrs.define
class Course:
    """How a round went. `games` begin with its start; `places` has the one after each step.

    `broke` says how the step after those parts from the rules, or else the round's end does.
    """

    games: list[Game]
    places: list[int] = attrs.Factory(list)
    broke: Break | None = None
    veto: tuple[str, str] | None = None
    last_deal: int = 0  # the place of the game that it was dealt from

    def take(self, logic: Logic, step: ExampleStep, *, ends_round: bool = False) -> Self:
        """Follow one more step. Forced moves may have been left out before it (9.15)."""
        games = self.games
        if isinstance(step, MoveRequest):
            passed, self.veto = reach(logic, games[-1], step.seat, parse_move(step.move))
            games += passed
            self.broke = "accepted" if self.veto else None
        elif isinstance(step, DealRequest):
            self.last_deal = len(games) - 1
            games.append(logic.after(games[-1], step))
        elif isinstance(step, RefusedStep):
            refused = any(logic.veto(e, step.request) for e in forced_from(logic, games[-1]))
            self.broke = None if refused else "refused"
        else:
            self.broke = None if self._finds(logic, step, ends_round=ends_round) else "expect"
        self.places += [] if self.broke else [len(games) - 1]
        return self

    def await_deal(self, logic: Logic) -> Self:
        """Make the forced moves that are left, after which a deal must be due."""
        self.games[-1:] = forced_from(logic, self.games[-1])
        if (phase := self.games[-1].phase) != "deal":
            self.broke = "over" if phase == "over" else "unfinished"
        return self

    def _finds(self, logic: Logic, expect: Expect, *, ends_round: bool) -> bool:
        """Make forced moves until the game is as expected; at the end of a round, all of them."""
        start = self.games[self.last_deal]
        for game in forced_from(logic, self.games.pop()):
            self.games.append(game)
            if not ends_round and is_expected(logic, game, start, expect):
                return True
        return ends_round and is_expected(logic, self.games[-1], start, expect)


def follow_round(logic: Logic, start: Game, recorded: RecordedRound) -> Course:
    """The cards dealt are taken as they are."""
    course = Course([start])
    for each in recorded.steps:
        if course.take(logic, each.step, ends_round=each is recorded.steps[-1]).broke:
            return course
    return course.await_deal(logic) if recorded.next_deal else course


def is_expected(logic: Logic, game: Game, start: Game, expect: Expect) -> bool:
    if expect.stacks not in (None, game.stacks) or expect.dealer not in (None, start.round.dealer):
        return False
    if expect.winners is not None and {*expect.winners} != {*game.winners}:
        return False
    state = state_of(game, None if expect.legal is None else logic.legal_moves(game))
    return not differences(state, as_expected(state, expect)) and not (
        expect.legal and game.turn is None
    )


def as_expected(state: State, expect: Expect) -> State:
    """The state, with all that the record says in place of what it would be."""
    names = ("phase", "turn", "stacks", "legal", "hands", "winners")
    said = {name: value for name in names if (value := getattr(expect, name)) is not None}
    if expect.phase in ("deal", "over") and expect.turn is None:
        said |= {"turn": None, "hands": None}
    pools = {pool: n for pool, n in {**state.pools, **(expect.pools or {})}.items() if n}
    return replace(state, pools=pools, **said)
