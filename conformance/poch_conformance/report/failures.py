"""Puts a finding into words: the one place where a wrong reply becomes a `Failure`."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from poch_conformance.diagnosis.differences import Difference
from poch_conformance.diagnosis.doubt import candidates, involved
from poch_conformance.diagnosis.finding import Explanation, Finding
from poch_conformance.misreadings.house_rules import is_declarable
from poch_conformance.misreadings.played_rules import house_rules_in
from poch_conformance.protocol.rulesets import option_line
from poch_conformance.referee.evidence import Deviation
from poch_conformance.referee.result import Failure
from poch_conformance.report.behaviour import behaviour_of
from poch_conformance.report.parting_words import expected_state, words_of
from poch_conformance.report.words import count
from poch_conformance.spec.rules import applicable, spec_rules
from poch_ref import RuleSet

_MOST_FITS = 6


class _Explained(NamedTuple):
    """The fields of a `Failure` that only a proof may fill."""

    explanation: str | None = None
    option: str | None = None
    house_rule: str | None = None
    unplayed: str | None = None


def failure_of(finding: Finding, witness: Deviation) -> Failure:
    """`witness` is the wrong reply to show."""
    is_proved, words = finding.is_proved, words_of(witness.parting, finding.rule)
    return Failure(
        rule=finding.rule,
        **words._asdict(),
        rule_set=witness.rules,
        candidates=tuple(candidates(finding)),
        involved=frozenset(involved(finding)),
        **(_explained(finding) if is_proved else _Explained())._asdict(),
        fits=() if is_proved else _fits(finding),
        does=None if is_proved else behaviour_of(finding, witness),
        count=finding.count,
        line=witness.line or None,
        step=witness.step,
        game=witness.game,
        steps=witness.steps,
        parting=witness.parting,
        expected_state=expected_state(witness.parting),
        marks=finding.marks,
        governed_by=finding.governed_by,
    )


def first_failure(finding: Finding) -> Failure:
    """As a file shows it first."""
    return failure_of(finding, min(finding.witnesses(), key=lambda e: (e.line, e.step or 0)))


def as_asked(failure: Failure, asked: RuleSet, findings: Sequence[Finding]) -> Failure:
    """A rule that only the engine's own options bring in is reported under that option's rule."""
    rule, named = failure.rule, [each for each in findings if each.explanations]
    if rule in spec_rules() and rule not in applicable(asked):
        homes = [each.rule for each in named if rule not in applicable(each.rules or asked)]
        homes += [each.rule for each in named if each.rule[0] == rule[0]]
        home = next((each for each in homes if each in applicable(asked)), rule)
        others = (*[rule][: home != rule], *failure.candidates)
        failure = attrs.evolve(failure, rule=home, candidates=others)
    judged_by = failure.judged_by or failure.rule_set
    return attrs.evolve(
        failure, rule_set=asked, judged_by=None if judged_by == asked else judged_by
    )


def _explained(finding: Finding) -> _Explained:
    first, *alike = finding.explanations
    if len(first) > 1:
        return _Explained(_claim(first, finding))
    options = [each for (each,) in (first, *alike) if each.misreading is None]
    names = [each.name for each in options]
    # Where several values of an option fit, any one of them would be a guess.
    option = next((_line(each) for each in options if names.count(each.name) == 1), None)
    if (misreading := first[0].misreading) is None:
        return _Explained(option=option)
    if _is_declared(first[0], finding):
        return _Explained(option=option, unplayed=misreading.id)
    house_rule = misreading.id if is_declarable(misreading.id) else None
    return _Explained(misreading.claim, option, house_rule)


def _fits(finding: Finding) -> tuple[str, ...]:
    replies = len(finding.deviations)
    support = (
        "the one wrong reply"
        if replies == 1
        else f"all {count(replies, 'wrong reply', 'wrong replies')} tried"
    )
    return tuple(
        f"{_claim(e, finding)} This fits {support}." for e in finding.explanations[:_MOST_FITS]
    )


def _claim(explanation: Explanation, finding: Finding) -> str:
    """What an engine does that differs so."""
    claims = []
    for each in explanation:
        if each.misreading is None:
            claims.append(f"It plays the option {_line(each)}.")
        elif _is_declared(each, finding):
            claims.append(f"It does not play the declared house rule {each.name}.")
        else:
            claims.append(f"{each.misreading.claim} ({each.name})")
    return " ".join(claims)


def _is_declared(difference: Difference, finding: Finding) -> bool:
    return finding.rules is not None and difference.name in house_rules_in(finding.rules)


def _line(difference: Difference) -> str:
    assert difference.value is not None
    return option_line(difference.name, difference.value)
