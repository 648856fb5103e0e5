"""Turns a run's deviations into one finding per fault, under the rule that is broken.

One wrong reply often fits several rules, but a whole run seldom does. A reading that reproduces
wrong replies, and contradicts no right one, names its rule. What is left goes to the rule that
is a suspect in most of it and was seldom seen to hold.
"""

from collections.abc import Sequence

import attrs

from poch_conformance.protocol.rulesets import changed_options, option_line
from poch_conformance.readings.options import is_valid
from poch_conformance.referee.explain import Reading, readings_near
from poch_conformance.referee.ledger import Deviation, Group, Ledger, size_of
from poch_conformance.referee.result import Failure
from poch_ref import RuleSet

_ENOUGH_TO_STAND = 3  # deviations that a reading must explain before chance is ruled out
_SHARE_EXPLAINED = 0.6  # of a group's examples; the rest may be another fault's


@attrs.define(eq=False)
class Finding:
    """A broken rule, the deviations put down to it, and the readings that play like that."""

    rule: str
    groups: list[Group]
    readings: list[Reading] = attrs.Factory(list)

    def is_shown_by(self, deviation: Deviation) -> bool:
        """Whether this deviation is one of this fault."""
        if self.readings:
            return self.readings[0].explains(deviation)
        return self.rule in deviation.suspects

    def witnesses(self) -> list[Deviation]:
        """Deviations that show the fault, the smallest first."""
        every = list(dict.fromkeys(d for g in self.groups for d in (g.smallest, *g.examples)))
        return sorted([d for d in every if self.is_shown_by(d)] or every, key=size_of)

    def failure(self, witness: Deviation) -> Failure:
        charge = witness.charge
        others = (*charge.suspects, *charge.instead_of) if not self.readings else ()
        claims = [each.misreading.claim for each in self.readings if each.misreading]
        return Failure(
            rule=self.rule,
            message=charge.message,
            expected=charge.expected,
            got=charge.got,
            rule_set=witness.rules,
            candidates=tuple(rule for rule in dict.fromkeys(others) if rule != self.rule),
            explanation=claims[0] if claims and self.readings[0].misreading else None,
            option=self._option_line(),
            count=sum(group.count for group in self.groups),
            line=witness.line or None,
            game=witness.game,
            steps=witness.steps,
            expected_state=witness.expected,
        )

    def _option_line(self) -> str | None:
        """The line for the rule-set file, if just one valid change of an option fits."""
        fitting = [
            each
            for each in self.readings
            if each.option and is_valid(each.rules.base, changed_options(each.rules))
        ]
        if len(fitting) > 1 and len({each.option[0] for each in fitting if each.option}) == 1:
            return None
        return next((option_line(*each.option) for each in fitting if each.option), None)


def blame(rules: RuleSet | None, ledger: Ledger, favoured: str | None = None) -> list[Finding]:
    """The findings of one ledger. `favoured` wins wherever it is in question: see `replay`."""
    groups = list(ledger.groups.values())
    if not groups:
        return []
    explained = _explanations(rules, ledger) if rules else {}
    findings: list[Finding] = []
    if favoured:
        groups = _blame_favoured(favoured, groups, explained, findings)
    while finding := _best_reading(groups, explained, _ENOUGH_TO_STAND):
        findings.append(finding)
        groups = [group for group in groups if group not in finding.groups]
    groups = _absorb(groups, findings)
    guesses: list[Finding] = []
    while groups:
        guesses.append(_best_rule(groups, ledger))
        groups = _absorb([g for g in groups if g not in guesses[-1].groups], guesses[-1:])
    for guess in _without_consequences(guesses):
        named = _best_reading(guess.groups, explained, 1)
        whole = named and len(named.groups) == len(guess.groups) and _is_plausible(named)
        findings.append(named if named and whole else guess)
    return findings


def _explanations(rules: RuleSet, ledger: Ledger) -> dict[Reading, dict[Group, int]]:
    """For each reading that no right reply refutes: how many examples of each group it explains."""
    groups = [group for group in ledger.groups.values() if group.examples[0].passage]
    examples = [deviation for group in groups for deviation in group.examples]
    explained = {}
    for reading in readings_near(rules, examples) if groups else ():
        if not all(map(reading.fits, ledger.evidence.get(reading.rule, ())[:4])):
            continue
        counts = {group: count for group in groups if (count := _explained(reading, group))}
        if counts and not _is_refuted(reading, ledger):
            explained[reading] = counts
    return explained


def _explained(reading: Reading, group: Group) -> int:
    """How many of the group's examples the reading explains; 0 unless that is most of them."""
    misses, allowed = 0, len(group.examples) * (1 - _SHARE_EXPLAINED)
    for deviation in group.examples:
        misses += not reading.explains(deviation)
        if misses > allowed:
            return 0
    return len(group.examples) - misses


def _is_refuted(reading: Reading, ledger: Ledger) -> bool:
    own = ledger.evidence.get(reading.rule, ())
    every = {id(p): p for passages in (own, *ledger.evidence.values()) for p in passages}
    return not all(map(reading.fits, every.values()))


def _best_reading(
    groups: Sequence[Group], explained: dict[Reading, dict[Group, int]], least: int
) -> Finding | None:
    """The finding of the readings that explain most of these groups."""
    scores = {r: sum(counts.get(g, 0) for g in groups) for r, counts in explained.items()}
    most = max(scores.values(), default=0)
    if most < least:
        return None
    best = [reading for reading, score in scores.items() if score == most]
    covered = {r: [group for group in groups if group in explained[r]] for r in best}
    best.sort(key=lambda r: (r.option is not None, -_times_suspected(r.rule, covered[r])))
    first = best[0]
    rule = first.rule
    if first.option and not _times_suspected(rule, covered[first]):
        rule = _common_suspect(covered[first]) or rule
    return Finding(rule, covered[first], [r for r in best if covered[r] == covered[first]])


def _times_suspected(rule: str, groups: Sequence[Group]) -> int:
    return sum(group.count for group in groups if rule in group.charge.suspects)


def _common_suspect(groups: Sequence[Group]) -> str | None:
    """The commonest first suspect, if all of them are of one chapter."""
    firsts = [group.charge.suspects[0] for group in groups]
    if len({rule[0] for rule in firsts}) > 1:
        return None
    return max(firsts, key=lambda rule: _times_suspected(rule, groups))


def _is_plausible(finding: Finding) -> bool:
    """A reading with little to show for it must at least be about the rules in question."""
    return all(_covers(finding.rule, group) for group in finding.groups)


def _covers(rule: str, group: Group) -> bool:
    return rule in group.charge.suspects or rule in group.charge.related


def _absorb(groups: list[Group], findings: Sequence[Finding]) -> list[Group]:
    """Give each finding the groups that could be its doing, and return the others."""
    left: list[Group] = []
    for group in groups:
        finding = next((each for each in findings if _covers(each.rule, group)), None)
        (finding.groups if finding else left).append(group)
    return left


def _best_rule(groups: list[Group], ledger: Ledger) -> Finding:
    """The suspect with the best Ochiai score: often in wrong replies, seldom in right ones."""

    def score(rule: str) -> tuple[float, float]:
        wrong = _times_suspected(rule, groups)
        leading = sum(g.count for g in groups if g.charge.suspects[0] == rule)
        trust = (wrong + leading) / 2  # a rule that is never the likeliest needs more against it
        return trust * wrong / (wrong + ledger.checks[rule]), leading

    suspects = dict.fromkeys(rule for group in groups for rule in group.charge.suspects)
    rule = max(suspects, key=score)
    return Finding(rule, [group for group in groups if rule in group.charge.suspects])


def _without_consequences(guesses: list[Finding]) -> list[Finding]:
    """Drop each finding whose deviations could all be the doing of the others."""
    kept = list(guesses)
    for guess in sorted(guesses, key=lambda each: sum(group.count for group in each.groups)):
        others = [each for each in kept if each is not guess]
        if all(any(_covers(each.rule, group) for each in others) for group in guess.groups):
            _absorb(guess.groups, others)
            kept.remove(guess)
    return kept


def _blame_favoured(
    rule: str,
    groups: list[Group],
    explained: dict[Reading, dict[Group, int]],
    findings: list[Finding],
) -> list[Group]:
    own = {reading: counts for reading, counts in explained.items() if reading.rule == rule}
    finding = _best_reading(groups, own, 1) or Finding(rule, [])
    finding.rule = rule
    left = _absorb([group for group in groups if group not in finding.groups], [finding])
    findings += [finding] if finding.groups else []
    return left
