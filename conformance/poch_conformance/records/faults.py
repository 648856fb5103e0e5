"""What is wrong with a round of a record, and the chips with which to go on after it."""

from collections.abc import Iterator
from itertools import combinations

import attrs
from msgspec.structs import replace

from poch_conformance.misreadings.rewire import Logic
from poch_conformance.properties.chips import chips_on
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.protocol.notation import state_of
from poch_conformance.protocol.states import differences
from poch_conformance.records.read import RecordStep
from poch_conformance.records.rounds import Course, RecordedRound, as_expected
from poch_conformance.referee.partings import (
    BrokenLaw,
    Parting,
    WrongDealer,
    WrongMove,
    WrongSetUp,
    WrongState,
    wrong_state,
)
from poch_conformance.referee.result import Step
from poch_conformance.spec.examples import Expect, RefusedStep
from poch_ref import Game


def wrong_dealer(due: Game, got: int) -> WrongDealer:
    """The wrong first speaker would look just the same."""
    skips = len(due.round.seats) < due.table.players
    rules = ("5.1",) if due.round.number == 1 else ("7.11" if skips else "7.9", "5.1")
    return WrongDealer(due, got, rules, is_inferred=True)


def parting_of(
    logic: Logic, course: Course, recorded: RecordedRound, steps: list[Step]
) -> tuple[Parting, Step]:
    """How the round parts from the rules, and the step that shows it."""
    each = (*recorded.steps, recorded.next_deal)[len(course.places)]
    assert each is not None
    step, game = each.step, course.games[-1]
    if isinstance(step, msg.MoveRequest) and course.veto:
        exchange = Exchange(replace(step, id=each.number), state_of(game), each.line)
        accepted = WrongMove("accepted", tuple(course.games), step, course.veto)
        return accepted, Step(exchange, veto=course.veto)
    if isinstance(step, RefusedStep):
        request, reply = replace(step.request, id=each.number), msg.Refused("", state_of(game))
        return WrongMove("refused", (game,), request), Step(Exchange(request, reply, each.line))
    expect = step if isinstance(step, Expect) else Expect(phase="deal")
    is_last = not isinstance(step, Expect) or each is recorded.steps[-1]
    if is_last and recorded.next_deal and expect.phase is None:
        expect = attrs.evolve(expect, phase="deal")
    first = len(course.games) - 1 if is_last else [0, *course.places][-1]
    states = [(at, state_of(course.games[at])) for at in range(first, len(course.games))]
    at, state = min(states, key=lambda e: len(differences(e[1], as_expected(e[1], expect))))
    games, seen = tuple(course.games[: at + 1]), as_expected(state, expect)
    parting = _wrong_expectation(logic, games, seen, expect)
    return parting, _ending_in(seen, each, steps)


def _ending_in(seen: State, each: RecordStep, steps: list[Step]) -> Step:
    """The latest deal or move, with the state that the record gives it."""
    made = next((step for step in reversed(steps) if step.games), None)
    request, reply = made.exchange[:2] if made else (msg.NewRequest(len(seen.stacks)), seen)
    shown = replace(reply, state=seen) if isinstance(reply, msg.Dealt) else seen
    exchange = Exchange(replace(request, id=each.number), shown, each.line)
    return Step(exchange, made.games if made and made is steps[-1] else ())


def _wrong_expectation(
    logic: Logic, games: tuple[Game, ...], seen: State, expect: Expect
) -> Parting:
    """`seen` has the reference's own pools wherever the record names none."""
    start, game = games[0], games[-1]
    if expect.dealer not in (None, start.round.dealer):
        return wrong_dealer(start, expect.dealer or 0)
    due = state_of(game, logic.legal_moves(game))
    fields = {each.field for each in differences(due, seen)}
    named = {*(expect.pools or ())} >= {*game.pools, *game.table.board.ante_pools}
    if chips_on(seen) != chips_on(due) and (named or sum(seen.stacks) > chips_on(due)):
        expected, got = (f"{chips_on(each)} chips in all" for each in (due, seen))
        beneath = WrongState("chips", games, seen)
        return BrokenLaw("8.1", "the chips do not add up", expected, got, beneath)
    if fields <= {"legal"} and game.turn is not None and fields:
        return WrongState("legal", games[-1:], seen)
    if fields <= {"winners"} and expect.winners is not None:
        return WrongState("winners", games, seen)
    if len(games) == 1:
        part = "stacks" if "stacks" in fields else "pools" if "pools" in fields else "phase"
        return WrongSetUp(part, "9.7", game, seen)  # type: ignore[arg-type]
    return wrong_state(games, seen, len(games) - 1)


def seen_chips(start: Game, last: Game, expect: Expect) -> State:
    """The record's chips. Of the pools that it does not name, one or two may be guessed otherwise.

    If the stacks hold too much or too little, a pool was probably paid or kept that should not be.
    """
    seen = as_expected(state_of(last), expect)
    missing = chips_on(state_of(last)) - chips_on(seen)
    for change in _changes(start, last, {*(expect.pools or ())}) if missing else ():
        if sum(chips - seen.pools.get(pool, 0) for pool, chips in change.items()) == missing:
            pools = {pool: chips for pool, chips in {**seen.pools, **change}.items() if chips}
            return replace(seen, pools=pools)
    return seen


def _changes(start: Game, last: Game, named: set[str]) -> Iterator[dict[str, int]]:
    """Each pool emptied, or left with its antes; then any two of them."""
    antes = len(start.round.seats) * start.table.rules.ante_chips
    other = {
        pool: 0 if pool in last.pools else start.pools.get(pool, 0) + antes
        for pool in last.table.board.ante_pools[::-1]
        if pool not in named
    }
    for size in (1, 2):
        yield from map(dict, combinations(other.items(), size))
