"""Finds out cheaply which misreadings a game rules out."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from typing import Any

from poch_conformance.diagnosis.differences import Difference
from poch_conformance.misreadings.misreading import Misreading, known_misreadings
from poch_conformance.misreadings.played_rules import (
    all_readings_in,
    house_rules_in,
    logic_of,
    misreadings_in,
)
from poch_conformance.misreadings.rewire import UNPLAYABLE, Function, Logic, rewire
from poch_conformance.protocol.rulesets import changed_options
from poch_conformance.referee.passages import DealPassage, Passage
from poch_conformance.spec.rules import applicable, rule_list
from poch_ref import RuleSet

_OUTSIDE_PASSAGES = rule_list("1.2-1.4 1.7-1.9 1.13 2.6-2.10 2.12 2.14 9.7")  # in set-ups and cards
_ACROSS_ROUNDS = (  # a passage has only one
    "first-trump-is-kept",
    "direction-holds-for-the-whole-game",
    "first-direction-binds-later-openings",
)


class MisreadingWatcher:
    """The reference under `rules`, which notes the `pending` differences that would do otherwise.

    Following every game under every misreading would take minutes. Here each is asked only when
    the function that it replaces is called, and few games are left to follow.
    """

    def __init__(self, rules: RuleSet, pending: Iterable[Difference]) -> None:
        made = all_readings_in(rules)
        self._made = logic_of(rules).replacements
        self.pending = list(pending)
        self._watched = {  # a user's reading needs the round's history, so it is always tried
            each: reading
            for each in self.pending
            if (reading := each.misreading) and reading not in made and not reading.file
        }
        self._doubted: set[Misreading] = set()
        self._by_function: defaultdict[Function, list[Misreading]] = defaultdict(list)
        for each in self._watched.values():
            self._by_function[each.replaces].append(each)

    @cached_property
    def logic(self) -> Logic:
        watched = [function for function, faults in self._by_function.items() if faults]
        return rewire([*self._made, *((each, self._watcher(each)) for each in watched)])

    def suspects(self) -> list[Difference]:
        """Those that may part from what was played since the last call. Any option may."""
        idle = {
            each for each, misreading in self._watched.items() if misreading not in self._doubted
        }
        self._doubted.clear()
        return [each for each in self.pending if each not in idle]

    def drop(self, difference: Difference) -> None:
        self.pending.remove(difference)
        if misreading := self._watched.pop(difference, None):
            rest = self._by_function[misreading.replaces]
            rest.remove(misreading)
            if not rest:
                vars(self).pop("logic", None)  # rewired when next needed, after any other drops

    def _watcher(self, function: Function) -> Function:
        faults, doubted = self._by_function[function], self._doubted

        def watch(inner: Function, *args: Any, **named: Any) -> object:
            right, outcome = outcome_of(inner, *args, **named)
            for fault in faults:
                if fault not in doubted:
                    _, other = outcome_of(fault.replacement, function, *args, **named)
                    if other != outcome:
                        doubted.add(fault)
            if isinstance(right, Exception):
                raise right
            return right

        return watch


def outcome_of(function: Callable[..., object], *args: Any, **named: Any) -> tuple[object, object]:
    """What a call gives or raises, and the same in a form that can be compared."""
    try:
        value = function(*args, **named)
        if isinstance(value, Iterator):
            items = list(value)
            return iter(items), items
    except UNPLAYABLE as error:
        return error, type(error)
    return value, value


def misreadings_of(rules: RuleSet) -> list[Misreading]:
    """The catalogue's entries that were written for these rules, and that play could show."""
    made = {*house_rules_in(rules), *(each.id for each in misreadings_in(rules))}
    return [
        each
        for each in known_misreadings().values()
        if (each.rules.base == rules.base or each.file)
        and each.id not in made
        and shows_in_a_round(each, rules)
        and all(getattr(rules, name) == v for name, v in changed_options(each.rules).items())
    ]


def shows_in_a_round(misreading: Misreading, rules: RuleSet) -> bool:
    within = misreading.rule not in _OUTSIDE_PASSAGES and misreading.id not in _ACROSS_ROUNDS
    return within and misreading.rule in applicable(rules)


class Exclusions:
    """Which misreadings, by id, and which `rivals` the right replies rule out, besides `known`."""

    def __init__(
        self, rules: RuleSet, known: Collection[object], rivals: Iterable[RuleSet]
    ) -> None:
        self.found: set[str | RuleSet] = set()
        pending = [Difference(each.id) for each in misreadings_of(rules) if each.id not in known]
        self._watcher, self._rules = MisreadingWatcher(rules, pending), rules
        self._rivals = {each for each in rivals if each not in known}

    @property
    def pending(self) -> bool:
        return bool(self._watcher.pending or self._rivals)

    def take(self, passage: Passage) -> None:
        ruled_out = {each for each in self._rivals if not passage.fits(each)}
        self._rivals -= ruled_out
        self.found |= ruled_out
        if self._watcher.pending and not isinstance(passage, DealPassage):
            passage.fits(self._rules, self._watcher.logic)
            for each in self._watcher.suspects():
                if not passage.fits(each.applied_to(self._rules)):
                    self._watcher.drop(each)
                    self.found.add(each.name)
