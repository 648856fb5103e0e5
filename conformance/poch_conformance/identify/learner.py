"""Narrows down the rule sets that fit an engine, exchange by exchange."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

from poch_conformance.identify import rule_set_space as spaces
from poch_conformance.identify.follower import Follower, Opening
from poch_conformance.identify.packs import UnseenRanks
from poch_conformance.identify.rule_set_space import SETTINGS, Space, Spans
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import Exchange, State

_NO_GAME = Opening(msg.NewRequest(0), State("deal", (), {}))
_NEVER_DEALT = "so many shuffles have shown no card of some rank that chance cannot be the cause"
_ALWAYS_EXAMINED = 16  # of each kind of mismatch; after these, every so many
_THEN_EVERY = 32
_EFFORT_ON_CURES = 20_000  # runs of the reference; beyond these, no more than following takes
_LONGEST_GAME = 1000  # exchanges that are kept of one game, to show what narrowed a setting


class Narrowing(NamedTuple):
    """A setting's values before and after the last reply of `game`."""

    before: Spans
    after: Spans
    game: tuple[Exchange, ...]
    rounds_left_out: int  # of a very long game, after its `new`
    because: str | None = None  # if it was not that reply alone


class Unexplained(NamedTuple):
    """A reply that no rule set left explains, and the settings of which another value would."""

    kind: tuple[str, str]
    cures: tuple[str, ...]


class _Passage:
    """What is judged under one rule set: a `new`, a round or a comparison of two hands."""

    def __init__(self, opening: Opening, space: Space, number: int) -> None:
        self.start, self.number = space, number
        self.follower = Follower(opening, space)
        self.replies: list[tuple[Exchange, frozenset[str]]] = []  # each with its partings


class Learner:
    """`space` holds what fits. A `loose` setting may take another value in every passage.

    If it `examines`, it looks for the settings that would explain a mismatch.
    """

    def __init__(
        self, start: Space | None = None, loose: Iterable[str] = (), *, examines: bool = True
    ) -> None:
        self.start = self.space = spaces.valid_rule_sets() if start is None else start
        self.loose = tuple(loose)
        self.narrowed: dict[str, Narrowing] = {}  # the last time, per setting
        self.demands: dict[str, dict[int, Narrowing]] = {name: {} for name in self.loose}
        self.mismatches: list[Unexplained] = []  # those that were examined
        self.partings = Counter[tuple[str, str]]()
        self.rounds = self.effort = self._effort_on_cures = 0
        self.game: list[Exchange] = []
        self._passage: _Passage | None = None
        self._passages = self._rounds_left_out = 0
        self._first_demands: dict[tuple[str, Spans], Narrowing] = {}
        self._examines = examines
        self._unseen = UnseenRanks()

    @property
    def follower(self) -> Follower | None:
        """None outside a game."""
        return self._passage.follower if self._passage else None

    @property
    def opening(self) -> Opening | None:
        """What a deal would now start from."""
        now = self.follower
        return Opening(now.opening.new, now.seen, now.round) if now else None

    def take(self, exchange: Exchange) -> None:
        request, reply, line = exchange
        if isinstance(reply, msg.Broken):
            self._passage = None
            self.partings["any", "broken"] += 1
        elif isinstance(request, msg.RankRequest) and isinstance(reply, msg.Ranked):
            for pair, order in zip(request.pairs, reply.order, strict=True):
                alone = msg.RankRequest(request.trump, (pair,), id=request.id)
                self._follow(self._begin(_NO_GAME), [], Exchange(alone, msg.Ranked((order,)), line))
        elif isinstance(request, msg.NewRequest) and isinstance(reply, State):
            self._passage, self.game = self._begin(Opening(request, reply)), []
            self._rounds_left_out = 0
            self._follow(self._passage, self.game, exchange)
        elif isinstance(request, msg.DealRequest | msg.MoveRequest) and self._passage:
            if isinstance(reply, msg.Dealt) and (opening := self.opening):
                self._passage = self._begin(opening)
                self.rounds += 1
                if len(self.game) > _LONGEST_GAME:
                    self._rounds_left_out += sum(type(e.reply) is msg.Dealt for e in self.game)
                    self.game = self.game[:1]
            self._follow(self._passage, self.game, exchange)
            if (
                isinstance(request, msg.DealRequest)
                and isinstance(reply, msg.Dealt)
                and not request.hands
            ):
                self._count_ranks(reply)

    def _begin(self, opening: Opening) -> _Passage:
        self._passages += 1
        return _Passage(opening, self.space, self._passages)

    def _follow(self, passage: _Passage, game: list[Exchange], exchange: Exchange) -> None:
        follower = passage.follower
        phase, before = follower.seen.phase, follower.space
        game.append(exchange)
        follower.take(exchange)
        self.effort += follower.table.effort
        passage.replies.append((exchange, frozenset(follower.partings)))
        for parting in follower.partings:
            self.partings[phase, parting] += 1
            times = self.partings[phase, parting]
            is_due = times <= _ALWAYS_EXAMINED or times % _THEN_EVERY == 0
            if self._examines and is_due and self._effort_on_cures < _EFFORT_ON_CURES + self.effort:
                self.mismatches.append(
                    Unexplained((phase, parting), (*self._cures(passage, parting),))
                )
        if follower.space is not before:
            for name in self.loose:
                if (now := spaces.spans(follower.space, name)) != spaces.spans(before, name):
                    demand = Narrowing(
                        spaces.spans(before, name), now, (*game,), self._rounds_left_out
                    )
                    demand = self._first_demands.setdefault((name, now), demand)  # to save memory
                    self.demands[name][passage.number] = demand
            self._narrow(reduce(spaces.freed, self.loose, follower.space), game)

    def _narrow(self, fitting: Space, game: list[Exchange], because: str | None = None) -> None:
        before, self.space = self.space, self.space & fitting or self.space
        for name in SETTINGS if self.space is not before else ():
            if (now := spaces.spans(self.space, name)) != spaces.spans(before, name):
                self.narrowed[name] = Narrowing(
                    spaces.spans(before, name), now, (*game,), self._rounds_left_out, because
                )

    def _count_ranks(self, dealt: msg.Dealt) -> None:
        if "pack" not in self.loose and "pack" not in spaces.agreed(self.space):
            fitting = self.space - self._unseen.ruled_out(dealt, self.space)
            self._narrow(fitting, self.game, _NEVER_DEALT)

    def _cures(self, passage: _Passage, parting: str) -> Iterator[str]:
        """The settings of which another value explains this parting, and brings no new one."""
        for name in SETTINGS:
            if others := (spaces.freed(passage.start, name) & self.start) - passage.start:
                follower = Follower(passage.follower.opening, others)
                *earlier, (last, known) = passage.replies
                for exchange, allowed in [*earlier, (last, known - {parting})]:
                    judged = follower.follows
                    follower.take(exchange)
                    self._effort_on_cures += follower.table.effort
                    if not allowed.issuperset(follower.partings):
                        break
                else:
                    yield from [name] if judged else []
