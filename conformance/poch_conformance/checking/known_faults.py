"""Tells the faults that a baseline knows from new ones, reply by reply."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import attrs

from poch_conformance.diagnosis.blame import blame
from poch_conformance.diagnosis.differences import applied, explains
from poch_conformance.diagnosis.finding import EXAMINED, Explanation, Finding
from poch_conformance.diagnosis.repairs import beneath, every_rule, repairs_of, suspects_of
from poch_conformance.misreadings.played_rules import misreadings_in
from poch_conformance.privacy.findings import is_within
from poch_conformance.privacy.twins import RULE as PRIVACY
from poch_conformance.referee.at_work import rules_at_work
from poch_conformance.referee.evidence import Deviation, Evidence, kind_of
from poch_conformance.referee.partings import BrokenLaw, Crash
from poch_conformance.referee.result import Failure, Known
from poch_ref import RuleSet


@attrs.define(eq=False, slots=False)
class KnownFault:
    """An entry of a baseline, with the wrong `replies` in its games.

    `marks` are how it crashes, which assertion of a user's law it breaks, or where it leaks.
    """

    entry: Known
    rule_sets: Sequence[RuleSet]
    explanation: Explanation = ()
    marks: frozenset[str] = frozenset()
    replies: Sequence[Deviation] = ()

    def excuses(self, deviation: Deviation) -> bool:
        parting, is_own_rule = deviation.parting, deviation.at_work[0] == self.entry.rule
        if isinstance(parting, Crash):
            return is_own_rule and parting.cause in self.marks
        if isinstance(parting, BrokenLaw) and parting.is_own:
            return is_own_rule and parting.assertion in self.marks
        if not self.explanation:
            return self._resembles(deviation)
        if not deviation.passage or not deviation.rules:
            return is_own_rule
        return explains(granting(self.explanation, deviation.rules), deviation)

    def is_behind(self, failure: Failure) -> bool:
        """For the failures that no one reply shows: those of privacy, and of the shuffle."""
        if failure.rule != self.entry.rule or failure.rule != PRIVACY:
            return failure.rule == self.entry.rule and not self.explanation
        return any(is_within(known, path) for known in self.marks for path in failure.marks)

    def is_explained_by(self, finding: Finding) -> bool:
        """Whether what explains the finding also gives a reply of this entry, which has none."""
        return not self.explanation and any(
            explains(granting(each, reply.rules), reply)
            for each in finding.explanations
            for reply in self.replies
            if reply.rules
        )

    def _resembles(self, deviation: Deviation) -> bool:
        """Nothing says what the fault would do here. So: is it the same thing that goes wrong?"""
        kind, rules = _what_is_wrong(deviation)
        if any(kind == known and rules[0] in suspects for known, suspects in self._traits):
            return True
        repairs = repairs_of(deviation)
        if any(each.decision in self._decisions for each in repairs):
            return True
        suspected = {*suspects_of(deviation)}
        return any(kind == known and suspected & suspects for known, suspects in self._traits)

    @cached_property
    def _examined(self) -> list[Deviation]:
        """One of each sort first."""
        sorts = {_what_is_wrong(each): each for each in self.replies}
        return list(dict.fromkeys([*sorts.values(), *self.replies]))[:EXAMINED]

    @cached_property
    def _traits(self) -> list[tuple[object, set[str]]]:
        traits = ((*_what_is_wrong(each), suspects_of(each)) for each in self._examined)
        return [(kind, {rules[0], *suspects}) for kind, rules, suspects in traits]

    @cached_property
    def _decisions(self) -> set[object]:
        strongest = (repairs_of(each) for each in self._examined)
        return {
            each.decision
            for repairs in strongest
            for each in repairs
            if each.decision and each.strength == repairs[0].strength
        }

    def unchecked(self) -> set[str]:
        return set() if self.explanation else rules_in_doubt(self._examined)


def rules_in_doubt(deviations: Iterable[Deviation]) -> set[str]:
    """Where a reply is wrong anyway, a further fault in one of these rules would not stand out."""
    in_play = (e for e in deviations if e.passage and not isinstance(e.parting, Crash))
    return {rule for each in in_play for rule in every_rule(each) if rule[0] not in "89"}


def _what_is_wrong(deviation: Deviation) -> tuple[object, tuple[str, ...]]:
    """Under a broken law, what lies beneath it counts too."""
    parting = beneath(deviation.parting)
    law = deviation.at_work[0] if isinstance(deviation.parting, BrokenLaw) else None
    return (law, kind_of(parting)), rules_at_work(parting, deviation.rules)


def granting(explanation: Explanation, rules: RuleSet) -> RuleSet:
    """The rules with these differences, whether or not they have some of them already."""
    made = misreadings_in(rules)
    return applied((each for each in explanation if each.misreading not in made), rules)


def sorted_out(
    findings: Iterable[Finding], known: Sequence[KnownFault]
) -> Iterator[tuple[Finding, KnownFault | None]]:
    """Each finding, with the fault that excuses it. One that is only partly known is split."""
    for finding in findings:
        if same := next((each for each in known if each.is_explained_by(finding)), None):
            yield finding, same
            continue
        able = [each for each in known if each.explanation or not finding.is_proved]
        able.sort(key=lambda each: each.entry.rule != finding.rule)
        replies = [*finding.deviations, *finding.consequences] if able else []
        replies = [each for each in replies if not each.follows_fault] or replies
        owners = {each: next((k for k in able if k.excuses(each)), None) for each in replies}
        new = [each for each, owner in owners.items() if owner is None]
        if len(new) == len(owners) or (new and finding.explanations):
            yield finding, None
            continue
        yield finding, Counter(filter(None, owners.values())).most_common(1)[0][0]
        yield from ((each, None) for each in blamed_apart(new, finding.checks))


def blamed_apart(deviations: Sequence[Deviation], checks: Counter[str]) -> list[Finding]:
    evidence = Evidence(checks)
    for each in deviations:
        evidence.add(each)
    return blame(deviations[0].rules, evidence) if deviations else []
