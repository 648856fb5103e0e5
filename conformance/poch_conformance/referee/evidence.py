"""What a run has seen so far, in bounded memory: checks, deviations, and games that agreed."""

import pickle
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterable
from functools import partial

import attrs

from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.referee.mismatch import Mismatch
from poch_conformance.referee.result import Step
from poch_ref import Game, RuleSet

_EXAMPLES_PER_KIND, _EXAMPLES_PER_ROUND = 8, 3
_EVIDENCE_PER_RULE = 14
_CRASHES_TOLD_APART = 6  # more, and their texts must vary in some way that is not foreseen


@attrs.frozen
class Passage:
    """Exchanges that can be judged again, from a point at which the engine's state was known."""

    points: tuple[Game, ...]
    exchanges: tuple[Exchange, ...]

    def packed(self) -> bytes:
        """A fraction of the memory, for passages that are seldom looked at again."""
        return zlib.compress(pickle.dumps(self), 1)

    @staticmethod
    def unpacked(packed: bytes) -> "Passage":
        passage: Passage = pickle.loads(zlib.decompress(packed))
        return passage


@attrs.frozen(eq=False)
class Deviation:
    """A wrong reply, the last in `game`. `steps` and `start` are those of its round."""

    mismatch: Mismatch
    rules: RuleSet | None
    game: tuple[Exchange, ...]
    steps: tuple[Step, ...]
    start: Game | None = None
    passage: Passage | None = None
    expected: State | None = None
    opening: Game | None = None  # before the first deal, if `game` is whole
    earlier: tuple[Exchange, ...] = ()  # the games before, in case they left something behind
    step: int | None = None  # in a game record

    @property
    def suspects(self) -> tuple[str, ...]:
        return self.mismatch.suspects

    @property
    def message(self) -> str:
        return self.mismatch.message

    @property
    def line(self) -> int:
        return self.game[-1].line

    @property
    def round_key(self) -> int:
        """The same for the wrong replies of one round."""
        return id(self.steps[0].exchange if self.steps else self)


@attrs.define(eq=False)
class Group:
    """Deviations with the same suspects: how many, the first few, and the smallest."""

    examples: list[Deviation]
    smallest: Deviation
    count: int = 1
    governed_by: frozenset[str] = frozenset()

    @property
    def mismatch(self) -> Mismatch:
        return self.examples[0].mismatch

    def could_be(self, rule: str) -> bool:
        """Whether breaking this rule could be all that is behind these deviations."""
        return rule in self.mismatch.suspects or rule in self.mismatch.related

    def absorb(self, other: "Group") -> None:
        self.count += other.count
        self.governed_by |= other.governed_by
        for each in other.examples:
            alike = sum(kept.round_key == each.round_key for kept in self.examples)
            if len(self.examples) < _EXAMPLES_PER_KIND and alike < _EXAMPLES_PER_ROUND:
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
        mismatch = deviation.mismatch
        key: tuple[object, ...]
        key = (mismatch.kind, mismatch.suspects, mismatch.related, mismatch.crash)
        if mismatch.crash and key not in self.groups:
            crashes = [each for each, group in self.groups.items() if group.mismatch.crash]
            alike = [each for each in crashes if each[:3] == key[:3]]
            key = alike[-1] if len(alike) >= _CRASHES_TOLD_APART else key
        self._join(key, Group([deviation], deviation, 1, mismatch.governed_by))

    def agree(self, passage: Passage, met: Iterable[str]) -> None:
        if self.watch:
            self.watch(passage)
        self.keep(passage, met)

    def keep(self, passage: Passage, met: Iterable[str]) -> None:
        """Keep a passage that the engine played right: it can refute an explanation."""
        packed = b""
        for rule in dict.fromkeys(met) if self.keeps_passages else ():
            kept = self.agreed.setdefault(rule, [])
            if len(kept) < _EVIDENCE_PER_RULE:
                kept.append(packed := packed or passage.packed())

    def merge(self, other: "Evidence") -> None:
        self.checks.update(other.checks)
        self.games += other.games
        for key, group in other.groups.items():
            self._join(key, group)
        for rule, passages in other.agreed.items():
            self.agreed[rule] = [*self.agreed.get(rule, ()), *passages][:_EVIDENCE_PER_RULE]

    def _join(self, key: tuple[object, ...], group: Group) -> None:
        if key in self.groups:
            self.groups[key].absorb(group)
        else:
            self.groups[key] = group
