"""Plays the same game on two engines, and finds the reply at which they part."""

from contextlib import suppress
from functools import partial
from random import Random
from typing import NamedTuple, NoReturn

from msgspec.structs import replace

from poch_conformance.diff.forced_moves import level, same_state, shown
from poch_conformance.identify.follower import coming_round
from poch_conformance.identify.subject import Subject
from poch_conformance.identify.symbolic_table import SymbolicTable
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.protocol.states import same_hands
from poch_conformance.protocol.valid_deals import deal_faults
from poch_ref import RuleSet

_OWN_SHUFFLES = 0.2  # how often the second engine shuffles too, to show how it deals
_NO_STATE = State("deal", (), {})
_ODD_DEALING = ("dealer", "seats", "pack", "deal")


class Side(NamedTuple):
    """`rules` is None for an engine."""

    name: str
    subject: Subject
    rules: RuleSet | None = None


class SideOutcome(NamedTuple):
    """One side's reply, its state after any forced moves, and its whole game."""

    reply: msg.Reply
    state: State | None
    game: tuple[Exchange, ...]


class Divergence(NamedTuple):
    """`story` is the game that both played, with the request at which they part."""

    aspect: str
    story: tuple[Exchange, ...]
    outcomes: tuple[SideOutcome, SideOutcome]
    before: State = _NO_STATE  # as the last round began

    @property
    def size(self) -> tuple[int, int, int]:
        """Rounds, requests that were granted, seats."""
        first = self.story[0].request
        rounds = sum(isinstance(each.reply, msg.Dealt) for each in self.story)
        granted = sum(isinstance(each.reply, State | msg.Dealt) for each in self.story[:-1])
        return rounds, granted, first.players if isinstance(first, msg.NewRequest) else 0


class GameEnded(Exception):
    """The two engines are no longer in the same game."""


class Lockstep:
    """The side with fewer abilities leads, and the other is given its dealer, chips and cards."""

    def __init__(self, sides: tuple[Side, Side], random: Random) -> None:
        self.sides, self._random = sides, random
        self.leader, self._second = (side.subject for side in sorted(sides, key=_pliancy))
        self.can = self.leader.can & self._second.can
        self.divergences: list[Divergence] = []
        self.deals = 0  # how many were the same on both sides
        self._story: list[Exchange] = []
        self._starts = [0, 0]
        self._new, self._before = msg.NewRequest(0), _NO_STATE

    def ask(self, request: msg.Request) -> msg.Reply:
        """The leader's reply. Raises GameEnded once the sides have parted or cannot be matched."""
        if isinstance(request, msg.NewRequest | msg.RankRequest):
            self._story, self._starts = [], [len(s.subject.exchanges) for s in self.sides]
        state = shown(self.leader) or _NO_STATE
        phase, self._before = state.phase, state if state.phase == "deal" else self._before
        ours = self.leader.ask(request)
        if isinstance(ours, msg.Unsupported) and isinstance(
            request, msg.NewRequest | msg.DealRequest
        ):
            return ours
        self._story.append(Exchange(request, ours))
        theirs = self._echo(request, ours)
        if isinstance(ours, msg.Broken) or isinstance(theirs, msg.Broken):
            self._end("crash" if type(ours) is not type(theirs) else None, ours, theirs)
        if isinstance(request, msg.NewRequest):
            self._compare_set_ups(request, ours, theirs)
        elif isinstance(request, msg.RankRequest):
            self._compare_ranks(request, ours, theirs)
        elif isinstance(ours, State | msg.Dealt) != isinstance(theirs, State | msg.Dealt):
            self._end(f"{phase} moves", ours, theirs)
        else:
            if isinstance(ours, msg.Dealt) and isinstance(theirs, msg.Dealt):
                self._compare_deals(ours, theirs)
            self._compare_states(phase, ours, theirs)
        return ours

    def _echo(self, request: msg.Request, ours: msg.Reply) -> msg.Reply:
        second = self._second
        if not isinstance(request, msg.DealRequest) or not isinstance(ours, msg.Dealt):
            return second.ask(replace(request))
        if len(self._story) == 2 and self._new.dealer is None and "dealer" in second.can:
            self._restart_second(replace(self._new, dealer=ours.dealer))
        own = request.hands is None and self._random.random() < _OWN_SHUFFLES
        if not own and _takes(second, ours):
            reply = second.ask(msg.DealRequest(ours.hands, ours.turned))
            if not isinstance(reply, msg.Unsupported):
                return reply
        return second.ask(msg.DealRequest())

    def _restart_second(self, new: msg.NewRequest) -> None:
        self._new, place = new, [side.subject for side in self.sides].index(self._second)
        self._starts[place] = len(self._second.exchanges)
        if not isinstance(self._second.ask(new), State):
            raise GameEnded

    def _compare_set_ups(self, request: msg.NewRequest, ours: msg.Reply, theirs: msg.Reply) -> None:
        self._new = request
        if not isinstance(ours, State) or not isinstance(theirs, State):
            self._end("table" if all(side.rules for side in self.sides) else None, ours, theirs)
        if same_state(ours, theirs):
            return
        # 1.8: a rule set other than the boxed game lets an engine start with any equal stacks.
        rules = [side.rules for side in self.sides if side.rules]
        free = len(rules) == 1 and rules[0].base != "boxed" and request.stacks is None
        if not (free and len(set(ours.stacks)) == 1 and ours.pools == theirs.pools):
            self._record("set-up", ours, theirs)
        if "stacks" not in self._second.can or request.stacks or ours.pools != theirs.pools:
            raise GameEnded
        self._restart_second(replace(request, stacks=ours.stacks))

    def _compare_ranks(self, request: msg.RankRequest, ours: msg.Reply, theirs: msg.Reply) -> None:
        if isinstance(ours, msg.Ranked) and isinstance(theirs, msg.Ranked):
            for pair, *orders in zip(request.pairs, ours.order, theirs.order, strict=True):
                if orders[0] != orders[1]:
                    alone = msg.RankRequest(request.trump, (pair,))
                    replies = [msg.Ranked((order,)) for order in orders]
                    first, second = (SideOutcome(r, None, (Exchange(alone, r),)) for r in replies)
                    self.divergences.append(
                        Divergence("rank", first.game, self._by_side(first, second))
                    )
                    return

    def _compare_deals(self, ours: msg.Dealt, theirs: msg.Dealt) -> None:
        new = self._story[0].request
        if ours.dealer != theirs.dealer:
            free = len(self._story) == 2 and isinstance(new, msg.NewRequest) and new.dealer is None
            self._end(None if free else "dealer", ours, theirs)
        if ours.turned != theirs.turned or not same_hands(ours.hands, theirs.hands):
            foreign = _is_foreign(self._second, ours) or _is_foreign(self.leader, theirs)
            self._end("cards" if foreign or _shape(ours) != _shape(theirs) else None, ours, theirs)
        self.deals += 1

    def _compare_states(self, phase: str, ours: msg.Reply, theirs: msg.Reply) -> None:
        if level(self.leader, self._second):
            return
        one, other = shown(self.leader), shown(self._second)
        if one is None or other is None:
            self._end("crash" if one or other else None, ours, theirs)
        paid_apart = one.stacks != other.stacks and one.pools == other.pools
        if paid_apart and one.turn is None and other.turn is None:
            aspect = f"{phase} chips"  # whether the game goes on only follows from that
        elif "over" in (one.phase, other.phase):
            aspect = "ending"
        elif same_state(replace(one, legal=None), other):
            aspect = f"{one.phase} moves"
        elif one.phase == other.phase and (one.stacks, one.pools) != (other.stacks, other.pools):
            aspect = f"{phase} chips"
        else:
            aspect = f"{phase} turn"
        self._end(aspect, ours, theirs)

    def _end(self, aspect: str | None, ours: msg.Reply, theirs: msg.Reply) -> NoReturn:
        if aspect:
            self._record(aspect, ours, theirs)
        raise GameEnded

    def _record(self, aspect: str, ours: msg.Reply, theirs: msg.Reply) -> None:
        replies = {self.leader: ours, self._second: theirs}
        first, second = (
            SideOutcome(replies[subject], shown(subject), tuple(subject.exchanges.since(start)))
            for (_, subject, _), start in zip(self.sides, self._starts, strict=True)
        )
        self.divergences.append(
            Divergence(aspect, tuple(self._story), (first, second), self._before)
        )

    def _by_side(self, ours: SideOutcome, theirs: SideOutcome) -> tuple[SideOutcome, SideOutcome]:
        return (ours, theirs) if self.sides[0].subject is self.leader else (theirs, ours)

    def offer(self, players: int) -> None:
        """Ask both rule sets for a table, to show that only one of them allows it."""
        self._starts = [len(side.subject.exchanges) for side in self.sides]
        new = msg.NewRequest(players)
        ours, theirs = self.leader.ask(new), self._second.ask(replace(new))
        self._story = [Exchange(new, ours)]
        with suppress(GameEnded):
            self._compare_set_ups(new, ours, theirs)


def _pliancy(side: Side) -> tuple[bool, int, bool]:
    return side.subject.can >= {"deal", "dealer"}, len(side.subject.can), side.rules is not None


def _shape(dealt: msg.Dealt) -> list[tuple[int, bool]]:
    return [(len(hand), dealt.turned in hand) for hand in dealt.hands]


def _deals_oddly(subject: Subject) -> bool:
    return any(parting in _ODD_DEALING for _, parting in subject.learner.partings)


def _takes(subject: Subject, dealt: msg.Dealt) -> bool:
    """Whether these cards may be supplied: its next dealer could have dealt them (9.11)."""
    opening, space = subject.learner.opening, subject.learner.space
    if (
        "deal" not in subject.can
        or not opening
        or (not opening.last and opening.new.dealer is None)
    ):
        return False
    if _deals_oddly(subject):  # no rule set can tell, so it is left to the engine
        return True
    this, table = coming_round(opening, space), SymbolicTable(len(dealt.hands))
    if this is None or this.dealer != dealt.dealer:
        return False
    faults = partial(deal_faults, opening.game(table, this), dealt.hands, dealt.turned)
    return not table.where(space, faults)


def _is_foreign(subject: Subject, dealt: msg.Dealt) -> bool:
    """Whether the deal has a card that is in no pack that this engine may play with."""
    table, cards = SymbolicTable(len(dealt.hands)), {dealt.turned}.union(*dealt.hands)
    known = table.where(subject.learner.space, lambda: cards.issubset(table.pack.cards))
    return not known and not _deals_oddly(subject)
