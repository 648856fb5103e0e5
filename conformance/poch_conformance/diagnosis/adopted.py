"""The differences that an inquiry has adopted, and which wrong replies each of them makes right."""

from collections.abc import Collection

import attrs

from poch_conformance.diagnosis.differences import Difference, applied, differences_of
from poch_conformance.diagnosis.exhibits import Exhibits, place_of
from poch_conformance.diagnosis.explaining import can_replace
from poch_conformance.misreadings.played_rules import (
    house_rules_in,
    misreadings_in,
    with_house_rules,
    with_misreadings,
)
from poch_conformance.options.combinations import mended, table_sizes
from poch_conformance.protocol.rulesets import changed_options
from poch_conformance.referee.evidence import Deviation
from poch_ref import RuleSet

REPLIES_WEIGHED = 8


@attrs.define
class Standing:
    """What speaks for an adopted difference. Its `rivals` would explain the same replies."""

    replies: float
    share: float  # of the rounds until then, in which it showed
    rivals: list[Difference]
    has_foretold: bool = False  # a later reply was right that would be wrong without it


class Adopted:
    """`played` is the rule set that was `asked` for, with each difference in `standing`."""

    def __init__(self, asked: RuleSet) -> None:
        self.asked = self.played = asked
        self.standing: dict[Difference, Standing] = {}
        self.exhibits = Exhibits()

    def go_over_to(self, rules: RuleSet) -> None:
        """Play these rules, less each difference that no exhibit needs."""
        self.played, kept = rules, differences_of(self.asked, rules)
        self.standing = {each: why for each, why in self.standing.items() if each in kept}
        for each in reversed([*self.standing]):
            if self.can_do_without(each) and not self.shown(each):
                self.played = self.without(each)
                del self.standing[each]

    def without(self, *left_out: Difference) -> RuleSet:
        rules = self._less(left_out)
        if table_sizes(rules):
            return rules
        changes = changed_options(self.asked) | changed_options(rules)  # some needed this one
        declared = with_house_rules(mended(rules.base, changes), house_rules_in(rules))
        return with_misreadings(declared, misreadings_in(rules))

    def can_do_without(self, difference: Difference) -> bool:
        return can_replace(self.asked, self._less([difference]))

    def _less(self, left_out: Collection[Difference]) -> RuleSet:
        return applied((each for each in self.standing if each not in left_out), self.asked)

    def shown(self, *differences: Difference) -> list[Deviation]:
        """In each exhibit's rounds, the first reply that only these differences make right."""
        wrong_anyway = {place_of(each) for each in self.exhibits.wrong(self.played)}
        shown: dict[object, Deviation] = {}
        for each in self.exhibits.wrong(self.without(*differences)):
            if place_of(each) not in wrong_anyway and not each.follows_fault:
                shown.setdefault(each.round_key, each)
        return list(shown.values())

    def faults(self) -> list[list[Difference]]:
        """Differences are one fault if one undoes the other, or in one rule never shows alone."""
        places = {each: {*map(place_of, self.shown(each))} for each in self.standing}

        def is_one(first: Difference, each: Difference) -> bool:
            is_nested = places[each] <= places[first] or places[first] <= places[each]
            is_same_rule = first.rule(self.asked) == each.rule(self.asked)
            return (is_nested and is_same_rule) or self._undoes(each, first)

        faults: list[list[Difference]] = []
        for each in sorted(places, key=lambda difference: difference.misreading is not None):
            if fault := next((fault for fault in faults if is_one(fault[0], each)), None):
                fault.append(each)
            elif places[each]:
                faults.append([each])
        return faults

    def _undoes(self, difference: Difference, other: Difference) -> bool:
        """Whether it only puts right again what the other, an option, would make wrong."""
        shown = self.shown(difference)[:REPLIES_WEIGHED] if other.misreading is None else []
        steps = [each.passage.last_step() for each in shown if each.passage]
        with_other = other.applied_to(self.asked)
        is_as_asked = all(each.fits(self.asked) for each in steps)
        return is_as_asked and any(not each.fits(with_other) for each in steps)
