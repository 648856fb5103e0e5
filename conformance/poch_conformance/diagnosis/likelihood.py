"""Which rule, and which decision, is likeliest to be behind some wrong replies.

One wrong reply often has repairs under several rules, but a whole run seldom does. The rule whose
repairs mend the most replies comes first. Of rules that do so equally, it is the one that was least
often seen to hold.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from poch_conformance.decisions.decision import Decision
from poch_conformance.diagnosis.finding import EXAMINED, Finding
from poch_conformance.diagnosis.repairs import EXACT, Repair, every_rule, repairs_of
from poch_conformance.referee.evidence import Deviation
from poch_conformance.referee.partings import (
    BrokenLaw,
    Crash,
)

Weights = dict[Deviation, float]  # for how many wrong replies each one stands

_AS_MANY = 0.85  # of what the best rule mends, for another to be its equal
_NEVER_HELD = 0.9  # as much as an exact repair
_ROUNDS_TO_STAND = 4  # with exact repairs, before chance is ruled out


def likeliest(
    deviations: list[Deviation], weights: Weights, checks: Counter[str], favoured: str | None
) -> str:
    if favoured and any(favoured in every_rule(each) for each in deviations):
        return favoured
    scores = likelihoods({each: weights[each] for each in deviations}, checks)
    return max(scores, key=scores.__getitem__)


def likelihoods(weights: Mapping[Deviation, float], checks: Counter[str]) -> dict[str, float]:
    """For the rules that mend about as much as any: often in wrong replies, and seldom in right."""
    mended, wrong, first = defaultdict[str, float](float), Counter[str](), Counter[str]()
    for deviation, weight in weights.items():
        repairs = repairs_of(deviation)
        for rule in every_rule(deviation):
            strength = max(each.strength for each in repairs if rule in each.rules)
            mended[rule] += strength
            wrong[rule] += round(weight)
            first[rule] += any(e.rules[0] == rule and e.strength == strength for e in repairs)
    # In a round or two, any rare rule may be a mere bystander.
    trust = min(1, (len({each.round_key for each in weights}) - 1) / _ROUNDS_TO_STAND)
    failing = {rule: wrong[rule] / (wrong[rule] + checks[rule]) for rule in mended}
    for rule in set.intersection(*({*every_rule(each)} for each in weights)):
        # A rule that never holds is as suspect as one with repairs.
        mended[rule] = max(mended[rule], _NEVER_HELD * len(weights) * failing[rule] * trust)
    most = max(mended.values())
    return {
        rule: mended[rule] * (2 + first[rule] / len(weights)) * failing[rule] ** trust
        for rule in mended
        if mended[rule] >= _AS_MANY * most
    }


def weights_of(finding: Finding) -> Weights:
    own = finding.examined
    return dict.fromkeys(own, max(1, finding.count / len(own)))


def blamed_again(finding: Finding) -> str:
    """The rule, now that smaller games have shown the same fault."""
    own = finding.examined
    if isinstance(own[0].parting, BrokenLaw | Crash):
        return finding.rule
    rule = likeliest(own, weights_of(finding), finding.checks, None)
    return rule if stands(rule, finding.deviations[:EXAMINED]) else finding.nearly or rule


def stands(rule: str, deviations: Sequence[Deviation]) -> bool:
    exact = (
        d for d in deviations for e in repairs_of(d) if e.strength == EXACT and rule in e.rules
    )
    return len({each.round_key for each in exact}) >= _ROUNDS_TO_STAND


class Cause(NamedTuple):
    """The decision that mends most of some wrong replies, and its repairs for each that it does."""

    decision: Decision | None
    repairs: dict[Deviation, list[Repair]]


def cause_of(rule: str, deviations: Sequence[Deviation]) -> Cause:
    """If no decision mends them, the replies speak for themselves."""
    mended = defaultdict[Decision | None, dict[Deviation, list[Repair]]](dict)
    named = set()
    for deviation in deviations[:EXAMINED]:
        for each in repairs_of(deviation):
            mended[each.decision].setdefault(deviation, []).append(each)
            named |= {each.decision} if rule in each.rules else set()

    def strength(decision: Decision | None) -> tuple[float, bool]:
        return sum(each[0].strength for each in mended[decision].values()), decision is not None

    best = max((each for each in mended if each in named), key=strength, default=None)
    return Cause(best, mended[best])
