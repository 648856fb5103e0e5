"""DiffResult: the kinds of difference between two rule sets or engines, each with a game."""

from collections.abc import Callable, Iterator
from math import inf
from random import Random

import attrs

from poch_conformance.auditing import audit_exchanges
from poch_conformance.diff.lockstep import Divergence, Side
from poch_conformance.diff.search import DivergenceSearch
from poch_conformance.errors import InputError
from poch_conformance.identify.effects import Idle, effect, effects_in
from poch_conformance.identify.findings import conclude, study
from poch_conformance.identify.learner import Learner
from poch_conformance.identify.rule_set_space import (
    LIMITS,
    SETTINGS,
    freed,
    having,
    holds,
    just,
    spans,
)
from poch_conformance.identify.rule_set_space import valid_rule_sets as valid
from poch_conformance.identify.subject import TABLES, Subject, nearest
from poch_conformance.live.shared_game import share_a_game
from poch_conformance.misreadings.engine import ReferenceAdapter
from poch_conformance.misreadings.played_rules import house_rules_in
from poch_conformance.options.combinations import table_sizes
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.link import Link, LinkDown
from poch_conformance.protocol.messages import Exchange
from poch_conformance.protocol.rulesets import Value, settings_of
from poch_conformance.referee.result import Failure
from poch_conformance.report.words import listed
from poch_ref import RuleSet

REQUESTS = 30_000

_SHARE_FOR_STUDY = 0.4  # of an engine's requests, to learn which moves and deals it takes
_BETWEEN_RULE_SETS = 3000  # requests in which to compare two whole rule sets
_FOR_A_GLANCE = 150  # the same, where each difference gets a search of its own
_BEYOND_CHANCE = 5  # deviations of one engine, where the other has none
_FROM_THE_START = ("table", "set-up")


@attrs.frozen
class KindOfDifference:
    """`kind` is a setting, with the sides' `values`, or else what differs, such as `bet moves`.

    With a `context`, the game is played under that rule set, changed in this setting alone.
    """

    kind: str
    divergence: Divergence | None
    values: tuple[Value, Value] | None = None
    context: RuleSet | None = None
    deviation: tuple[int, Failure] | None = None  # of this side, where the other keeps the rules
    breach: tuple[int, str] | None = None  # a side that breaks a rule there, and the rule


@attrs.frozen(kw_only=True)
class DiffResult:
    names: tuple[str, str]
    differences: tuple[KindOfDifference, ...]
    deals: int  # that were played on both sides
    seed: int
    notes: tuple[str, ...] = ()
    partial: str | None = None

    @property
    def exit_status(self) -> int:
        return 1 if self.differences else 2 if self.partial else 0


def side_of(name: str, source: RuleSet | Link) -> Side:
    if not isinstance(source, RuleSet):
        return Side(name, Subject(source, inf))
    if house_rules_in(source):  # no set of options describes it, so it is studied like an engine
        return side_of(name, LocalLink(ReferenceAdapter([source])))
    subject = Subject(LocalLink(ReferenceAdapter([source])), inf, just(source))
    subject.sizes = table_sizes(source)
    return Side(name, subject, source)


def compare(
    first: Side,
    second: Side,
    seed: int,
    requests: int = REQUESTS,
    progress: Callable[[str], None] = lambda _: None,
) -> DiffResult:
    """Each engine gets at most `requests`. Raises InputError if nothing can be compared."""
    run, partial = _Run((first, second), seed, requests, progress), None
    try:
        run.compare()
    except KeyboardInterrupt:
        partial = "The run was interrupted."
    except LinkDown as error:
        partial = str(error)
    differences = run.differences()
    if partial and not differences and not run.search.lockstep.deals:
        raise InputError(f"Nothing could be compared. {partial}")
    return DiffResult(
        names=(first.name, second.name),
        differences=differences,
        deals=run.search.lockstep.deals,
        seed=seed,
        notes=tuple(run.notes),
        partial=partial,
    )


class _Run:
    def __init__(
        self, sides: tuple[Side, Side], seed: int, requests: int, progress: Callable[[str], None]
    ) -> None:
        self._sides, self._seed, self._requests, self._progress = sides, seed, requests, progress
        self._random = Random(seed)
        self._engines = [side for side in sides if side.rules is None]
        self.search = DivergenceSearch(sides, self._random, self._kind_of)
        self.notes: list[str] = []
        self._nearest: list[RuleSet] = []
        self._unequal: list[str] = []  # settings of which the sides share no value
        self._telling: list[str] = []  # those of them that have an effect on both sides
        self._indirect: list[KindOfDifference] = []

    def compare(self) -> None:
        links = [side.subject.link for side in self._engines]
        if len(links) == 2 and share_a_game(links[0], links[1], None):
            raise InputError("Nothing could be compared: both sides reach one and the same game.")
        for side in self._engines:
            self._study(side)
        self._nearest = [nearest(side.subject.likeliest) for side in self._sides]
        self._unequal = [name for name in SETTINGS if self._share_no_value(name)]
        self._telling = [name for name in self._unequal if self._play_unalike(name)]
        self.search = DivergenceSearch(self._sides, self._random, self._kind_of)
        self._compare_tables()
        self._progress("playing both")
        aims = [None, *self._unequal]
        if self._engines:
            self.search.run([*aims, *[None] * len(SETTINGS), *SETTINGS], self._requests)
        else:
            wanted = _FOR_A_GLANCE if self._telling else _BETWEEN_RULE_SETS
            self.search.run(aims, min(self._requests, wanted))
        for name in self._telling if self._rule_sets_can_speak() else ():
            if name not in self.search.shortest or not self._engines:
                self._progress(name)
                self._indirect += self._alone(name)
        if self._engines and not self.search.lockstep.deals:
            self._compare_apart()

    def _rule_sets_can_speak(self) -> bool:
        """Whether the sides' rule sets may stand in for them, where play showed nothing."""
        learners = [side.subject.learner for side in self._engines]
        faulty = sum(bool(learner.partings or learner.loose) for learner in learners)
        if not self.search.lockstep.deals:
            return faulty < 2  # one fault can pass for one value here, and for another there
        return not learners or (not faulty and bool(self.search.shortest))  # one may hide the next

    def differences(self) -> tuple[KindOfDifference, ...]:
        self.search.collect()
        found = {kind: self._difference(kind, each) for kind, each in self.search.shortest.items()}
        for each in self._indirect:
            direct = found.get(each.kind)
            exact = each.divergence and len(self._unequal) == 1
            if direct is None or (exact and _size(each) < _size(direct)):
                found[each.kind] = each
        order = (*_FROM_THE_START, *SETTINGS)
        return tuple(found[k] for k in sorted(found, key=lambda k: (*order, k).index(k)))

    def _difference(self, kind: str, divergence: Divergence | None) -> KindOfDifference:
        first, second = (getattr(rules, kind, None) for rules in self._nearest)
        if first is not None and second is not None:
            return KindOfDifference(kind, divergence, (first, second))
        games = [outcome.game for outcome in divergence.outcomes] if divergence else []
        audits = map(audit_exchanges, games, self._standards())
        broken = [
            (side, each.failures[0].rule) for side, each in enumerate(audits) if each.failures
        ]
        return KindOfDifference(kind, divergence, breach=broken[0] if len(broken) == 1 else None)

    def _standards(self) -> Iterator[RuleSet]:
        """Each side's rule set. Where no value of a setting fits a side, the other's holds."""
        for side, own, other in zip(self._sides, self._nearest, self._nearest[::-1], strict=False):
            borrowed = {name: getattr(other, name) for name in side.subject.learner.loose}
            space = having(settings_of(own) | borrowed) & valid()
            yield nearest(space) if space else own

    def _study(self, side: Side) -> None:
        side.subject.limit = self._requests * _SHARE_FOR_STUDY
        if stopped := study(side.subject, self._seed, self._progress):
            raise LinkDown(stopped)
        side.subject.limit = self._requests

    def _share_no_value(self, name: str) -> bool:
        learners = [side.subject.learner for side in self._sides]
        ours, theirs = (spans(learner.space, name) for learner in learners)
        shared = any(holds(ours, n) for n, _ in theirs) or any(holds(theirs, n) for n, _ in ours)
        return not shared

    def _play_unalike(self, name: str) -> bool:
        sizes = self.search.sizes()
        spaces = (side.subject.learner.space for side in self._sides)
        ours, theirs = (effects_in(space, name, sizes) for space in spaces)
        return not ours & theirs and not any(isinstance(each, Idle) for each in ours | theirs)

    def _compare_tables(self) -> None:
        first, second = (set(side.subject.safe_sizes()) for side in self._sides)
        if first == second:
            return
        if not self._engines:
            self.search.lockstep.offer(min(first ^ second))
        elif first & second:
            self.notes.append(f"Only tables of {listed(sorted(first & second))} were compared.")
        else:
            raise InputError("Nothing could be compared: there is no table that both sides seat.")

    def _kind_of(self, divergence: Divergence) -> str | None:
        """The one setting that explains the divergence, or else what differs."""
        if divergence.aspect == "set-up" and "start_chips" in self._unequal:
            return "start_chips"
        if divergence.aspect in _FROM_THE_START:
            return divergence.aspect
        ours, theirs = self._nearest
        game = divergence.outcomes[1].game
        if self._telling and not _fits(settings_of(ours), game):
            for name in self._unequal:
                if _fits({**settings_of(ours), name: getattr(theirs, name)}, game):
                    return name
        faulty = not all(
            side.rules or _fits(settings_of(rules), outcome.game)
            for side, rules, outcome in zip(
                self._sides, self._nearest, divergence.outcomes, strict=True
            )
        )
        return divergence.aspect if faulty or not self._telling else None  # else several settings

    def _alone(self, name: str) -> list[KindOfDifference]:
        """A game that shows this setting, with nothing else different."""
        ours, theirs = self._nearest
        for rules in (_isolated(name, ours, theirs), _isolated(name, theirs, ours)[::-1]):
            sizes = [size for size in TABLES if all(size in table_sizes(each) for each in rules)]
            if len({effect(name, each, sizes) for each in rules}) > 1 and sizes:
                first, second = (side_of("", each) for each in rules)
                search = DivergenceSearch((first, second), self._random, _any_kind)
                search.run([name], self._requests, one_kind=True)
                context = None if list(rules) == self._nearest and not self._engines else rules[0]
                found = self._difference(name, search.shortest.get("any"))
                return [attrs.evolve(found, context=context)]
        return []

    def _compare_apart(self) -> None:
        """With no deal in common, all that is left is to hold each side to its rule set."""
        self.notes.append(
            "The two sides could not be given the same cards, so each was identified by itself."
        )
        found = [
            None if side.rules else conclude(side.subject, side.subject.sizes, None)
            for side in self._sides
        ]
        unfit = [(place, each) for place, each in enumerate(found) if each and not each.fits]
        if len(unfit) == 1:
            place, each = unfit[0]
            often = (failure for failure in each.deviations if failure.count >= _BEYOND_CHANCE)
            self._indirect += [
                KindOfDifference(f"rule {f.rule}", None, deviation=(place, f)) for f in often
            ]
        if unfit and not self.differences():
            raise InputError(
                "Nothing could be compared: the two sides cannot be given the same cards, and no"
                " rule set describes them both. One needs the abilities `deal` and `dealer`, or"
                " both must shuffle alike for the same `seed`."
            )
        names = {n for f in found if f for n, v in f.options.items() if v.status == "undecided"}
        # No game shows that there is no limit, so an open limit is all that can be asked.
        if (unsettled := sorted(names - {*LIMITS})) and not self.differences():
            raise InputError(
                "Too little could be compared: the two sides cannot be given the same cards, and"
                f" they may differ in {listed(unsettled, 'or')}. Allow more --requests, or give"
                " one of them the abilities `deal` and `dealer`."
            )
        if names:
            self.notes.append(f"They may still differ in {listed(sorted(names), 'or')}.")


def _any_kind(divergence: Divergence) -> str | None:
    return None if divergence.aspect in _FROM_THE_START else "any"


def _size(difference: KindOfDifference) -> tuple[int, ...]:
    return difference.divergence.size if difference.divergence else ()


def _fits(settings: dict[str, Value], game: tuple[Exchange, ...]) -> bool:
    """Whether the play is by these settings; the starting chips are a difference of their own."""
    learner = Learner(having(settings), examines=False)
    for exchange in game:
        before = learner.partings.total()
        learner.take(exchange)
        if learner.partings.total() > before and (learner.rounds or not learner.game):
            return False
    return True


def _isolated(name: str, ours: RuleSet, theirs: RuleSet) -> tuple[RuleSet, RuleSet]:
    """Two rule sets that differ in this setting alone, and are as like `ours` as that allows."""
    values = [having({name: getattr(rules, name)}) for rules in (ours, theirs)]
    space = freed(valid() & values[0], name) & freed(valid() & values[1], name)
    for rules in (ours, theirs):
        for other, value in settings_of(rules).items():
            space = space if other == name else space & having({other: value}) or space
    first = nearest(space & values[0])
    return first, attrs.evolve(first, **{name: getattr(theirs, name)})
