"""Searches for the fewest differences that make a wrong reply right, and no right one wrong."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice

from poch_conformance.diagnosis.differences import (
    Difference,
    differences_near,
    explains,
    go_together,
    numbers_in,
)
from poch_conformance.diagnosis.watcher import MisreadingWatcher
from poch_conformance.misreadings.played_rules import make_table, misreadings_in, own_readings_in
from poch_conformance.misreadings.rewire import UNPLAYABLE, Logic
from poch_conformance.options.combinations import table_sizes
from poch_conformance.protocol.valid_deals import RULES_OF_THE_CARDS
from poch_conformance.referee.evidence import Deviation, Evidence
from poch_conformance.referee.passages import DealPassage, Passage
from poch_ref import RuleSet

Test = Deviation | Passage  # replies that the engine's real rules must give

_MOST_MENDINGS = 3  # further differences, each for a right reply that the others would contradict
_FIRSTS_TRIED = 12  # of a pair that shows in one reply
_BY_CHANCE = 1e-6


class Explainer:
    """`asked` is the rule set that the engine should play, and `evidence` what it did."""

    def __init__(
        self,
        asked: RuleSet,
        evidence: Evidence,
        is_allowed: Callable[[Difference], bool] = lambda _: True,
    ) -> None:
        self._asked, self._evidence, self._is_allowed = asked, evidence, is_allowed
        self._unpacked = cache(Passage.unpacked)
        self._contradictions: dict[RuleSet, Passage | None] = {}
        self._latest: list[Passage] = []  # that have contradicted something, so are tried first

    def by_one(self, rules: RuleSet, target: Deviation) -> list[RuleSet]:
        """The rule sets, one difference away, that explain the reply and fit the evidence."""
        return [each for each in self._mending(rules, [target]) if self.fits(each)]

    def by_several(self, rules: RuleSet, target: Deviation) -> list[RuleSet]:
        """The same, where one difference is not enough. The search ends with the first find."""
        if (passage := target.passage) is None:
            return []
        last_step, made = passage.last_step(), misreadings_in(rules)
        starts = chain(
            self._mending(rules, [target]),
            (e for e in self._mending(rules, [last_step]) if misreadings_in(e) == made),
            self._pairs(rules, target, passage),
        )
        mended = (
            found
            for each in islice(starts, _FIRSTS_TRIED)
            for found in self._mended(each, target, [last_step], _MOST_MENDINGS)
        )
        return list(islice(mended, 1))

    def fits(self, rules: RuleSet) -> bool:
        """Whether these rules can be played, and give all the right replies that were kept."""
        return self._is_possible(rules) and not self._contradiction(rules)

    def _is_possible(self, rules: RuleSet) -> bool:
        return can_replace(self._asked, rules) and self.deals_alike(rules)

    def deals_alike(self, rules: RuleSet) -> bool:
        """No one deal rules out another pack. But each of its ranks must come at every table."""
        for players, dealt in self._evidence.dealt.items():
            try:
                pack, usual = (make_table(each, players).pack for each in (rules, self._asked))
            except UNPLAYABLE:
                continue
            seen = len({card[0] for card in dealt} & {*pack.ranks}) / len(pack.ranks)
            if {*pack.cards} != {*usual.cards} and seen ** dealt.total() < _BY_CHANCE:
                return False
        return True

    def _contradiction(self, rules: RuleSet) -> Passage | None:
        if rules not in self._contradictions:
            agreed = dict.fromkeys(chain(*self._evidence.agreed.values()))
            passages = chain(self._latest, map(self._unpacked, agreed))
            against = (e for e in passages if _bears_on(e, rules) and not e.fits(rules))
            found = self._contradictions[rules] = next(against, None)
            if found and not any(found is each for each in self._latest):
                self._latest.insert(0, found)
        return self._contradictions[rules]

    def _mended(
        self, rules: RuleSet, target: Deviation, tests: list[Test], most: int
    ) -> Iterator[RuleSet]:
        """A difference may be real although a reply contradicts it, if another hides it there."""
        if not self._is_possible(rules):
            return
        contradiction = self._contradiction(rules) or (None if explains(rules, target) else target)
        if contradiction is None:
            yield rules
        elif most:
            tests = [contradiction, *tests]
            for each in islice(self._mending(rules, tests), most):
                yield from self._mended(each, target, tests, most - 1)

    def _pairs(self, rules: RuleSet, target: Deviation, passage: Passage) -> Iterator[RuleSet]:
        """Where two differences show in one reply, each of them changes what is due there."""
        now = passage.reach_under(rules)
        reaches = {each: passage.reach_under(each) for each in self._near(rules, target)}
        firsts = [e for e, reach in reaches.items() if reach.steps >= now.steps and reach != now]
        others = [each.smallest for each in self._evidence.groups.values()][: 2 * _FIRSTS_TRIED]
        firsts.sort(key=lambda e: (-reaches[e].steps, -sum(map(partial(explains, e), others))))
        for first in islice((e for e in firsts if not reaches[e].is_whole), _FIRSTS_TRIED):
            yield from self._mending(first, [target])

    def _mending(self, rules: RuleSet, tests: Sequence[Test]) -> Iterator[RuleSet]:
        """The rule sets, one difference away, that pass the tests. The first is one they fail."""
        for each in self._near(rules, tests[0]):
            if all(_passes(each, test) for test in tests):
                yield each

    def _near(self, rules: RuleSet, test: Test) -> list[RuleSet]:
        """One difference away, less the misreadings that would do nothing in these replies."""
        numbers = numbers_in(test) if isinstance(test, Deviation) else ()
        near = [each for each in differences_near(rules, numbers) if self._is_allowed(each)]
        watcher = MisreadingWatcher(rules, near)
        _passes(rules, test, watcher.logic)
        suspects = watcher.suspects()
        if isinstance(test.passage if isinstance(test, Deviation) else test, DealPassage):
            suspects += (e for e in near if e.rule(rules) in (*RULES_OF_THE_CARDS, "7.10"))
        return [each.applied_to(rules) for each in dict.fromkeys(suspects)]


def can_replace(asked: RuleSet, rules: RuleSet) -> bool:
    """Whether these rules can be played at some table of those that were asked for."""
    return go_together(rules) and not {*table_sizes(rules)}.isdisjoint(table_sizes(asked))


def _bears_on(passage: Passage, rules: RuleSet) -> bool:
    """One that the referee took up in mid-round lacks its history, and assumes its play-out."""
    if not passage.begins_afresh and own_readings_in(rules) != own_readings_in(passage.rules):
        return False
    is_taken_up = any(game.phase == "play" for game in passage.points)
    return not is_taken_up or passage.rules.play_out == rules.play_out


def _passes(rules: RuleSet, test: Test, logic: Logic | None = None) -> bool:
    return explains(rules, test, logic) if isinstance(test, Deviation) else test.fits(rules, logic)
