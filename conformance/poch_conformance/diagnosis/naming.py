"""Gives a finding the explanations that fit it, and decides whether any game tells them apart."""

from collections.abc import Collection

from poch_conformance.diagnosis.differences import Difference, applied, differences_of, explains
from poch_conformance.diagnosis.explaining import Explainer
from poch_conformance.diagnosis.finding import Explanation, Finding
from poch_conformance.diagnosis.likelihood import blamed_again
from poch_conformance.diagnosis.repairs import every_rule, suspects_of
from poch_conformance.diagnosis.splitting import splitting_games
from poch_conformance.referee.evidence import Evidence
from poch_conformance.referee.partings import BrokenLaw

_REPLIES_WEIGHED = 6
_ROUNDS_TO_NAME = 2


def named(
    finding: Finding,
    evidence: Evidence,
    withdrawn: Collection[Difference] = (),
    *,
    keeps_rule: bool = False,
) -> Finding:
    """With each single difference that explains all of its replies, and is about their rules."""
    if (rules := finding.rules) is None:
        return finding
    smallest = finding.witnesses()[0]
    suspects = {finding.rule} if keeps_rule else {*every_rule(smallest)}
    is_law = isinstance(smallest.parting, BrokenLaw)

    def is_about_them(difference: Difference) -> bool:
        """A misreading of a law has no decision that could be suspected."""
        rule = difference.rule(rules)
        is_any = rule[0] == "8" and not keeps_rule if difference.misreading else True
        return rule in (*suspects, finding.rule) or (is_any and not is_law)

    explainer = Explainer(rules, evidence, lambda d: d not in withdrawn and is_about_them(d))
    finding.explanations = [
        tuple(differences_of(rules, each))
        for each in explainer.by_one(rules, smallest)
        if all(explains(each, deviation) for deviation in finding.deviations if deviation.passage)
    ]
    finding.explanations = [each for each in finding.explanations if each]
    return arranged(finding, keeps_rule=keeps_rule or is_law)


def arranged(finding: Finding, *, keeps_rule: bool = False) -> Finding:
    """With the likeliest explanation first, and under its rule."""
    rules, explanations = finding.rules, finding.explanations
    if rules is None or not explanations:
        return finding
    own = finding.witnesses()[:_REPLIES_WEIGHED]
    is_one_rule = len({each[0].rule(rules) for each in explanations}) == 1

    def unlikelihood(explanation: Explanation) -> tuple[bool, int, bool]:
        """A misreading comes first: one of the usual suspect, then one for these rules."""
        misreading, rule = explanation[0].misreading, explanation[0].rule(rules)
        suspected = 0 if is_one_rule else sum(rule in suspects_of(each) for each in own)
        return misreading is None, -suspected, misreading is None or misreading.rules != rules

    explanations.sort(key=unlikelihood)
    first, *rivals = (applied(each, rules) for each in explanations)
    finding.are_alike = not any(splitting_games(first, rivals))
    if not keeps_rule:
        finding.rule = rule_of(finding)
    return finding


def rule_of(finding: Finding) -> str:
    """That of its first explanation, unless so few replies bear it out that it may fit by luck."""
    if finding.rules is None or not finding.explanations or finding.rounds < _ROUNDS_TO_NAME:
        return blamed_again(finding)
    difference, own = finding.explanations[0][0], finding.witnesses()[:_REPLIES_WEIGHED]
    rule = difference.rule(finding.rules)
    if difference.misreading or any(each[0] == rule[0] for d in own for each in d.at_work):
        return rule
    suspects = suspects_of(own[0])  # an option has several rules: take one that was seen
    return rule if rule in suspects else suspects[0]
