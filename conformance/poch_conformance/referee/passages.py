"""Stretches of a game that can be judged again, under any rules."""

import pickle
import zlib
from collections.abc import Iterator
from typing import NamedTuple, Self

import attrs

from poch_conformance.errors import ReadingError
from poch_conformance.misreadings.catalogue.helpers import at_table
from poch_conformance.misreadings.played_rules import differences_between, logic_of, own_readings_in
from poch_conformance.misreadings.rewire import UNPLAYABLE, Logic
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.protocol.valid_deals import deal_faults
from poch_conformance.referee.follow import follow
from poch_conformance.referee.setups import wrong_set_up
from poch_ref import Game, RuleSet
from poch_ref.state import changed


class Reach(NamedTuple):
    """So many `steps` agree. Unless that is all, `due` tells what the rules made of the next."""

    steps: int
    is_whole: bool
    due: object = None


@attrs.frozen
class Passage:
    """Exchanges, from `points` at which the engine's state was known. Cards are taken as dealt."""

    rules: RuleSet
    points: tuple[Game, ...]
    exchanges: tuple[Exchange, ...]

    def fits(self, rules: RuleSet, logic: Logic | None = None) -> bool:
        """Whether an engine that plays these rules could have given these replies."""
        return self.reach_under(rules, logic).is_whole

    def reach_under(self, rules: RuleSet, logic: Logic | None = None) -> Reach:
        """`logic` may stand in for that of `rules`."""
        logic = logic or logic_of(rules)
        try:
            return self._under(rules, logic).reach(logic)
        except UNPLAYABLE:
            return Reach(-1, False)
        except ReadingError:
            if self._is_what_readings_are_for(rules):
                raise
            return Reach(-1, False)

    @property
    def begins_afresh(self) -> bool:
        return all(game.phase == "deal" for game in self.points)

    def _is_what_readings_are_for(self, rules: RuleSet) -> bool:
        """A user's reading need not cope with half a round, or with the suite's own guesses."""
        own = {each.id for each in own_readings_in(rules)}
        return self.begins_afresh and own >= {*differences_between(self.rules, rules)}

    def _under(self, rules: RuleSet, logic: Logic) -> Self:
        table = logic.make_table(rules, self.points[0].table.players) if self.points else None
        points = tuple(changed(at_table(g, table), events=()) for g in self.points if table)
        return attrs.evolve(self, rules=rules, points=points)

    def reach(self, logic: Logic) -> Reach:
        points = self.points
        for place, exchange in enumerate(self.exchanges):
            points, due = self._step(logic, points, exchange)
            if due:
                return Reach(place, False, due)
        return Reach(len(self.exchanges), True)

    def remainders(self, logic: Logic) -> Iterator["Passage"]:
        """What is left before each step that the rules come to. The step is then followed."""
        points = self.points
        for place, exchange in enumerate(self.exchanges):
            yield Passage(self.rules, points, self.exchanges[place:])
            points, due = self._step(logic, points, exchange)
            if due:
                return

    def last_step(self) -> "Passage":
        """From the latest state that its own rules reach."""
        *_, last = self.remainders(logic_of(self.rules))
        return last

    def _step(
        self, logic: Logic, points: tuple[Game, ...], exchange: Exchange
    ) -> tuple[tuple[Game, ...], object]:
        """The points after the exchange and, if its reply is wrong, what was due."""
        request, reply, _ = exchange
        if type(request) is msg.MoveRequest or type(request) is msg.DealRequest:
            if type(reply) is msg.Dealt and not reply.hands:  # see `dealer_only`
                is_due = points[0].phase == "deal" and points[0].round.dealer == reply.dealer
                return points, None if is_due else points[0].round
            outcome = follow(logic, points, exchange)
            if outcome.parting is None:
                return outcome.points, None
            return (), (outcome.parting, outcome.moves, *map(outline, outcome.games))
        if isinstance(request, msg.RankRequest) and isinstance(reply, msg.Ranked):
            order = tuple(logic.compare_hands(self.rules, request.trump, *p) for p in request.pairs)
            return points, None if order == reply.order else order
        if isinstance(request, msg.NewRequest) and isinstance(reply, State) and not points:
            game = logic.set_up(self.rules, request)
            return points, outline(game) if any(wrong_set_up(game, request, reply)) else None
        return points, None

    def packed(self) -> bytes:
        """A fraction of the memory, for passages that are seldom looked at again."""
        return zlib.compress(pickle.dumps(self), 1)

    @staticmethod
    def unpacked(packed: bytes) -> "Passage":
        passage: Passage = pickle.loads(zlib.decompress(packed))
        return passage


@attrs.frozen
class DealPassage(Passage):
    """One deal, of which only the cards are judged."""

    def reach(self, logic: Logic) -> Reach:
        dealt = self.exchanges[0].reply
        assert isinstance(dealt, msg.Dealt)
        faults = deal_faults(self.points[0], dealt.hands, dealt.turned)
        return Reach(0, False, faults) if faults else Reach(1, True)


def dealer_only(exchange: Exchange, dealer: int) -> Exchange:
    """A deal of which only the dealer is to be judged again."""
    return Exchange(exchange.request, msg.Dealt(dealer, (), "", State("deal", (), {})))


def outline(game: Game) -> object:
    """What two games under different rules can be compared by."""
    return game.stacks, game.pools, game.stage, game.round
