"""Turns wrong replies into one finding for each fault, under the rule that is broken."""

from collections import defaultdict
from collections.abc import Sequence

from poch_conformance.decisions.decision import Decision
from poch_conformance.diagnosis.consequences import could_cause, take_in, without_consequences
from poch_conformance.diagnosis.finding import EXAMINED, Finding
from poch_conformance.diagnosis.likelihood import Weights, cause_of, likeliest
from poch_conformance.diagnosis.repairs import every_rule, repairs_of, suspects_of
from poch_conformance.referee.evidence import Deviation, Evidence, Group
from poch_conformance.referee.partings import (
    AT_ILLEGAL_MOVE,
    BrokenLaw,
    Crash,
)
from poch_ref import RuleSet


def blame(rules: RuleSet | None, evidence: Evidence, favoured: str | None = None) -> list[Finding]:
    """The findings of one evidence. `favoured` wins wherever it is in question: see `replay`."""
    groups = sorted(evidence.groups.values(), key=lambda group: -group.count)
    weights = _sample(groups)

    def finding(rule: str, deviations: list[Deviation]) -> Finding:
        count = round(sum(weights[each] for each in deviations))
        return Finding(rule, rules, deviations, max(count, 1), evidence.checks)

    facts = [finding(rule, each) for (rule, _), each in _laws_and_crashes(weights).items()]
    left = [each for each in weights if not any(each in fact.deviations for fact in facts)]
    clear = [each for each in left if not each.follows_fault]
    clear = clear or ([] if facts else left)
    later, found = [each for each in left if each not in clear], []
    while clear:
        rule = likeliest(clear, weights, evidence.checks, favoured)
        found.append(finding(rule, _doing_of(rule, clear)))
        clear = [each for each in clear if each not in found[-1].deviations]
    findings = facts + without_consequences(found, facts, weights)
    for each in later:
        owner = next((f for f in findings if could_cause(f, each)), findings[0])
        take_in(owner, [each], weights)
    for one in findings:
        _add_the_unexamined(one, groups, weights)
    return findings


def _sample(groups: Sequence[Group]) -> Weights:
    most = max(1, EXAMINED // max(1, len(groups)))
    samples = ((group, group.kept[:most]) for group in groups)
    return {each: group.count / len(sample) for group, sample in samples for each in sample}


def _add_the_unexamined(finding: Finding, groups: Sequence[Group], weights: Weights) -> None:
    for group in groups:
        if all(each in finding.deviations for each in group.kept if each in weights):
            finding.deviations += (each for each in group.kept if each not in weights)
            finding.governed_by |= group.governed_by


def _laws_and_crashes(weights: Weights) -> dict[tuple[str, str], list[Deviation]]:
    """These name their own rule. If a legal move brings a crash about too, that one is shown."""
    found = defaultdict(list)
    for each in sorted(weights, key=lambda d: getattr(d.parting, "at_illegal_move", False)):
        if each.follows_fault:
            continue
        if isinstance(each.parting, Crash):
            found[each.at_work[0], each.parting.cause.removesuffix(AT_ILLEGAL_MOVE)].append(each)
        elif isinstance(each.parting, BrokenLaw):
            found[each.parting.rule, each.parting.assertion].append(each)
    return found


def _doing_of(rule: str, deviations: Sequence[Deviation]) -> list[Deviation]:
    """The replies that the rule explains best, or that its decision mends under another rule."""
    own = [each for each in deviations if rule in suspects_of(each)]
    own = own or [each for each in deviations if rule in every_rule(each)]
    decision = cause_of(rule, own).decision
    return [each for each in deviations if each in own or _is_mended(each, decision)]


def _is_mended(deviation: Deviation, decision: Decision | None) -> bool:
    repairs = repairs_of(deviation)
    return any(
        decision and e.decision is decision and e.strength == repairs[0].strength for e in repairs
    )
