"""Finds out how an engine plays: what differs from the rule set that it was asked for.

A difference that explains wrong replies, and contradicts no right one, is *adopted*: from then on
replies are judged by the rules with that difference, so that what lay behind it comes to light.
A later reply that contradicts it has it withdrawn, and the games that went wrong are judged again.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, zip_longest

import attrs

from poch_conformance.diagnosis.adopted import Adopted, Standing
from poch_conformance.diagnosis.blame import blame
from poch_conformance.diagnosis.differences import Difference, applied, differences_of, explains
from poch_conformance.diagnosis.exhibits import place_of
from poch_conformance.diagnosis.explaining import Explainer, can_replace
from poch_conformance.diagnosis.finding import ROUNDS_TO_PROVE, Finding
from poch_conformance.diagnosis.likelihood import blamed_again
from poch_conformance.diagnosis.naming import arranged, named
from poch_conformance.diagnosis.repairs import every_rule, exact_decisions
from poch_conformance.diagnosis.withdrawing import disproved
from poch_conformance.misreadings.played_rules import misreadings_in
from poch_conformance.protocol.messages import Exchange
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
_AT_EACH_DEAL = "1.6"


class Inquiry:
    """`evidence` is all that was observed, as judged by `played`.

    Where several options show in one reply, `propose` may suggest values for them all.
    """

    def __init__(self, asked: RuleSet, propose: Proposer | None = None) -> None:
        self.asked, self.evidence = asked, Evidence()
        self._adopted, self._propose = Adopted(asked), propose
        self.is_known: Callable[[Deviation], bool] = lambda _: False  # no long search for these
        self.withdrawn: set[Difference] = set()
        self._tried: set[object] = {asked}  # rule sets, and the replies searched for under each

    @property
    def played(self) -> RuleSet:
        return self._adopted.played

    def grant(self, differences: Iterable[Difference], shown_by: Iterable[Deviation]) -> None:
        """Begin with differences that an earlier run has proved. A reply may still withdraw one."""
        granted = list(dict.fromkeys(filter(self._may_adopt, differences)))
        if granted and can_replace(self.asked, rules := applied(granted, self.asked)):
            for each in shown_by:
                self._adopted.exhibits.add(each)
            self._adopted.standing |= {e: Standing(1, 1, [], has_foretold=True) for e in granted}
            self._tried.add(rules)
            self._adopted.go_over_to(rules)

    def rivals(self) -> list[RuleSet]:
        """The rule sets that further games should tell from `played`."""
        return [*self._exchanges(), *map(self._adopted.without, self._untested())]

    def games_explained(self) -> tuple[tuple[Exchange, ...], ...]:
        """For each difference that has foretold nothing yet, the smallest game that shows it."""
        shown = map(self._adopted.shown, self._untested())
        return tuple(min(each, key=size_of).game for each in shown if each)

    def observe(self, evidence: Evidence, ruled_out: Collection[object] = ()) -> None:
        """Take in further games, and those of the `rivals` that their replies contradict."""
        self.evidence.merge(evidence)
        for rules, (standing, rival) in self._exchanges().items():
            if rules in ruled_out:
                standing.rivals.remove(rival)
        for difference, standing in self._adopted.standing.items():
            standing.has_foretold |= self._adopted.without(difference) in ruled_out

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
            if not self._adopt_the_best(last=last) and not self._withdraw(last=last):
                break
        return self.played != before

    def findings(self) -> list[Finding]:
        """Each difference, judged by the rules with all the others; and what none explains."""
        explained = [arranged(self._finding(each)) for each in self._adopted.faults()]
        unexplained = map(self._with_near_miss, blame(self.played, self.evidence))
        return explained + [named(each, self.evidence, self.withdrawn) for each in unexplained]

    def _untested(self) -> list[Difference]:
        return [each for each, why in self._adopted.standing.items() if not why.has_foretold]

    def _exchanges(self) -> dict[RuleSet, tuple[Standing, Difference]]:
        """`played`, with a rival in the place of one difference."""
        return {
            rival.applied_to(self._adopted.without(difference)): (standing, rival)
            for difference, standing in self._adopted.standing.items()
            for rival in standing.rivals
        }

    def _adopt_the_best(self, *, last: bool) -> bool:
        """One difference is looked for before several, and in the commonest replies first."""
        explainer = Explainer(self.asked, self.evidence, self._may_adopt)
        kinds = _by_kind(self.evidence.groups.values())
        each_in_turn = chain(*zip_longest(*(groups[:_TARGETS_OF_A_KIND] for groups in kinds)))
        common = {groups[0].smallest.kind for groups in kinds if _are_enough(groups)}
        for target in (group.smallest for group in each_in_turn if group):
            if not self._is_new("one", target, last, target.kind in common):
                continue
            if self._adopt(explainer.by_one(self.played, target), target if last else None):
                return True
        for groups in kinds[:_KINDS_SEARCHED_HARD]:
            is_due = _are_enough(groups) and self._is_new("several", groups[0].smallest.kind)
            is_due = is_due and not self.is_known(groups[0].smallest)
            if is_due and any(map(self._adopt, self._several(groups[0], explainer))):
                return True
        return False

    def _may_adopt(self, difference: Difference) -> bool:
        breaks_a_law = difference.misreading and difference.misreading.rule[0] in "89"
        return not breaks_a_law and difference not in self.withdrawn

    def _is_new(self, *search: object) -> bool:
        is_new = (self.played, *search) not in self._tried
        self._tried.add((self.played, *search))
        return is_new

    def _several(self, group: Group, explainer: Explainer) -> Iterator[list[RuleSet]]:
        """Proposing options is slow, so it is not done for replies that one decision mends."""
        yield explainer.by_several(self.played, group.smallest)
        if self._propose and not all(map(exact_decisions, group.kept)):
            rules = self._propose(self.played, group.kept)
            is_open = self.withdrawn.isdisjoint(differences_of(self.asked, rules))
            if is_open and explains(rules, group.smallest) and explainer.fits(rules):
                yield [rules]

    def _adopt(self, found: list[RuleSet], last_reply: Deviation | None = None) -> bool:
        """Of these, the one that explains the most, and then the simplest. An option is simpler.

        When no more replies can come, less will do, if it is about the rules in `last_reply`.
        """
        groups, standing = self.evidence.groups.values(), self._adopted.standing
        gains = {each: _gain(each, groups) for each in found if each not in self._tried}
        most = max(gains.values(), default=0)
        equals = [each for each, gain in gains.items() if gain == most]
        if not equals:
            return False
        best, *others = sorted(equals, key=self._complexity)
        new = self._new_in(best)
        if most < _ENOUGH_TO_ADOPT and not (last_reply and _are_about(new, last_reply)):
            return False
        rivals = list(chain(*map(self._new_in, others)))[:_RIVALS_KEPT]
        replaced = standing.keys() - {*differences_of(self.asked, best)}
        replies = most + sum(standing[each].replies for each in replaced)
        share = min(1, replies / max(1, self.evidence.checks[_AT_EACH_DEAL]))
        standing |= {each: Standing(replies, share, list(rivals)) for each in new}
        self._go_over_to(best)
        return True

    def _complexity(self, rules: RuleSet) -> tuple[int, int]:
        return len(differences_of(self.asked, rules)), len(misreadings_in(rules))

    def _new_in(self, rules: RuleSet) -> list[Difference]:
        return [e for e in differences_of(self.asked, rules) if e not in self._adopted.standing]

    def _withdraw(self, *, last: bool) -> bool:
        """Only at the end is it clear which faults stay unexplained."""
        unexplained = blame(self.played, self.evidence) if last and self._adopted.standing else []
        if wrong := disproved(self._adopted, self.evidence, unexplained):
            self.withdrawn.update(wrong)
            self._go_over_to(self._adopted.without(*wrong))
        return bool(wrong)

    def _go_over_to(self, rules: RuleSet) -> None:
        """Judge the games that went wrong again."""
        kept, exhibits = {}, self._adopted.exhibits
        for key, group in self.evidence.groups.items():
            if _is_beyond_the_rules(group.smallest):
                kept[key] = group
            else:
                for deviation in group.kept:
                    exhibits.add(deviation)
        self._tried.add(rules)
        self._adopted.go_over_to(rules)
        # In mid-round, a passage may hold what the referee wrongly believed of the engine.
        agreed = {
            rule: [each for each in passages if Passage.unpacked(each).begins_afresh]
            for rule, passages in self.evidence.agreed.items()
        }
        again = Evidence()
        self.evidence = attrs.evolve(self.evidence, groups=kept, agreed=agreed)
        for deviation in exhibits.wrong(self.played, again):
            self.evidence.add(deviation)
        agreed |= {f"{rule}, once wrong": passages for rule, passages in again.agreed.items()}

    def _finding(self, fault: list[Difference]) -> Finding:
        adopted = self._adopted
        others, shown = adopted.without(*fault), adopted.shown(*fault)
        standing = adopted.standing[fault[0]]
        count = max(round(standing.replies), len(shown))
        shared = {place_of(e) for d in adopted.standing if d not in fault for e in adopted.shown(d)}
        shown = [each for each in shown if place_of(each) not in shared] or shown
        finding = Finding(fault[0].rule(others), others, shown, count, self.evidence.checks)
        rivals = [(each,) for each in standing.rivals if len(fault) == 1]
        alike = (e for e in rivals if all(explains(applied(e, others), d) for d in shown))
        finding.explanations = [tuple(fault), *alike]
        finding.foretold = ROUNDS_TO_PROVE * {*fault}.isdisjoint(self._untested())
        return finding

    def _with_near_miss(self, finding: Finding) -> Finding:
        """A misreading that was withdrawn is no explanation, but it may still point to the rule."""
        for each in sorted(filter(lambda e: e.misreading, self.withdrawn), key=str):
            rules, own = each.applied_to(self.played), finding.examined
            if 2 * sum(explains(rules, deviation) for deviation in own) > len(own):
                finding.nearly = each.rule(self.played)
                finding.rule = blamed_again(finding)
        return finding


def _are_about(differences: Iterable[Difference], deviation: Deviation) -> bool:
    suspects = every_rule(deviation)
    return all(each.misreading is None or each.misreading.rule in suspects for each in differences)


def _are_enough(groups: Iterable[Group]) -> bool:
    return sum(each.count for each in groups) >= _ENOUGH_TO_ADOPT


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
