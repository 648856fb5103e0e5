"""Which one answer of the reference, if it is changed, gives the engine's wrong reply.

An engine's decisions cannot be seen. So the round is played again on a copy of the reference, with
one decision answered otherwise each time. An answer that makes the reply right is a *repair*.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from poch_conformance.decisions.decision import Decision
from poch_conformance.decisions.of_chips import OF_CHIPS
from poch_conformance.decisions.of_turns import OF_TURNS
from poch_conformance.errors import ReadingError
from poch_conformance.misreadings.played_rules import logic_of
from poch_conformance.misreadings.rewire import UNPLAYABLE, Function, Logic, rewire
from poch_conformance.records.passages import RecordPassage
from poch_conformance.referee.at_work import circumstances, is_out_of_turn, rules_at_work
from poch_conformance.referee.evidence import Deviation
from poch_conformance.referee.partings import (
    BrokenLaw,
    Gap,
    Parting,
    WrongDealer,
    WrongMove,
    WrongState,
)
from poch_conformance.referee.passages import Passage, Reach
from poch_conformance.spec.rules import applicable

DECISIONS = (*OF_CHIPS, *OF_TURNS)

# How much a repair says: that one of a few plain answers fits, or only where the reply went wrong.
EXACT, LOOSE, AT_WORK = 1.0, 0.55, 0.5

_CALLS_TRIED = 8  # of each decision, the latest


class Asked(NamedTuple):
    """A decision was asked with these arguments. The engine plays as if it had answered `other`."""

    arguments: tuple[Any, ...]
    right: Any
    other: Any = None


class Repair(NamedTuple):
    """Without a `decision`, it is the reply itself, with the rules that are at work in it."""

    rules: tuple[str, ...]  # the likeliest first
    strength: float
    decision: Decision | None = None
    calls: tuple[Asked, ...] = ()
    is_alone: bool = True  # else the decision was also asked with other arguments


Change = Callable[
    [tuple[Any, ...], Any], Any
]  # from a call's arguments and right answer to another

_REPAIRS: WeakKeyDictionary[Deviation, list[Repair]] = WeakKeyDictionary()


def repairs_of(deviation: Deviation) -> list[Repair]:
    """The strongest first. Under a broken law, they are those of what lies beneath it."""
    if deviation not in _REPAIRS:
        _REPAIRS[deviation] = sorted(_repairs(deviation), key=lambda each: -each.strength)
    return _REPAIRS[deviation]


def suspects_of(deviation: Deviation) -> list[str]:
    """The rules of its strongest repairs, or the law that it breaks."""
    if isinstance(deviation.parting, BrokenLaw):
        return [deviation.parting.rule]
    best, *others = repairs_of(deviation)
    equal = (
        each for each in (best, *others) if (each.strength == EXACT) == (best.strength == EXACT)
    )
    return list(dict.fromkeys(rule for each in equal for rule in each.rules))


def every_rule(deviation: Deviation) -> list[str]:
    """The rules of all its repairs, however weak."""
    return list(dict.fromkeys(rule for each in repairs_of(deviation) for rule in each.rules))


def exact_decisions(deviation: Deviation) -> set[Decision]:
    """Those for which a plain other answer makes the reply right."""
    return {e.decision for e in repairs_of(deviation) if e.decision and e.strength == EXACT}


def beneath(parting: Parting) -> Parting:
    return parting.beneath or parting if isinstance(parting, BrokenLaw) else parting


def _repairs(deviation: Deviation) -> Iterator[Repair]:
    parting, passage, rules = beneath(deviation.parting), deviation.passage, deviation.rules
    is_outcome = isinstance(parting, WrongState) and parting.aspect in ("chips", "turn", "ending")
    is_plain = not is_outcome and not is_out_of_turn(parting)
    yield Repair(rules_at_work(parting, rules), EXACT if is_plain else AT_WORK)
    if not passage or not rules or not isinstance(parting, WrongState | WrongMove | WrongDealer):
        return
    probe = _probe(logic_of(rules))
    if isinstance(parting, WrongDealer):
        yield from probe.repairs(passage, parting)
        return
    around = tuple(circumstances(parting.games[0]))
    found = [*probe.repairs(passage, parting)]
    if (whole := _whole_round(deviation)) is not None:  # one cause may be behind both its faults
        found += (each for each in probe.repairs(whole, parting) if each.strength == EXACT)
    for each in found:
        if named := [rule for rule in (*each.rules, *around) if rule in applicable(rules)]:
            yield each._replace(rules=tuple(dict.fromkeys(named)))


def _whole_round(deviation: Deviation) -> Passage | None:
    """The round from its deal, if the passage begins later, after another wrong reply."""
    passage, start = deviation.passage, deviation.start
    if not passage or not start or not passage.points or passage.points[0].phase == "deal":
        return None
    return Passage(passage.rules, (start,), tuple(step.exchange for step in deviation.steps))


class _Probe:
    """A copy of the reference that notes its decisions, and can answer one of them otherwise."""

    def __init__(self, logic: Logic) -> None:
        self._calls: defaultdict[Decision, list[Asked]] = defaultdict(list)
        self._changes: dict[Decision, Change] = {}
        hooks = [(each.function, self._hook(each)) for each in DECISIONS]
        self._logic = rewire([*logic.replacements, *hooks])

    def _hook(self, decision: Decision) -> Function:
        def decide(inner: Function, *arguments: Any) -> object:
            right = inner(*arguments)
            other = change(arguments, right) if (change := self._changes.get(decision)) else right
            if not self._changes or other != right:
                self._calls[decision].append(Asked(arguments, right, other))
            return other

        return decide

    def repairs(self, passage: Passage, parting: Parting) -> Iterator[Repair]:
        gap = parting.gap if isinstance(parting, WrongState) else Gap({}, {})
        only_chips = (
            isinstance(passage, RecordPassage) and getattr(parting, "aspect", "") == "chips"
        )
        steps = self._trace(passage)
        latest = steps[-2 if isinstance(parting, WrongDealer) else -1 :]  # the round before ends
        for decision in DECISIONS:
            if only_chips and not decision.moves_chips:  # the listed moves show all the turns
                continue
            asked = [
                (rest, calls[decision])
                for rest, calls in (steps if decision.is_remembered else latest)
                if calls[decision]
            ]
            questions = [call.arguments[1:] for _, calls in asked for call in calls]
            is_alone = all(each == questions[0] for each in questions)
            for is_loose in (False, True):
                found = [
                    repair
                    for rest, change in _changes(decision, asked, gap, is_loose=is_loose)
                    if (repair := self._tried(decision, rest, change, is_loose=is_loose))
                ]
                yield from (each._replace(is_alone=is_alone) for each in found)
                if found:
                    break

    def _trace(self, passage: Passage) -> list[tuple[Passage, dict[Decision, list[Asked]]]]:
        """What is left of the passage before each step, and the decisions of that step."""
        steps: list[tuple[Passage, dict[Decision, list[Asked]]]] = []
        self._changes = {}
        for rest in passage.remainders(self._logic):
            self._calls = defaultdict(list)
            steps.append((rest, self._calls))
        self._calls = defaultdict(list)
        self._unchanged = steps[-1][0].reach(self._logic)
        return steps

    def _tried(
        self, decision: Decision, rest: Passage, change: Change, *, is_loose: bool
    ) -> Repair | None:
        self._calls, self._changes = defaultdict(list), {decision: change}
        try:
            reach = rest.reach(self._logic)
        except (*UNPLAYABLE, ReadingError):
            reach = Reach(0, False)
        goes_further = isinstance(rest, RecordPassage) and reach.steps > self._unchanged.steps
        goes_further &= decision.moves_chips or not is_loose
        if not (calls := self._calls[decision]) or not (reach.is_whole or goes_further):
            return None
        rules = [r for c in calls for r in _each_of(decision.rules, c.right, c.other, *c.arguments)]
        strength = EXACT if reach.is_whole and not is_loose else LOOSE
        return Repair(tuple(rules), strength, decision, tuple(calls))


@lru_cache(8)
def _probe(logic: Logic) -> _Probe:
    return _Probe(logic)


def _changes(
    decision: Decision, asked: list[tuple[Passage, list[Asked]]], gap: Gap, *, is_loose: bool
) -> Iterator[tuple[Passage, Change]]:
    answers = decision.loose if is_loose else decision.others
    latest = ((rest, call) for rest, calls in reversed(asked) for call in reversed(calls))
    for rest, call in islice(latest, 1 if decision.is_habit else _CALLS_TRIED):
        tried = [call.right]
        for place, other in enumerate(_each_of(answers, call.right, gap, *call.arguments)):
            if decision.is_habit and not is_loose:
                yield rest, partial(_in_every_call, answers, place, gap)
            elif other not in tried:
                tried.append(other)
                yield rest, partial(_in_this_call, call, other)


def _each_of(function: Function, *arguments: object) -> Iterator[Any]:
    """A house rule's answer may be of a shape that the decision does not foresee."""
    with suppress(*UNPLAYABLE):
        yield from function(*arguments)


def _in_this_call(call: Asked, other: Any, arguments: tuple[Any, ...], right: Any) -> Any:
    return other if arguments == call.arguments else right


def _in_every_call(
    answers: Function, place: int, gap: Gap, arguments: tuple[Any, ...], right: Any
) -> Any:
    return [*answers(right, gap, *arguments)][place]
