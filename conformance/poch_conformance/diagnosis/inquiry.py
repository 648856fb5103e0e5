"""Finds out how an engine plays: what differs from the rule set that it was asked for.

A difference that explains wrong replies, and contradicts no right one, is *adopted*: from then on
replies are judged by the rules with that difference, so that what lay behind it comes to light.
A later reply that contradicts it has it withdrawn, and the games that went wrong are judged again.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, zip_longest

import attrs

from poch_conformance.diagnosis.blame import blame, blamed_again, cause_of
from poch_conformance.diagnosis.differences import Difference, applied, differences_of, explains
from poch_conformance.diagnosis.exhibits import Exhibits, place_of
from poch_conformance.diagnosis.explaining import Explainer
from poch_conformance.diagnosis.finding import ROUNDS_TO_PROVE, Finding
from poch_conformance.diagnosis.naming import arranged, named
from poch_conformance.diagnosis.repairs import exact_decisions, repairs_of, suspects_of
from poch_conformance.misreadings.played_rules import (
    house_rules_in,
    misreadings_in,
    with_house_rules,
    with_misreadings,
)
from poch_conformance.options.combinations import mended, table_sizes
from poch_conformance.protocol.messages import Exchange
from poch_conformance.protocol.rulesets import changed_options
from poch_conformance.referee.evidence import Deviation, Evidence, Group, size_of
from poch_conformance.referee.partings import BrokenLaw, Crash
from poch_conformance.referee.passages import Passage
from poch_ref import RuleSet

Proposer = Callable[[RuleSet, Sequence[Deviation]], RuleSet]

_ENOUGH_TO_ADOPT = 3  # wrong replies, while more can still come
_TARGETS_OF_A_KIND = 3
_KINDS_SEARCHED_HARD = 3
_RIVALS_KEPT = 8
_MOST_STEPS = 40
_MOST_PASSES = 4
_REPLIES_WEIGHED = 8
_AT_EACH_DEAL = "1.6"
_RARE = 0.1  # of the rounds
_OF_LAWS = (BrokenLaw, Crash)
_MOST_PARTS = 2  # of an explanation, where one decision would do instead


@attrs.define
class _Standing:
    """What speaks for an adopted difference. Its `rivals` would explain the same replies."""

    replies: float
    share: float  # of the rounds until then, in which it showed
    rivals: list[Difference]
    has_foretold: bool = False  # a later reply was right that would be wrong without it


class Inquiry:
    """`evidence` is all that was observed, as judged by `played`.

    Where several options show in one reply, `propose` may suggest values for them all.
    """

    def __init__(self, asked: RuleSet, propose: Proposer | None = None) -> None:
        self.asked = self.played = asked
        self.evidence = Evidence()
        self._propose, self._exhibits = propose, Exhibits()
        self._standing: dict[Difference, _Standing] = {}
        self._withdrawn: set[Difference] = set()
        self._tried: set[object] = {asked}  # rule sets, and the replies searched for under each

    def rivals(self) -> list[RuleSet]:
        """The rule sets that further games should tell from `played`."""
        return [
            *self._exchanges(),
            *(self._without(d) for d, e in self._standing.items() if not e.has_foretold),
        ]

    def games_explained(self) -> tuple[tuple[Exchange, ...], ...]:
        """For each difference that has foretold nothing yet, the smallest game that shows it."""
        shown = (self._shown(d) for d, each in self._standing.items() if not each.has_foretold)
        return tuple(min(each, key=size_of).game for each in shown if each)

    def observe(self, evidence: Evidence, ruled_out: Collection[object] = ()) -> None:
        """Take in further games, and those of the `rivals` that their replies contradict."""
        self.evidence.merge(evidence)
        for rules, (standing, rival) in self._exchanges().items():
            if rules in ruled_out:
                standing.rivals.remove(rival)
        for difference, standing in self._standing.items():
            standing.has_foretold |= self._without(difference) in ruled_out

    def settle(self, judge: Callable[[RuleSet], Evidence]) -> None:
        """For games that are all there is. `judge` gives their evidence under any rules."""
        self.evidence = judge(self.played)
        for _ in range(_MOST_PASSES):
            if not self.learn(last=True):
                return
            self.evidence = judge(self.played)

    def learn(self, *, last: bool) -> bool:
        """Adopt what explains the wrong replies so far. True if `played` has changed."""
        before = self.played
        for _ in range(_MOST_STEPS):
            if not self._adopt_the_best(last=last):
                if not (disproved := self._disproved(last=last)):
                    break
                self._withdrawn.update(disproved)
                self._go_over_to(self._without(*disproved))
        return self.played != before

    def findings(self) -> list[Finding]:
        """Each difference, judged by the rules with all the others; and what none explains."""
        explained = [arranged(self._finding(each)) for each in self._faults()]
        unexplained = map(self._with_near_miss, blame(self.played, self.evidence))
        return explained + [named(each, self.evidence, self._withdrawn) for each in unexplained]

    def _with_near_miss(self, finding: Finding) -> Finding:
        """A misreading that was withdrawn is no explanation, but it may still point to the rule."""
        for each in sorted(filter(lambda e: e.misreading, self._withdrawn), key=str):
            rules, own = each.applied_to(self.played), finding.examined
            if 2 * sum(explains(rules, deviation) for deviation in own) > len(own):
                finding.nearly = each.rule(self.played)
                finding.rule = blamed_again(finding)
        return finding

    def _without(self, *left_out: Difference) -> RuleSet:
        rules = applied((each for each in self._standing if each not in left_out), self.asked)
        if table_sizes(rules):
            return rules
        changes = changed_options(self.asked) | changed_options(rules)  # some needed this one
        declared = with_house_rules(mended(rules.base, changes), house_rules_in(rules))
        return with_misreadings(declared, misreadings_in(rules))

    def _exchanges(self) -> dict[RuleSet, tuple[_Standing, Difference]]:
        return {
            rival.applied_to(self._without(difference)): (standing, rival)
            for difference, standing in self._standing.items()
            for rival in standing.rivals
        }

    def _explainer(self) -> Explainer:
        def is_allowed(difference: Difference) -> bool:
            breaks_a_law = difference.misreading and difference.misreading.rule[0] in "89"
            return not breaks_a_law and difference not in self._withdrawn

        return Explainer(self.asked, self.evidence, is_allowed)

    def _adopt_the_best(self, *, last: bool) -> bool:
        """One difference is looked for before several, and in the commonest replies first."""
        explainer, kinds = self._explainer(), _by_kind(self.evidence.groups.values())
        each_in_turn = chain(*zip_longest(*(groups[:_TARGETS_OF_A_KIND] for groups in kinds)))
        for group in filter(None, each_in_turn):
            is_new = self._is_new("one", group.smallest, last)
            if is_new and self._adopt(
                explainer.by_one(self.played, group.smallest), group, last=last
            ):
                return True
        for groups in kinds[:_KINDS_SEARCHED_HARD]:
            group = groups[0]
            if sum(each.count for each in groups) >= _ENOUGH_TO_ADOPT and self._is_new(
                "several", group.smallest.kind
            ):
                found = explainer.by_several(self.played, group.smallest)
                if self._adopt(found, group) or self._adopt(
                    self._proposed(group, explainer), group
                ):
                    return True
        return False

    def _is_new(self, *search: object) -> bool:
        is_new = (self.played, *search) not in self._tried
        self._tried.add((self.played, *search))
        return is_new

    def _proposed(self, group: Group, explainer: Explainer) -> list[RuleSet]:
        """The search is slow, so it is not made for replies that one decision mends."""
        if self._propose is None or all(map(exact_decisions, group.kept)):
            return []
        rules = self._propose(self.played, group.kept)
        is_open = self._withdrawn.isdisjoint(differences_of(self.asked, rules))
        stands = is_open and explains(rules, group.smallest) and explainer.fits(rules)
        return [rules] if stands else []

    def _adopt(self, found: list[RuleSet], target: Group, *, last: bool = False) -> bool:
        """Of these, the one that explains the most, and then the simplest. An option is simpler."""
        gains = {
            each: _gain(each, self.evidence.groups.values())
            for each in found
            if each not in self._tried
        }
        most = max(gains.values(), default=0)
        best = [each for each, gain in gains.items() if gain == most]
        best.sort(
            key=lambda each: (len(differences_of(self.asked, each)), len(misreadings_in(each)))
        )
        if not best or not (
            most >= _ENOUGH_TO_ADOPT or (last and self._is_suspected(best[0], target))
        ):
            return False
        new = [each for each in differences_of(self.asked, best[0]) if each not in self._standing]
        rivals = [
            d
            for each in best[1:]
            for d in differences_of(self.asked, each)
            if d not in self._standing
        ]
        replaced = sum(
            e.replies
            for d, e in self._standing.items()
            if d not in differences_of(self.asked, best[0])
        )
        share = min(1, (most + replaced) / max(1, self.evidence.checks[_AT_EACH_DEAL]))
        for each in new:
            self._standing[each] = _Standing(most + replaced, share, rivals[:_RIVALS_KEPT])
        self._go_over_to(best[0])
        return True

    def _is_suspected(self, rules: RuleSet, target: Group) -> bool:
        """With so little to show, a difference must at least be about the rules in question."""
        new = {*differences_of(self.asked, rules)} - self._standing.keys()
        suspects = {rule for each in repairs_of(target.smallest) for rule in each.rules}
        return all(each.misreading is None or each.misreading.rule in suspects for each in new)

    def _go_over_to(self, rules: RuleSet) -> None:
        """Judge the games that went wrong again, and drop each difference that none needs."""
        kept = {}
        for key, group in self.evidence.groups.items():
            if _is_beyond_the_rules(group.smallest):
                kept[key] = group
            else:
                for deviation in group.kept:
                    self._exhibits.add(deviation)
        self._tried.add(rules)
        self.played = rules
        self._standing = {
            d: e for d, e in self._standing.items() if d in differences_of(self.asked, rules)
        }
        for each in reversed([*self._standing]):
            if self._can_do_without(each) and not self._shown(each):
                self.played = self._without(each)
                del self._standing[each]
        # In mid-round, a passage may hold what the referee wrongly believed of the engine.
        agreed = {
            rule: [each for each in passages if _begins_afresh(Passage.unpacked(each))]
            for rule, passages in self.evidence.agreed.items()
        }
        again = Evidence()
        self.evidence = attrs.evolve(self.evidence, groups=kept, agreed=agreed)
        for deviation in self._exhibits.wrong(self.played, again):
            self.evidence.add(deviation)
        agreed |= {f"{rule}, once wrong": passages for rule, passages in again.agreed.items()}

    def _can_do_without(self, difference: Difference) -> bool:
        others = applied((each for each in self._standing if each != difference), self.asked)
        return self._explainer().is_playable(others)

    def _shown(self, *differences: Difference) -> list[Deviation]:
        """In each exhibit's rounds, the first reply that only these differences make right."""
        wrong_anyway = {place_of(each) for each in self._exhibits.wrong(self.played)}
        shown: dict[object, Deviation] = {}
        for each in self._exhibits.wrong(self._without(*differences)):
            if place_of(each) not in wrong_anyway and not each.follows_fault:
                shown.setdefault(each.round_key, each)
        return list(shown.values())

    def _disproved(self, *, last: bool) -> list[Difference]:
        """A difference that a reply contradicts or, in the end, that is only a part of a fault."""
        wrong = [each for group in self.evidence.groups.values() for each in group.kept]
        unexplained = blame(self.played, self.evidence) if last and self._standing else []
        unexplained = [f for f in unexplained if not isinstance(f.examined[0].parting, _OF_LAWS)]
        deals_alike = self._explainer().deals_alike
        for each in filter(self._can_do_without, reversed(self._standing)):
            others = self._without(each)
            if any(
                explains(others, deviation) for deviation in wrong if not deviation.follows_fault
            ):
                return [each]
            if deals_alike(others) and not deals_alike(self.played):
                return [each]
            if any(self._is_part_of(each, fault) for fault in unexplained):
                return [each]
        faults = self._faults() if len(self._standing) > _MOST_PARTS else []
        return next(filter(self._is_far_fetched, faults), [])

    def _is_part_of(self, difference: Difference, fault: Finding) -> bool:
        """Whether the unexplained fault could be behind all that the difference explains."""
        rule, shown = difference.rule(self.asked), self._shown(difference)
        decision, weighed = cause_of(fault.rule, fault.examined).decision, shown[:_REPLIES_WEIGHED]
        if rule == fault.rule or all(decision in exact_decisions(each) for each in weighed):
            return True
        if self._fails_where_it_acts(difference, fault):
            return True
        is_borne_out = len(shown) >= ROUNDS_TO_PROVE and self._standing[difference].has_foretold
        if is_borne_out and rule[0] != fault.rule[0]:
            return False
        kinds = {each.kind for each in fault.examined}
        return all(
            fault.rule in suspects_of(each) and (each.kind in kinds or exact_decisions(each))
            for each in weighed
        )

    def _fails_where_it_acts(self, difference: Difference, fault: Finding) -> bool:
        """Whether the wrong replies all come where a rare difference changes the play."""
        passages = [each.passage for each in fault.examined]
        if fault.examined[0].step is not None and len(passages) < _ENOUGH_TO_ADOPT:
            return False  # a record's passage is a whole round, in which much may act
        others = self._without(difference)
        return self._standing[difference].share < _RARE and all(
            each and each.reach_under(others) != each.reach_under(self.played) for each in passages
        )

    def _is_far_fetched(self, fault: list[Difference]) -> bool:
        shown = self._shown(*fault)[:_REPLIES_WEIGHED] if len(fault) > _MOST_PARTS else []
        return bool(shown and set.intersection(*map(exact_decisions, shown)))

    def _undoes(self, difference: Difference, other: Difference) -> bool:
        """Whether it only puts right again what the other, an option, would make wrong."""
        shown = self._shown(difference)[:_REPLIES_WEIGHED] if other.misreading is None else []
        steps = [each.passage.last_step() for each in shown if each.passage]
        with_other = other.applied_to(self.asked)
        is_as_asked = all(each.fits(self.asked) for each in steps)
        return is_as_asked and any(not each.fits(with_other) for each in steps)

    def _faults(self) -> list[list[Difference]]:
        """Differences are one fault if one undoes the other, or in one rule never shows alone."""
        places = {d: {*map(place_of, self._shown(d))} for d in self._standing}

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

    def _finding(self, fault: list[Difference]) -> Finding:
        others, standing = self._without(*fault), self._standing[fault[0]]
        shown = self._shown(*fault)
        count = max(round(standing.replies), len(shown))
        shared = {place_of(e) for d in self._standing if d not in fault for e in self._shown(d)}
        shown = [each for each in shown if place_of(each) not in shared] or shown
        finding = Finding(fault[0].rule(others), others, shown, count, self.evidence.checks)
        rivals = [(each,) for each in standing.rivals if len(fault) == 1]
        alike = (e for e in rivals if all(explains(applied(e, others), d) for d in shown))
        finding.explanations = [tuple(fault), *alike]
        finding.foretold = ROUNDS_TO_PROVE * all(self._standing[e].has_foretold for e in fault)
        return finding


def _by_kind(groups: Iterable[Group]) -> list[list[Group]]:
    """The groups that other rules could explain. The commonest come first, and clear ones."""
    kinds = defaultdict(list)
    for group in sorted(groups, key=lambda each: -each.count):
        if group.smallest.passage and not isinstance(group.smallest.parting, BrokenLaw):
            kinds[group.smallest.follows_fault, group.smallest.kind].append(group)
    return [
        kinds[key] for key in sorted(kinds, key=lambda k: (k[0], -sum(g.count for g in kinds[k])))
    ]


def _gain(rules: RuleSet, groups: Iterable[Group]) -> float:
    """About how many of the wrong replies are right by these rules."""
    samples = ((group.count, group.kept[:3]) for group in groups)
    return sum(count * sum(explains(rules, d) for d in kept) / len(kept) for count, kept in samples)


def _is_beyond_the_rules(deviation: Deviation) -> bool:
    parting = deviation.parting
    return isinstance(parting, Crash) or (isinstance(parting, BrokenLaw) and parting.is_own)


def _begins_afresh(passage: Passage) -> bool:
    return all(game.phase == "deal" for game in passage.points)
