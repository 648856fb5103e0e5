"""Follows one round of an engine under every rule set that is still possible."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import NamedTuple

import attrs
from msgspec.structs import replace

from poch_conformance.identify.rule_set_space import NOTHING, Space, union
from poch_conformance.identify.symbolic_logic import Point, SymbolicLogic, merged
from poch_conformance.identify.symbolic_table import Marks, SymbolicTable, no_marks, seating
from poch_conformance.misreadings.rewire import Logic
from poch_conformance.properties.laws import apply_laws
from poch_conformance.properties.moves import a_refusal_changes_nothing
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.protocol.states import same_hands, shows
from poch_conformance.protocol.valid_deals import deal_faults
from poch_conformance.referee.follow import Departure, Followed, follow, settle
from poch_conformance.referee.setups import with_chips
from poch_ref import Game, compare_hands
from poch_ref.ending import is_broke
from poch_ref.equipment import BOARDS, seat_order
from poch_ref.play_out import start_play_out
from poch_ref.setup import starting_stacks
from poch_ref.state import BeforeDeal, Round

_SWEEPSTAKE_POOLS = BOARDS["historic"].ante_pools


class Opening(NamedTuple):
    """All that a round owes to the game before it, as the engine showed it."""

    new: msg.NewRequest
    seen: State
    last: Round | None = None

    def round(self, dealer: int, seats: Iterable[int]) -> Round:
        playing = set(seats)
        order = tuple(seat for seat in seat_order(self.new.players, dealer) if seat in playing)
        return Round(self.last.number + 1 if self.last else 1, dealer, order)

    def game(self, table: SymbolicTable, this: Round) -> Game:
        hands = ((),) * self.new.players
        return Game(table.table, this, self.seen.stacks, self.seen.pools, hands, BeforeDeal())


class Follower:
    """`space` holds the rule sets that fit so far. `points` is empty while the thread is lost.

    A reply that none of them explains narrows nothing: it is named in `partings`, and the round
    is taken up again as soon as the engine's state says all about it.
    """

    def __init__(self, opening: Opening, space: Space) -> None:
        self.opening, self.seen = opening, opening.seen
        self.table = SymbolicTable(opening.new.players)
        self.space = space
        self.points: list[Point] = []
        self.partings: list[str] = []
        self.round: Round | None = None
        self._dealt: msg.Dealt | None = None
        self._unfollowed = NOTHING  # rule sets that lost the thread through the engine's fault

    @property
    def follows(self) -> bool:
        """Whether the next reply will be judged under every rule set that is left."""
        return self.round is None or (bool(self.points) and not self._unfollowed)

    def take(self, exchange: Exchange) -> None:
        request, reply, _ = exchange
        self.partings, before, self.table.effort = [], self.seen, 0
        if isinstance(request, msg.MoveRequest) and isinstance(reply, State):
            self.seen = reply
            if self.points:
                self._arrive(self.points, exchange, before)
        elif isinstance(request, msg.DealRequest) and isinstance(reply, msg.Dealt):
            self.seen = reply.state
            self._deal(request, reply)
        elif isinstance(request, msg.NewRequest):
            self._set_up(request)
        elif isinstance(request, msg.RankRequest) and isinstance(reply, msg.Ranked):
            compare = partial(compare_hands, self.table.rules, request.trump)
            self._require("rank", lambda: tuple(compare(*p) for p in request.pairs) == reply.order)
        elif isinstance(reply, msg.Refused) and _changed_by(request, before, reply):
            self.seen, self.points, self.partings = reply.state, [], ["changed"]
        elif isinstance(request, msg.MoveRequest):
            self._refuse(exchange)
        elif isinstance(request, msg.DealRequest) and before.phase == "deal":
            self.partings += ["refused"] * (request.hands is None or isinstance(reply, msg.Refused))
        if not self.points and self.seen.phase == "play" != before.phase:
            self._resume_play_out()

    def _require(self, parting: str, test: Callable[[], object], marks: Marks = no_marks) -> bool:
        fitting = self.table.where(self.space, test, marks)
        self.space = fitting or self.space
        self.partings += [] if fitting else [parting]
        return bool(fitting)

    def _set_up(self, request: msg.NewRequest) -> None:
        seen, table = self.seen, self.table
        self.partings += [] if self.space & seating(request.players) else ["table"]
        self.space = self.space & seating(request.players) or self.space
        pools = {pool: chips for pool, chips in (request.pools or {}).items() if chips}
        stacks = request.stacks or seen.stacks[:1] * request.players
        if (seen.phase, seen.stacks, seen.pools) != ("deal", stacks, pools):
            self.partings.append("set-up")
        elif request.stacks is None:
            self._require(
                "chips", partial(_may_start_with, table, stacks), lambda _: (0, stacks[0])
            )

    def _deal(self, request: msg.DealRequest, dealt: msg.Dealt) -> None:
        opening, table, last = self.opening, self.table, self.opening.last
        self.space = self.space & seating(table.players) or self.space
        this = opening.round(dealt.dealer, (seat for seat, hand in enumerate(dealt.hands) if hand))
        self.round, game = this, opening.game(table, this)
        due = next((s for s in last.seats if s in this.seats), None) if last else opening.new.dealer
        self.partings += ["dealer"] * (due not in (None, dealt.dealer))
        self.partings += ["accepted"] * (opening.seen.phase != "deal")
        if request.hands and not same_hands(request.hands, dealt.hands):
            self.partings.append("supplied")
        self._require("seats", lambda: set(_playing_seats(opening, game)) == set(this.seats))
        cards = [card for hand in dealt.hands for card in hand]
        known = self._require("pack", lambda: set(game.pack).issuperset([*cards, dealt.turned]))
        self._require("deal", lambda: not deal_faults(game, dealt.hands, dealt.turned))
        if known and len(set(cards)) == len(cards) and len(this.seats) > 1:
            self._dealt = dealt
            self._arrive([(game, self.space)], Exchange(request, dealt), opening.seen)

    def _follow(
        self, points: list[Point], exchange: Exchange, before: State, *, any_chips: bool = False
    ) -> list[tuple[Followed, Space]]:
        """How each rule set judges the reply; if `any_chips`, whatever chips it shows."""
        seen = self.seen

        def shown(game: Game) -> Game:
            return with_chips(game, seen) if any_chips else game

        def judge(logic: Logic, game: Game) -> Followed:
            return follow(logic, (game,), exchange, lambda each, _: shows(shown(each), seen))

        symbolic = SymbolicLogic(self.table, before, seen, lambda g: _may_lead_to(shown(g), seen))
        return symbolic.each(points, judge)

    def _refuse(self, exchange: Exchange) -> None:
        if kept := _points(self._follow(self.points, exchange, self.seen), None):
            self._keep(kept)
        elif self.points and not self._unfollowed:
            self.partings.append("refused")

    def _keep(self, points: list[Point]) -> None:
        self.points = points
        self.space = union(space for _, space in points) | self._unfollowed

    def _arrive(self, points: list[Point], exchange: Exchange, before: State) -> None:
        """Go on from the engine's state, if no more than its legal moves or chips are wrong."""
        judged = self._follow(points, exchange, before)
        if found := _points(judged, None):
            self._keep(found)
            return
        parting, found = "legal", _points(judged, "legal")
        if not found:
            judged = self._follow(points, exchange, before, any_chips=True)
            found = [(with_chips(g, self.seen), part) for g, part in _points(judged, None, "legal")]
            is_allowed = any(each.parting != "accepted" for each, _ in judged)
            parting = "chips" if found else "turn" if is_allowed else "accepted"
        self.partings += [] if self._unfollowed else [parting]
        self.points = found
        self._unfollowed = self.space - union(space for _, space in found)

    def _resume_play_out(self) -> None:
        if self._dealt is None or self.round is None:
            return
        seen, this = (
            self.seen,
            attrs.evolve(self.round, turned=self._dealt.turned, trump=self._dealt.turned[1]),
        )
        game = Game(
            self.table.table, this, seen.stacks, seen.pools, self._dealt.hands, BeforeDeal()
        )
        shown = replace(seen, legal=None, made=None)
        symbolic = SymbolicLogic(self.table, seen, shown, lambda each: _may_lead_to(each, seen))

        def led_by(leader: int, logic: Logic, game: Game) -> Followed:
            return settle(logic, game, symbolic.step(start_play_out, game, leader), shown)

        led = (symbolic.each([(game, self.space)], partial(led_by, s)) for s in this.seats)
        self.points, self._unfollowed = _points(chain(*led), None), NOTHING


def _points(judged: Iterable[tuple[Followed, Space]], *partings: Departure | None) -> list[Point]:
    """Where the game may be, under the rule sets that judge the reply in one of these ways."""
    return merged(
        (game, space) for each, space in judged if each.parting in partings for game in each.points
    )


def _may_start_with(table: SymbolicTable, stacks: tuple[int, ...]) -> bool:
    is_free = not table.rules.start_chips and table.rules.base != "boxed"  # 1.8
    return is_free or starting_stacks(table.table) == stacks


def _changed_by(request: msg.Request, before: State, refusal: msg.Refused) -> bool:
    return bool(apply_laws([a_refusal_changes_nothing], before, request, refusal)[1])


def _playing_seats(opening: Opening, game: Game) -> tuple[int, ...]:
    """The seats that take part in the round after `opening`; after a round, the dealer first."""
    if opening.last is None:
        return tuple(range(opening.new.players))
    if game.table.rules.broke != "sits-out":
        return opening.last.seats
    return tuple(seat for seat in opening.last.seats if not is_broke(game, seat))


def coming_round(opening: Opening, space: Space) -> Round | None:
    """The next round, if all these rule sets agree on who deals it and who takes part."""
    table = SymbolicTable(opening.new.players)
    game = opening.game(table, opening.round(0, ()))
    seats, *others = table.results(space, partial(_playing_seats, opening, game))
    dealer = seats[0] if opening.last and seats else opening.new.dealer
    return None if others or dealer is None or len(seats) < 2 else opening.round(dealer, seats)


def _may_lead_to(game: Game, seen: State) -> bool:
    """False where no forced moves can lead to this state, which spares trying them."""
    if game.turn is None or (seen.turn is not None and seen.phase < game.phase):  # ante, bet, play
        return False
    if seen.turn is None or game.phase == "ante":
        return True
    return all(game.pools.get(pool) == seen.pools.get(pool) for pool in _SWEEPSTAKE_POOLS)
