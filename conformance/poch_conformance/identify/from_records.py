"""Finds the rule set of game records.

A record does not show the pools, so each rule set that is left carries its own chips along.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

import attrs

from poch_conformance.auditing import audit_records
from poch_conformance.errors import InputError
from poch_conformance.identify import rule_set_space as spaces
from poch_conformance.identify.findings import Identification, conclude
from poch_conformance.identify.follower import Opening
from poch_conformance.identify.rule_set_space import Space
from poch_conformance.identify.subject import TABLES, Observations
from poch_conformance.identify.symbolic_logic import Point, SymbolicLogic, merged
from poch_conformance.identify.symbolic_table import SymbolicTable, seating
from poch_conformance.misreadings.house_rules import with_declared
from poch_conformance.misreadings.played_rules import logic_of
from poch_conformance.misreadings.rewire import Logic
from poch_conformance.protocol.account import Account, UnusableFile
from poch_conformance.protocol.messages import DealRequest, State
from poch_conformance.protocol.valid_deals import deal_faults
from poch_conformance.records.judge import judgeable
from poch_conformance.records.read import Record, RecordStep
from poch_conformance.records.rounds import Course, RecordedRound, rounds_of
from poch_conformance.referee.result import Failure
from poch_conformance.spec.examples import ExampleStep, Expect
from poch_conformance.spool import Spool
from poch_ref import Game, InvalidSetup, RuleSet

_MOST_POINTS = 2000  # at a deal; with more, the game says too little of its chips to go on
_MOST_PASSES = 4
_BY_THE_RECORDS = "No other value fits the records."


def identify_records(games: Iterable[Record], account: Account) -> Identification:
    """Whichever rule set they name."""
    evidence, records = Observations(), KeptRecords()
    learner = evidence.learner
    for record in games:
        records.add(record)
        for space in _narrowed(record, learner.space):
            learner.space, learner.rounds = space, learner.rounds + 1
    found = conclude(evidence, TABLES, None) if learner.rounds else None
    candidates = [*([found.rules] if found else []), *records.named[:1]]
    if not candidates:
        raise InputError("Nothing could be identified. No round of the records fits any rule set.")
    audits = [(each, _failures(records, each)) for each in dict.fromkeys(candidates)]
    rules, failures = min(audits, key=lambda each: sum(f.count for f in each[1]))
    if found is None or rules != found.rules:  # a fault has led the narrowing astray
        learner.space, learner.rounds = spaces.valid_rule_sets(), max(1, learner.rounds)
        found = conclude(evidence, TABLES, None)
    for _ in range(_MOST_PASSES):
        ids = [each.house_rule for each in failures if each.house_rule]
        declared = with_declared(rules, ids)
        if declared == rules:
            break
        rules, failures = declared, _failures(records, declared)
    for _ in judgeable(records, rules, account):  # enters the games that these rules cannot seat
        pass
    options = {
        name: attrs.evolve(each, reason=_BY_THE_RECORDS) if each.status == "decided" else each
        for name, each in found.options.items()
    }
    return attrs.evolve(
        found,
        rules=rules,
        fits=not failures,
        options=options,
        deviations=failures,
        requests=records.steps,
    )


class KeptRecords:
    """The records, to be read again."""

    def __init__(self) -> None:
        self._heads = Spool[tuple[Record, int]]()
        self._steps = Spool[RecordStep]()
        self.named: list[RuleSet] = []

    @property
    def steps(self) -> int:
        return len(self._steps)

    def add(self, record: Record) -> None:
        for step in record.steps:
            self._steps.append(step)
        self._heads.append((_with_steps(record, ()), len(record.steps)))
        self.named = self.named or ([record.rules] if record.rules else [])

    def __iter__(self) -> Iterator[Record]:
        steps = iter(self._steps)
        return (_with_steps(record, islice(steps, length)) for record, length in self._heads)


def _with_steps(record: Record, steps: Iterable[RecordStep]) -> Record:
    spool = Spool[RecordStep]()
    for step in steps:
        spool.append(step)
    return attrs.evolve(record, steps=spool)


def _failures(records: KeptRecords, rules: RuleSet) -> tuple[Failure, ...]:
    try:
        return audit_records(records, Account(), rules).failures
    except UnusableFile:  # these rules seat none of the games
        return ()


def _narrowed(record: Record, space: Space) -> Iterator[Space]:
    """What is left after each round, up to the first that no rule set explains."""
    new = record.new
    rules = record.rules or _any_rules(new.players)
    try:
        stacks = logic_of(rules).set_up(rules, new).stacks
    except InvalidSetup:
        return
    opening = Opening(new, State("deal", stacks, new.pools or {}))
    table = SymbolicTable(new.players)
    first = opening.round(new.dealer or 0, range(new.players))
    points = [(opening.game(table, first), space & seating(new.players))]
    for recorded in rounds_of(record.steps):
        if len(points) > _MOST_POINTS or not (
            points := _after(table, opening.seen, points, recorded)
        ):
            return
        if recorded.deal:
            yield spaces.union(part for _, part in points)


def _any_rules(players: int) -> RuleSet:
    """Rules that seat the table, for a record that names none: 100 chips each, on any board."""
    return RuleSet.of("modern" if players < 3 else "historic", pack="french-52", debt=True)


def _after(
    table: SymbolicTable, start: State, points: list[Point], recorded: RecordedRound
) -> list[Point]:
    """As `follow_round`, but after each step the rule sets that agree on the game go on as one."""
    symbolic = SymbolicLogic(table, start, start)
    for each in recorded.steps:
        step, last = each.step, recorded.steps[-1]
        if isinstance(step, DealRequest):
            points = [(game, _dealing(table, game, space, step)) for game, space in points]
        elif isinstance(step, Expect):
            step = attrs.evolve(step, dealer=None, legal=None)
        points = _unbroken(symbolic.each(points, partial(_take, step, ends_round=each is last)))
        points = [point for point in points if _may_end_as(point[0], last.step)]
    if recorded.next_deal:
        return _unbroken(
            symbolic.each(points, lambda logic, game: Course([game]).await_deal(logic))
        )
    return points


def _take(step: ExampleStep, logic: Logic, game: Game, *, ends_round: bool) -> Course:
    return Course([game]).take(logic, step, ends_round=ends_round)


def _unbroken(courses: list[tuple[Course, Space]]) -> list[Point]:
    return merged((course.games[-1], space) for course, space in courses if not course.broke)


def _may_end_as(game: Game, last: object) -> bool:
    """From the play-out on, the seats together gain the centre, the whole board, or nothing."""
    if game.phase != "play" or not isinstance(last, Expect) or last.stacks is None:
        return True
    board = sum(game.pools.values()) - game.pools.get("house", 0)
    return sum(last.stacks) - sum(game.stacks) in (0, game.pools.get("centre", 0), board)


def _dealing(table: SymbolicTable, game: Game, space: Space, deal: DealRequest) -> Space:
    """The rule sets that could deal these cards."""
    return table.where(space, lambda: not deal_faults(game, deal.hands or (), deal.turned or ""))
