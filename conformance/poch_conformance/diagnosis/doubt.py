"""The rules besides the blamed one that a finding leaves in doubt."""

from collections import Counter

from poch_conformance.diagnosis.differences import Difference, explains
from poch_conformance.diagnosis.finding import EXAMINED, Finding
from poch_conformance.diagnosis.likelihood import likelihoods, stands, weights_of
from poch_conformance.diagnosis.repairs import EXACT, every_rule, repairs_of, suspects_of
from poch_conformance.diagnosis.watcher import MisreadingWatcher, misreadings_of
from poch_conformance.misreadings.played_rules import own_readings_in
from poch_conformance.referee.evidence import Deviation
from poch_conformance.referee.partings import (
    Crash,
    WrongOrder,
)
from poch_conformance.spec.rules import applicable

_LEAST_LIKELIHOOD = 0.2  # of the blamed rule's, for another to be a candidate
_LEAST_IN_A_RECORD = 3  # rules, with the blamed one


def candidates(finding: Finding) -> list[str]:
    """The other rules that could be to blame, the likeliest first."""
    own = finding.examined
    if finding.is_proved or isinstance(own[0].parting, Crash):
        return []
    scores = likelihoods(weights_of(finding), finding.checks)
    least = _LEAST_LIKELIHOOD * max(scores.values())
    likely = sorted((rule for rule in scores if scores[rule] >= least), key=lambda r: -scores[r])
    if all(isinstance(each.parting, WrongOrder) for each in own):
        likely.append("9.9")  # it was never seen in play, so it may lie in `rank` alone
    if own[0].step is not None:  # a record shows too little to rule out the next likeliest
        others = Counter(rule for each in own for rule in every_rule(each) if rule not in likely)
        likely += list(dict(others.most_common()))[: max(0, _LEAST_IN_A_RECORD - len(likely))]
    named = [d.rule(finding.rules) for e in finding.explanations for d in e if finding.rules]
    named += filter(None, [finding.nearly])
    return [rule for rule in dict.fromkeys((*named, *likely)) if rule != finding.rule]


def involved(finding: Finding) -> set[str]:
    """The rules that must not pass, since one of these wrong replies may be their doing."""
    if finding.is_proved:
        left = (each for each in finding.consequences if not finding.is_shown_by(each))
        return {rule for each in left for rule in _likely_rules(each)}
    own = finding.examined
    rules = {rule for each in (*own, *finding.consequences) for rule in _likely_rules(each)}
    rules |= {"1.5"} if rules & {"4.3", "4.4", "4.5"} else set()  # the order of the ranks
    # What an engine does for a user's reading can go wrong in ways that no decision foresees.
    rules |= {each.rule for each in own_readings_in(finding.rules)} if finding.rules else set()
    rules |= _rules_of_second_faults(finding, besides=rules)
    in_common = set.intersection(*({*every_rule(each)} for each in own))
    return rules if stands(finding.rule, finding.deviations[:EXAMINED]) else rules | in_common


def _rules_of_second_faults(finding: Finding, besides: set[str]) -> set[str]:
    """Those with a misreading that gives one of the wrong replies.

    A right reply may contradict it, and yet it is real: two faults can cancel out.
    """
    if (rules := finding.rules) is None:
        return set()
    others = (Difference(each.id) for each in misreadings_of(rules) if each.rule not in besides)
    watcher, found = MisreadingWatcher(rules, others), set[str]()
    for deviation in (*finding.deviations, *finding.consequences):
        explains(rules, deviation, watcher.logic)
        for each in watcher.suspects():
            if each.rule(rules) not in found and explains(each.applied_to(rules), deviation):
                found.add(each.rule(rules))
    return found


def _likely_rules(deviation: Deviation) -> list[str]:
    """Without an exact repair, any rule that is at work in the reply may be the one.

    In a record that is any rule of the round so far, even one that should not have been at work.
    """
    if deviation.step is not None and deviation.rules and repairs_of(deviation)[0].strength < EXACT:
        latest = max((rule[0] for rule in deviation.at_work if rule[0] < "8"), default="")
        return [rule for rule in applicable(deviation.rules) if "2" <= rule[0] <= latest]
    return [*deviation.at_work[:1], *suspects_of(deviation)]
