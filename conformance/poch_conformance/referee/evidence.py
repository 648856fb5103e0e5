"""What a run has seen so far, in bounded memory: checks, deviations, and games that agreed."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from functools import partial

import attrs

from poch_conformance.protocol.messages import Exchange
from poch_conformance.referee.at_work import rules_at_work
from poch_conformance.referee.partings import BrokenLaw, Crash, Parting, WrongMove, WrongState
from poch_conformance.referee.passages import Passage
from poch_conformance.referee.result import Step
from poch_ref import Game, RuleSet

_EXAMPLES_PER_GROUP, _EXAMPLES_PER_ROUND = 6, 2
_MOST_GROUPS = 150  # beyond these, only the most direct rule tells two groups apart
_PASSAGES_PER_RULE = 12
_CRASHES_TOLD_APART = 6  # more, and their texts must vary in some way that is not foreseen


@attrs.frozen(eq=False)
class Deviation:
    """A wrong reply, the last in `game`. `steps` and `start` are those of its round."""

    parting: Parting
    rules: RuleSet | None
    game: tuple[Exchange, ...]
    steps: tuple[Step, ...]
    start: Game | None = None
    passage: Passage | None = None
    follows_fault: bool = False  # an earlier wrong reply may be all that is behind it
    opening: Game | None = None  # before the first deal, if `game` is whole
    earlier: tuple[Exchange, ...] = ()  # the games before, in case they left something behind
    step: int | None = None  # in a game record
    governed_by: frozenset[str] = frozenset()  # for a law or a crash: all the rules of its step
    at_work: tuple[str, ...] = attrs.field(init=False)

    @at_work.default
    def _rules_at_work(self) -> tuple[str, ...]:
        return rules_at_work(self.parting, self.rules)

    @property
    def line(self) -> int:
        return self.game[-1].line

    @property
    def round_key(self) -> int:
        """The same for the wrong replies of one round."""
        return id(self.steps[0].exchange if self.steps else self)

    @property
    def kind(self) -> tuple[str, str]:
        return kind_of(self.parting)


def kind_of(parting: Parting) -> tuple[str, str]:
    """What is wrong, such as the chips, and in which phase the step began."""
    if isinstance(parting, WrongState):
        return parting.aspect, parting.games[0].phase
    if isinstance(parting, WrongMove):
        return parting.answer, parting.games[-1].phase
    return type(parting).__name__, ""


@attrs.define(eq=False)
class Group:
    """Deviations of one kind, with the same rules at work: the first few, and the smallest."""

    examples: list[Deviation]
    smallest: Deviation
    count: int = 1
    governed_by: frozenset[str] = frozenset()

    @property
    def kept(self) -> list[Deviation]:
        return list(dict.fromkeys((self.smallest, *self.examples)))

    def absorb(self, other: "Group") -> None:
        self.count += other.count
        self.governed_by |= other.governed_by
        for each in other.examples:
            alike = sum(kept.round_key == each.round_key for kept in self.examples)
            if len(self.examples) < _EXAMPLES_PER_GROUP and alike < _EXAMPLES_PER_ROUND:
                self.examples.append(each)
        self.smallest = min(self.smallest, other.smallest, key=size_of)


def size_of(deviation: Deviation) -> tuple[int, int]:
    """Seats, then requests."""
    seats = deviation.start.table.players if deviation.start else 0
    return seats, len(deviation.game)


@attrs.define
class Evidence:
    """The record for one rule set."""

    checks: Counter[str] = attrs.Factory(Counter)
    groups: dict[tuple[object, ...], Group] = attrs.Factory(dict)
    agreed: dict[str, list[bytes]] = attrs.Factory(dict)  # packed passages, by a rule met
    dealt: dict[int, Counter[str]] = attrs.Factory(dict)  # the engine's cards, by the table's size
    games: int = 0  # set-ups and comparisons that were judged
    watch: Callable[[Passage], None] | None = None  # sees each passage that agreed
    keeps_passages: bool = True  # only blame needs them
    backlog: deque[Callable[[], None]] | None = None  # if given, counting waits here for a lull

    def later(self, work: Callable[..., None], *arguments: object) -> None:
        if self.backlog is None:
            work(*arguments)
        else:
            self.backlog.append(partial(work, *arguments))

    def catch_up(self) -> None:
        while self.backlog:
            self.backlog.popleft()()

    def add(self, deviation: Deviation) -> None:
        group = Group([deviation], deviation, 1, deviation.governed_by)
        self._join(self._key(deviation), group)

    def _key(self, deviation: Deviation) -> tuple[object, ...]:
        parting = deviation.parting
        coarse = deviation.kind, deviation.at_work[0], deviation.follows_fault
        if isinstance(parting, Crash):
            alike = [key for key in self.groups if key[:3] == coarse]
            is_new = (*coarse, parting.cause) not in alike
            full = is_new and len(alike) >= _CRASHES_TOLD_APART
            return alike[-1] if full else (*coarse, parting.cause)
        if isinstance(parting, BrokenLaw) and parting.beneath:
            return *coarse, rules_at_work(parting.beneath, deviation.rules)[0]
        if isinstance(parting, BrokenLaw):
            return *coarse, parting.assertion
        key = *coarse, frozenset(deviation.at_work)
        return key if key in self.groups or len(self.groups) < _MOST_GROUPS else coarse

    def agree(self, passage: Passage, met: Iterable[str]) -> None:
        """Keep a passage that the engine played right: it can refute an explanation."""
        if self.watch:
            self.watch(passage)
        packed = b""
        for rule in dict.fromkeys(met) if self.keeps_passages else ():
            kept = self.agreed.setdefault(rule, [])
            if len(kept) < _PASSAGES_PER_RULE:
                kept.append(packed := packed or passage.packed())

    def merge(self, other: "Evidence") -> None:
        self.checks.update(other.checks)
        self.games += other.games
        for key, group in other.groups.items():
            self._join(key, group)
        for rule, passages in other.agreed.items():
            self.agreed[rule] = [*self.agreed.get(rule, ()), *passages][:_PASSAGES_PER_RULE]
        for players, cards in other.dealt.items():
            self.dealt.setdefault(players, Counter()).update(cards)

    def _join(self, key: tuple[object, ...], group: Group) -> None:
        if key in self.groups:
            self.groups[key].absorb(group)
        else:
            self.groups[key] = group
