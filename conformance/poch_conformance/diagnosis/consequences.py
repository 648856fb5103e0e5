"""Looks for one cause before two: which wrong replies may merely follow from another fault."""

from poch_conformance.diagnosis.finding import Finding
from poch_conformance.diagnosis.likelihood import Weights, cause_of, likelihoods, stands
from poch_conformance.diagnosis.repairs import EXACT, every_rule, repairs_of
from poch_conformance.protocol.messages import DealRequest
from poch_conformance.referee.evidence import Deviation
from poch_conformance.referee.partings import (
    BrokenLaw,
    Crash,
    WrongCards,
    WrongOrder,
)

_OF_LISTS = ("8.4", "8.5", "8.6")
_OF_COMPARISONS = ("8.8", "8.9")


def without_consequences(
    found: list[Finding], facts: list[Finding], weights: Weights
) -> list[Finding]:
    """Drop each finding that could all be the doing of others."""
    kept = list(found)
    for finding in reversed(found):
        others = [each for each in (*facts, *kept) if each is not finding]
        # A finding with repairs of its own gives way only to them, or to a rule that seldom holds.
        is_firm = stands(finding.rule, finding.deviations)
        doubted = [f for f in others if is_firm and f.checks[f.rule] > finding.count]
        owners = [
            next((f for f in others if could_cause(f, each, exactly=f in doubted)), None)
            for each in finding.deviations
        ]
        if all(owners):
            kept.remove(finding)
            for owner, deviation in zip(filter(None, owners), finding.deviations, strict=True):
                take_in(owner, [deviation], weights)
            for each in finding.consequences:
                take_in(next(filter(None, owners)), [each], weights)
    return kept


def take_in(finding: Finding, deviations: list[Deviation], weights: Weights) -> None:
    finding.consequences += deviations
    finding.count += round(sum(weights[each] for each in deviations))


def could_cause(finding: Finding, deviation: Deviation, *, exactly: bool = False) -> bool:
    """`exactly` asks for more than that the finding's rule has a part in the reply."""
    if isinstance(finding.deviations[0].parting, Crash):
        return False
    if finding.rule in _OF_LISTS:
        return deviation.kind[0] == "legal"
    if finding.rule == "8.7":
        return deviation.kind[0] == "turn"
    if finding.rule in _OF_COMPARISONS:
        return any(rule[0] == "4" for rule in every_rule(deviation))
    own = finding.examined
    if isinstance(first := own[0].parting, WrongOrder) and first.all_are_reversed:
        other = deviation.parting
        return isinstance(other, WrongOrder) and other.got == -other.due
    if isinstance(own[0].parting, WrongCards) and _has_supplied_cards(deviation):
        return True  # the engine was given cards that it would not have dealt
    if not exactly and any(_are_alike(deviation, each) for each in own):
        return True
    rules = {finding.rule, *(repairs_of(each)[0].rules[0] for each in own if _is_plain(each))}
    if isinstance(own[0].parting, BrokenLaw):
        rules |= likelihoods(dict.fromkeys(own, 1), finding.checks).keys()
    decision = cause_of(finding.rule, own).decision
    repairs = [e for e in repairs_of(deviation) if e.decision or e.strength == EXACT or not exactly]
    return any(rules & {*e.rules} or (decision and e.decision is decision) for e in repairs)


def _are_alike(one: Deviation, other: Deviation) -> bool:
    """A reply without an exact repair says little, so less likeness will do for it."""
    is_vague = repairs_of(one)[0].strength < EXACT and one.at_work[0] in other.at_work
    return one.kind == other.kind and (is_vague or one.at_work == other.at_work)


def _has_supplied_cards(deviation: Deviation) -> bool:
    requests = (step.exchange.request for step in deviation.steps if deviation.step is None)
    return any(isinstance(each, DealRequest) and each.hands for each in requests)


def _is_plain(deviation: Deviation) -> bool:
    """Whether just one kind of exact repair mends it."""
    return len({e.decision for e in repairs_of(deviation) if e.strength == EXACT}) == 1
