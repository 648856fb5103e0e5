"""Turns wrong replies into one finding for each fault, under the rule that is broken.

One wrong reply often has repairs under several rules, but a whole run seldom does. The rule whose
repairs mend the most replies is blamed first. Of rules that do so equally, it is the one that was
least often seen to hold.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from poch_conformance.decisions.decision import Decision
from poch_conformance.diagnosis.finding import EXAMINED, Finding
from poch_conformance.diagnosis.repairs import EXACT, Repair, repairs_of, suspects_of
from poch_conformance.protocol.messages import DealRequest
from poch_conformance.referee.evidence import Deviation, Evidence, Group
from poch_conformance.referee.partings import (
    AT_ILLEGAL_MOVE,
    BrokenLaw,
    Crash,
    WrongCards,
    WrongOrder,
)
from poch_conformance.spec.rules import applicable
from poch_ref import RuleSet

Weights = dict[Deviation, float]  # for how many wrong replies each one stands

_AS_MANY = 0.85  # of what the best rule mends, for another to be its equal
_NEVER_HELD = 0.9  # as much as an exact repair
_ROUNDS_TO_STAND = 4  # with exact repairs, before chance is ruled out
_LEAST_LIKELIHOOD = 0.2  # of the blamed rule's, for another to be a candidate
_LEAST_IN_A_RECORD = 3  # rules, with the blamed one
_OF_LISTS = ("8.4", "8.5", "8.6")
_OF_COMPARISONS = ("8.8", "8.9")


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
        rule = _likeliest(clear, weights, evidence.checks, favoured)
        found.append(finding(rule, _doing_of(rule, clear)))
        clear = [each for each in clear if each not in found[-1].deviations]
    findings = facts + _without_consequences(found, facts, weights)
    for each in later:
        owner = next((f for f in findings if _could_cause(f, each)), findings[0])
        _take_in(owner, [each], weights)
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
            found[each.parting.rule, ""].append(each)
    return found


def _likeliest(
    deviations: list[Deviation], weights: Weights, checks: Counter[str], favoured: str | None
) -> str:
    if favoured and any(favoured in _every_rule(each) for each in deviations):
        return favoured
    likelihoods = _likelihoods({each: weights[each] for each in deviations}, checks)
    return max(likelihoods, key=likelihoods.__getitem__)


def _likelihoods(weights: Mapping[Deviation, float], checks: Counter[str]) -> dict[str, float]:
    """For the rules that mend about as much as any: often in wrong replies, and seldom in right."""
    mended, wrong, first = defaultdict[str, float](float), Counter[str](), Counter[str]()
    for deviation, weight in weights.items():
        repairs = repairs_of(deviation)
        for rule in _every_rule(deviation):
            strength = max(each.strength for each in repairs if rule in each.rules)
            mended[rule] += strength
            wrong[rule] += round(weight)
            first[rule] += any(e.rules[0] == rule and e.strength == strength for e in repairs)
    # In a round or two, any rare rule may be a mere bystander.
    trust = min(1, (len({each.round_key for each in weights}) - 1) / _ROUNDS_TO_STAND)
    failing = {rule: wrong[rule] / (wrong[rule] + checks[rule]) for rule in mended}
    for rule in set.intersection(*({*_every_rule(each)} for each in weights)):
        # A rule that never holds is as suspect as one with repairs.
        mended[rule] = max(mended[rule], _NEVER_HELD * len(weights) * failing[rule] * trust)
    most = max(mended.values())
    return {
        rule: mended[rule] * (2 + first[rule] / len(weights)) * failing[rule] ** trust
        for rule in mended
        if mended[rule] >= _AS_MANY * most
    }


def _every_rule(deviation: Deviation) -> list[str]:
    return list(dict.fromkeys(rule for each in repairs_of(deviation) for rule in each.rules))


def _doing_of(rule: str, deviations: Sequence[Deviation]) -> list[Deviation]:
    """The replies that the rule explains best, or that its decision mends under another rule."""
    own = [each for each in deviations if rule in suspects_of(each)]
    own = own or [each for each in deviations if rule in _every_rule(each)]
    decision = cause_of(rule, own).decision
    return [each for each in deviations if each in own or _is_mended(each, decision)]


def _is_mended(deviation: Deviation, decision: Decision | None) -> bool:
    repairs = repairs_of(deviation)
    return any(
        decision and e.decision is decision and e.strength == repairs[0].strength for e in repairs
    )


def _without_consequences(
    found: list[Finding], facts: list[Finding], weights: Weights
) -> list[Finding]:
    """Look for one cause before two: drop each finding that could all be the doing of others."""
    kept = list(found)
    for finding in reversed(found):
        others = [each for each in (*facts, *kept) if each is not finding]
        # A finding with repairs of its own gives way only to them, or to a rule that seldom holds.
        stands = _stands(finding.rule, finding.deviations)
        doubted = [f for f in others if stands and f.checks[f.rule] > finding.count]
        owners = [
            next((f for f in others if _could_cause(f, each, exactly=f in doubted)), None)
            for each in finding.deviations
        ]
        if all(owners):
            kept.remove(finding)
            for owner, deviation in zip(filter(None, owners), finding.deviations, strict=True):
                _take_in(owner, [deviation], weights)
            for each in finding.consequences:
                _take_in(next(filter(None, owners)), [each], weights)
    return kept


def _take_in(finding: Finding, deviations: list[Deviation], weights: Weights) -> None:
    finding.consequences += deviations
    finding.count += round(sum(weights[each] for each in deviations))


def _stands(rule: str, deviations: Sequence[Deviation]) -> bool:
    exact = (
        d for d in deviations for e in repairs_of(d) if e.strength == EXACT and rule in e.rules
    )
    return len({each.round_key for each in exact}) >= _ROUNDS_TO_STAND


def _could_cause(finding: Finding, deviation: Deviation, *, exactly: bool = False) -> bool:
    """`exactly` asks for more than that the finding's rule has a part in the reply."""
    if isinstance(finding.deviations[0].parting, Crash):
        return False
    if finding.rule in _OF_LISTS:
        return deviation.kind[0] == "legal"
    if finding.rule == "8.7":
        return deviation.kind[0] == "turn"
    if finding.rule in _OF_COMPARISONS:
        return any(rule[0] == "4" for rule in _every_rule(deviation))
    own = finding.examined
    if isinstance(own[0].parting, WrongCards) and _has_supplied_cards(deviation):
        return True  # the engine was given cards that it would not have dealt
    if not exactly and any(_are_alike(deviation, each) for each in own):
        return True
    rules = {finding.rule, *(repairs_of(each)[0].rules[0] for each in own if _is_plain(each))}
    if isinstance(own[0].parting, BrokenLaw):
        rules |= _likelihoods(dict.fromkeys(own, 1), finding.checks).keys()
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


def blamed_again(finding: Finding) -> str:
    """The rule, now that smaller games have shown the same fault."""
    own = finding.examined
    if isinstance(own[0].parting, BrokenLaw | Crash):
        return finding.rule
    weights = dict.fromkeys(own, max(1, finding.count / len(own)))
    rule = _likeliest(own, weights, finding.checks, None)
    return rule if _stands(rule, finding.deviations[:EXAMINED]) else finding.nearly or rule


def candidates(finding: Finding) -> list[str]:
    """The other rules that could be to blame, the likeliest first."""
    own = finding.examined
    if finding.is_proved or isinstance(own[0].parting, Crash):
        return []
    weights = dict.fromkeys(own, max(1, finding.count / len(own)))
    likelihoods = _likelihoods(weights, finding.checks)
    least = _LEAST_LIKELIHOOD * max(likelihoods.values())
    likely = sorted(
        (r for r, n in likelihoods.items() if n >= least), key=lambda r: -likelihoods[r]
    )
    if all(isinstance(each.parting, WrongOrder) for each in own):
        likely.append("9.9")  # it was never seen in play, so it may lie in `rank` alone
    if own[0].step is not None:  # a record shows too little to rule out the next likeliest
        others = Counter(rule for each in own for rule in _every_rule(each) if rule not in likely)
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
    in_common = set.intersection(*({*_every_rule(each)} for each in own))
    return rules if _stands(finding.rule, finding.deviations[:EXAMINED]) else rules | in_common


def _likely_rules(deviation: Deviation) -> list[str]:
    """Without an exact repair, any rule that is at work in the reply may be the one.

    In a record that is any rule of the round so far, even one that should not have been at work.
    """
    if deviation.step is not None and deviation.rules and repairs_of(deviation)[0].strength < EXACT:
        latest = max((rule[0] for rule in deviation.at_work if rule[0] < "8"), default="")
        return [rule for rule in applicable(deviation.rules) if "2" <= rule[0] <= latest]
    return [*deviation.at_work[:1], *suspects_of(deviation)]
