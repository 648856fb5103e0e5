"""What is known so far of how an engine differs from the rule set that it was asked for.

A difference is an option's value or a misreading. Once one explains some wrong replies, the
search goes on by the rules as the engine plays them, and so finds what lay behind it.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

import attrs

from poch_conformance.diagnosis.alternatives import (
    Reading,
    readings_near,
    readings_with_options,
    with_option,
)
from poch_conformance.diagnosis.blame import blame
from poch_conformance.diagnosis.finding import Finding, weight
from poch_conformance.diagnosis.try_readings import ReadingTrial, explained
from poch_conformance.identify import rule_set_space as spaces
from poch_conformance.identify.learner import Learner
from poch_conformance.identify.subject import nearest_to
from poch_conformance.misreadings.played_rules import (
    house_rules_in,
    misreadings_in,
    with_house_rules,
    with_misreadings,
)
from poch_conformance.misreadings.rewire import UNPLAYABLE
from poch_conformance.options.combinations import mended, table_sizes
from poch_conformance.protocol.messages import Dealt
from poch_conformance.protocol.rulesets import changed_options
from poch_conformance.protocol.valid_deals import deal_faults
from poch_conformance.referee.evidence import Deviation, Evidence, Group, Passage
from poch_conformance.referee.mismatch import OWN_LAW, PROTOCOL
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.setups import reseated
from poch_ref import RuleSet
from poch_ref.options import OPTIONS

_ENOUGH_TO_ADOPT = 3  # wrong replies, while the search can still bring more
_RIVALS_WATCHED = 6  # for each difference
_GROUPS_IDENTIFIED = 3
_EXCHANGES_IDENTIFIED = 80
_PARTINGS_BORNE = 3  # replies that no rule set gives, before options are given up as the cause
_EXPLAINED = "explained"  # the key in `Evidence.agreed` of the passages that once were wrong


@attrs.define(eq=False)
class Adopted:
    """`rivals` would explain it too, and no reply has ruled them out yet."""

    reading: Reading
    rivals: list[Reading] = attrs.Factory(list)
    count: int = 0
    is_tried: bool = False  # the search has gone on under it, and watched its rivals
    has_foretold: bool = False  # since then, a reply was right that would be wrong without it


class Differences:
    """`evidence` is all that the search saw, as judged by `played`."""

    def __init__(self, asked: RuleSet) -> None:
        self.asked, self.evidence = asked, Evidence()
        self._adopted: list[Adopted] = []
        self._exhibits: dict[object, Deviation] = {}  # the last wrong reply of each game kept
        self._tried: set[object] = {asked}
        self._withdrawn: set[tuple[str, object]] = set()  # by name, and by an option's value

    @property
    def played(self) -> RuleSet:
        return self._with(self._adopted)

    def rivals(self) -> dict[RuleSet, tuple[Adopted, Reading]]:
        """Other rules that the engine may be playing, each with one difference exchanged."""
        return {
            rival.over(self._without(each)).played: (each, rival)
            for each in self._adopted
            for rival in each.rivals[:_RIVALS_WATCHED]
        }

    def without_each(self) -> list[RuleSet]:
        """A new reply that rules out one of these is one that its missing difference foretold."""
        return [self._without(each) for each in self._adopted if not each.has_foretold]

    def rule_out(self, refuted: Collection[object]) -> None:
        rivals = self.rivals()
        for rules, (difference, rival) in rivals.items():
            if rules in refuted:
                difference.rivals.remove(rival)
        for each in self._adopted:
            each.is_tried = True
            each.has_foretold |= self._without(each) in refuted

    def learn(self, *, last: bool) -> bool:
        """Adopt what explains the wrong replies so far. True if `played` has changed."""
        before, least = self.played, 1 if last else _ENOUGH_TO_ADOPT
        proposed = set[RuleSet]()  # a part that no wrong reply needs yet may be needed later
        while True:
            adopted = self._exchanged() or self._added(least) or self._several()
            rules = self._with(adopted)
            if adopted and self._stands(adopted) and rules not in self._tried | proposed:
                proposed.add(rules)
            elif disproved := self._disproved(last=last):
                self._withdrawn.add((disproved.reading.name, disproved.reading.option))
                adopted = [each for each in self._adopted if each is not disproved]
            else:
                return self.played != before
            self._adopt(adopted)
            self._tried.add(self.played)

    def findings(self) -> tuple[list[tuple[RuleSet, Finding]], list[Finding]]:
        """Each difference, judged by the rules with all the others; and what none explains."""
        named = []
        for fault in self._faults():
            if finding := self._finding(*fault):
                finding.partly = any(map(self._contradicting, fault))
                finding.were_split = all(each.is_tried for each in fault)
                is_in_every_game = finding.groups[0].mismatch.kind in ("setup", "deal")
                finding.foretold = all(each.has_foretold for each in fault) or (
                    finding.were_split and is_in_every_game  # rivals are watched only in play
                )
                named.append((self._without(*fault), finding))
        return named, blame(self.played, self._rest(*map(self._contradicting, self._adopted)))

    def _faults(self) -> list[list[Adopted]]:
        """Differences in one rule are one fault if they show in the very same replies."""
        faults: dict[object, list[Adopted]] = {}
        for each in self._adopted:
            earlier = (key for key, fault in faults.items() if self._is_part_of(each, fault[0]))
            faults.setdefault(next(earlier, each), []).append(each)
        return list(faults.values())

    def _is_part_of(self, one: Adopted, other: Adopted) -> bool:
        """Whether one of the two, at least, never shows without the other."""
        if one.reading.rule != other.reading.rule:
            return False
        ours, theirs = ({*map(_place, self._wrong(self._without(e)))} for e in (one, other))
        return ours <= theirs or theirs <= ours

    def _disproved(self, *, last: bool) -> Adopted | None:
        """A difference that a reply contradicts or, in the end, that leaves its rule broken."""
        broken = {each.rule for each in blame(self.played, self.evidence)} if last else set()
        for each in reversed(self._adopted):
            others = self._with(other for other in self._adopted if other is not each)
            is_disproved = self._contradicting(each) or each.reading.rule in broken
            if is_disproved and self._is_playable(others):
                return each
        return None

    def _with(self, differences: Iterable[Adopted]) -> RuleSet:
        rules = self.asked
        for each in differences:
            rules = each.reading.over(rules).played
        return rules

    def _without(self, *differences: Adopted) -> RuleSet:
        rules = self._with(each for each in self._adopted if each not in differences)
        if table_sizes(rules):
            return rules
        changes = changed_options(self.asked) | changed_options(rules)  # some needed this one
        declared = with_house_rules(mended(rules.base, changes), house_rules_in(rules))
        return with_misreadings(declared, misreadings_in(rules))

    def _groups(self) -> list[Group]:
        return sorted(self.evidence.groups.values(), key=lambda group: -group.count)

    def _contradicting(self, difference: Adopted) -> list[Group]:
        """Replies that are wrong only if the engine always plays this difference."""
        others = Reading("", self._without(difference))
        return [group for group in self._groups() if explained(others, group)]

    def _rest(self, *left_out: Sequence[Group]) -> Evidence:
        groups = self.evidence.groups.items()
        kept = {key: group for key, group in groups if all(group not in each for each in left_out)}
        return attrs.evolve(self.evidence, groups=kept)

    def _exchanged(self) -> list[Adopted]:
        """One difference may have been taken for another that is much like it."""
        for each in self._adopted:
            others, name = self._without(each), each.reading.name
            readings = [rival.over(others) for rival in each.rivals]
            if each.reading.option:
                readings += [other for other in readings_near(others) if other.name == name]
            trial = ReadingTrial(others, self.evidence, readings)
            for group in self._groups()[:_GROUPS_IDENTIFIED] + self._contradicting(each):
                finding = trial.explain(group, self._groups())
                if finding and (better := _difference(finding, each.count)):
                    return [better if other is each else other for other in self._adopted]
        return []

    def _added(self, least: int) -> list[Adopted]:
        """A reply that contradicts one difference may also be due to a further one."""
        adopted = list(self._adopted)
        for finding in blame(self.played, self.evidence):
            if weight(finding.groups) >= least and (new := _difference(finding)):
                others = [each for each in adopted if each.reading.name != new.reading.name]
                if self._is_playable(self._with([*others, new])) and self._stands([new]):
                    adopted = [*others, new]
        return adopted if adopted != self._adopted else []

    def _stands(self, adopted: Iterable[Adopted]) -> bool:
        return self._withdrawn.isdisjoint((e.reading.name, e.reading.option) for e in adopted)

    def _several(self) -> list[Adopted]:
        """Where several differences show in one reply, no single change explains it."""
        for group in self._groups()[:_GROUPS_IDENTIFIED]:
            tried = (self.played, id(group.examples[-1]))
            if (
                group.smallest.passage
                and group.mismatch.kind != "law"  # which no rule set breaks
                and group.count >= _ENOUGH_TO_ADOPT
                and tried not in self._tried
            ):
                self._tried.add(tried)
                for way in (self._identified, self._with_options, self._paired):
                    if adopted := way(group):
                        return adopted
        return []

    def _paired(self, group: Group) -> list[Adopted]:
        pair = ReadingTrial(self.played, self.evidence).explain_by_two(group)
        names = [each.name for each in pair]
        adopted = [each for each in self._adopted if each.reading.name not in names]
        adopted += [Adopted(each) for each in pair]
        lawful = pair and all(each.rule[0] not in "89" for each in pair)
        return adopted if lawful and self._is_playable(self._with(adopted)) else []

    def _with_options(self, group: Group) -> list[Adopted]:
        readings = [each for each in readings_with_options(self.played) if each.rule[0] not in "89"]
        finding = ReadingTrial(self.played, self.evidence, readings).explain(group, self._groups())
        if finding is None:
            return []
        reading = finding.readings[0]
        dropped = {*misreadings_in(self.played), reading.misreading} - {
            *misreadings_in(reading.rules)
        }
        kept = [e for e in self._changed_to(reading.rules) if e.reading.misreading not in dropped]
        adopted = [*kept, Adopted(reading)]
        return adopted if self._is_playable(self._with(adopted)) else []

    def _changed_to(self, options: RuleSet) -> list[Adopted]:
        played = self.played
        changes = [name for name in OPTIONS if getattr(options, name) != getattr(played, name)]
        return [each for each in self._adopted if each.reading.name not in changes] + [
            Adopted(with_option(self.asked, name, getattr(options, name)))
            for name in changes
            if getattr(options, name) != getattr(self.asked, name)
        ]

    def _identified(self, group: Group) -> list[Adopted]:
        played = self.played
        adopted = self._changed_to(_fitting_options(played, [group.smallest, *group.examples]))
        whole = Reading("", self._with(adopted))
        stands = (
            whole.rules != played and explained(whole, group) and self._is_playable(whole.rules)
        )
        return (
            adopted if stands and not ReadingTrial(played, self.evidence).is_refuted(whole) else []
        )

    def _is_playable(self, rules: RuleSet) -> bool:
        valid = Reading("", rules).is_valid
        return valid and not {*table_sizes(rules)}.isdisjoint(table_sizes(self.asked))

    def _adopt(self, adopted: list[Adopted]) -> None:
        """Judge the games that went wrong again, and drop each difference that none needs."""
        kept = {}
        for key, group in self.evidence.groups.items():
            if group.mismatch.kind in (PROTOCOL, OWN_LAW):
                kept[key] = group
                continue
            for wrong in (*group.examples, group.smallest):
                known = self._exhibits.setdefault(_place(wrong)[0], wrong)
                self._exhibits[_place(wrong)[0]] = max(known, wrong, key=lambda d: len(d.game))
        self._adopted = adopted
        for each in reversed(adopted):
            others = self._with(other for other in self._adopted if other is not each)
            if self._is_playable(others) and not self._shown(each).groups:
                self._adopted = [other for other in self._adopted if other is not each]
        again = Evidence(groups=kept)
        right: list[bytes] = []
        for deviation in self._wrong(self.played, right):
            again.add(deviation)
        agreed = {
            rule: [each for each in passages if _begins_afresh(Passage.unpacked(each))]
            for rule, passages in (self.evidence.agreed | {_EXPLAINED: right}).items()
        }
        self.evidence = attrs.evolve(self.evidence, groups=again.groups, agreed=agreed)

    def _wrong(self, rules: RuleSet, right: list[bytes] | None = None) -> Iterator[Deviation]:
        """The exhibits' wrong replies by these rules. `right` collects the passages that agree."""
        evidence = Evidence()
        if right is not None:
            evidence.watch = lambda passage: right.append(passage.packed())
        for exhibit in self._exhibits.values():
            referee = Referee(rules, evidence=evidence)
            with suppress(*UNPLAYABLE):
                for exchange in exhibit.game:
                    referee.judge(exchange)
                    yield from (attrs.evolve(d, earlier=exhibit.earlier) for d in referee.found)
                referee.finish()

    def _shown(self, *differences: Adopted) -> Evidence:
        """In each exhibit, the first reply that only these differences make right."""
        wrong_anyway = {_place(each) for each in self._wrong(self.played)}
        shown, games = Evidence(agreed=self.evidence.agreed), set()
        for each in self._wrong(self._without(*differences)):
            if _place(each) not in wrong_anyway and (game := _place(each)[0]) not in games:
                games.add(game)
                shown.add(each)
        return shown

    def _finding(self, difference: Adopted, *more: Adopted) -> Finding | None:
        others, shown = self._without(difference, *more), self._shown(difference, *more)
        if not (groups := sorted(shown.groups.values(), key=lambda group: -group.count)):
            return None
        if more:
            rule, parts = difference.reading.rule, (each.reading for each in (difference, *more))
            return Finding(rule, groups, [Reading(rule, self.played, parts=tuple(parts))])
        own, *rivals = (each.over(others) for each in (difference.reading, *difference.rivals))
        found = ReadingTrial(others, shown, [own, *rivals]).explain(groups[0], groups)
        if found is None or own not in found.readings:
            found = Finding(own.rule, groups, [own])
        found.groups[0].count += max(0, difference.count - weight(found.groups))
        return found


def _fitting_options(played: RuleSet, wrong: Sequence[Deviation]) -> RuleSet:
    """The nearest rule set that gives the shorter of these games, as far as any does."""
    learner = Learner(
        spaces.valid_rule_sets() & spaces.having({"base": played.base}), examines=False
    )
    usable = (each for each in dict.fromkeys(wrong) if not _names_wrong_dealer(each))
    games = sorted((each.game for each in usable), key=len)
    for exchange in islice(chain(*games), _EXCHANGES_IDENTIFIED):
        learner.take(exchange)
        if learner.partings.total() > _PARTINGS_BORNE:
            return played
    return nearest_to(with_misreadings(played, ()), learner.space)


def _names_wrong_dealer(wrong: Deviation) -> bool:
    """Whether the cards are as another seat would deal them. Trying options on that takes ages."""
    dealt = next((s.exchange.reply for s in wrong.steps if type(s.exchange.reply) is Dealt), None)
    if (game := wrong.start) is None or dealt is None:
        return False
    tables = {seat: reseated(game, seat, game.round.seats) for seat in game.round.seats}
    fit = [seat for seat, at in tables.items() if not deal_faults(at, dealt.hands, dealt.turned)]
    return bool(fit) and dealt.dealer not in fit


def _begins_afresh(passage: Passage) -> bool:
    """In mid-round, a point may hold what the referee wrongly believed of the engine."""
    return all(game.phase == "deal" for game in passage.points)


def _place(deviation: Deviation) -> tuple[object, int, bool]:
    """Which game, which reply of it, and whether in its cards, which are judged apart."""
    first, in_cards = deviation.game[0], deviation.mismatch.kind == "deal"
    return id(first) if deviation.start else repr(first), len(deviation.game), in_cards


def _difference(finding: Finding, count: int = 0) -> Adopted | None:
    """An option is preferred to a misreading that plays alike. A broken law is never adopted."""
    readings = sorted(finding.readings, key=lambda each: each.option is None)
    readings = [each for each in readings if each.is_valid and each.rule[0] not in "89"]
    if not readings or finding.partly or finding.rule[0] in "89":
        return None
    rivals = [*readings[1:], *finding.runners_up]
    return Adopted(readings[0], rivals, count + weight(finding.groups))
