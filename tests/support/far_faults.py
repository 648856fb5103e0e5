"""Faults that only a well-aimed search finds: odd amounts, own set-ups, endings and leftovers."""

import random
from functools import partial

import attrs
from msgspec.structs import replace

from poch_conformance.misreadings.engine import ReferenceAdapter
from poch_conformance.protocol.messages import Dealt, Refused, State
from poch_ref import RuleSet
from poch_ref.limits import means
from poch_ref.options import BASES
from support.faults import Faulty, Lenient

FAR_FAULTS = {}  # by the name of the class: a function that makes the engine


def far(base, **options):
    def register(engine):
        FAR_FAULTS[engine.__name__] = partial(engine, RuleSet.of(base, **options))
        return engine

    return register


# Amounts


class TakesAnAmount(Lenient):
    """Takes the illegal bets to which `takes` says yes as some legal move."""

    def instead(self, move):
        if self.game.phase != "bet" or not move.startswith("bet"):
            return None
        taken = self.takes(int(move[4:]), self.game, self.game.stage)
        legal = [each for each in ("call", "pass") if each in self.legal_moves()]
        return legal[0] if taken and legal else None

    def legal_moves(self):
        return ReferenceAdapter.show(self, self.game).legal


@far("modern", short_stack="side-pots")
class ShortSeatBetsAllThatItHas(TakesAnAmount):
    def takes(self, amount, game, betting):
        own = means(game, betting, betting.turn)
        return betting.stakes[betting.turn] and amount == own < max(betting.stakes)


@far("modern")
class BetOfTheCostOfACall(TakesAnAmount):
    def takes(self, amount, game, betting):
        own = betting.stakes[betting.turn]
        return 0 < own != amount and 1 < amount == max(betting.stakes) - own


@far("historic")
class BetOfARichRivalsStack(TakesAnAmount):
    def takes(self, amount, game, betting):
        return amount == max(game.stacks) > means(game, betting, betting.turn) + 1


# What the engine sets up itself


class OwnDealer(Faulty):
    def new(self, request):
        self.own = request.dealer is None
        return super().new(request)

    def in_own_first_round(self):
        return self.own and self.game.round.number == 1


@far("modern")
class OwnDealerIsMisnamed(OwnDealer):
    def deal(self, request):
        wrong, reply = self.in_own_first_round(), super().deal(request)
        if wrong and isinstance(reply, Dealt):
            reply.dealer = (reply.dealer + 1) % len(reply.hands)
        return reply


@far("historic")
class OwnDealerDealsTwice(OwnDealer):
    def go_to(self, game):
        first = self.game and self.game.phase != "deal" and self.in_own_first_round()
        if first and game.phase == "deal" and game.round.number == 2:
            again = attrs.evolve(
                self.game.round, number=2, turned=game.round.turned, trump=game.round.trump
            )
            game = attrs.evolve(game, round=again)
        return super().go_to(game)


@far("boxed")
class NeedsASeed(Faulty):
    def new(self, request):
        random.Random(request.seed + 1)
        return super().new(request)


# Endings


class WrongWinners(Faulty):
    def show(self, game):
        state = super().show(game)
        wrong = game.phase == "over" and self.winners(game.stacks)
        return replace(state, winners=tuple(wrong)) if wrong else state


@far("historic", debt=True, rounds=2)
class AllInDebtIsADraw(WrongWinners):
    def winners(self, stacks):
        return max(stacks) < 0 and range(len(stacks))


@far("modern")
class AllTheChipsWinForEverybody(WrongWinners):
    def winners(self, stacks):
        return len(stacks) > 2 and max(stacks) == sum(stacks) and range(len(stacks))


@far("boxed")
class WinnersAreComparedInSixteenBits(WrongWinners):
    def winners(self, stacks):
        cut = [each % 2**16 for each in stacks]
        return [seat for seat, each in enumerate(cut) if each == max(cut)]


# What an earlier game or round leaves behind


@far("modern")
class SuppliedPoolsBecomeTheDefault(Faulty):
    pools = None

    def new(self, request):
        self.pools = request.pools or self.pools
        return super().new(replace(request, pools=self.pools))


@far("boxed")
class FirstSuppliedStacksStayWithTheTable(Faulty):
    def new(self, request):
        known = vars(self).setdefault("stacks", {})
        if request.stacks:
            known.setdefault(request.players, request.stacks)
        return super().new(replace(request, stacks=request.stacks or known.get(request.players)))


@far("modern")
class StakesOfABrokenOffBettingStay(Faulty):
    def new(self, request):
        left = sum(self.game.stage.stakes) if self.game and self.game.phase == "bet" else 0
        pools = request.pools or ({"poch": left} if left else None)
        return super().new(replace(request, pools=pools))


@far("historic")
class FoldOfABrokenOffBettingStays(Faulty):
    folded = ()

    def new(self, request):
        game, self.folded = self.game, ()
        if game and game.phase == "bet" and game.table.players == request.players:
            self.folded = {*game.round.seats} - {*game.stage.still_in}
        return super().new(request)

    def move(self, request):
        if request.move == "call" and request.seat in self.folded:
            return Refused("you have folded", self.show(self.game))
        return super().move(request)


@far("modern", short_stack="side-pots")
class AllInSeatCannotBetNextRound(Faulty):
    def new(self, request):
        self.all_in = {}
        return super().new(request)

    def move(self, request):
        game = self.game
        if request.move[:3] == "bet" and self.all_in.get(request.seat, 99) < game.round.number:
            return Refused("you are all in", self.show(game))
        reply = super().move(request)
        if isinstance(reply, State) and reply.phase == "bet" and not reply.stacks[request.seat]:
            self.all_in[request.seat] = game.round.number
        return reply


@far("modern")
class AnteOfTheRuleSetBefore(Faulty):
    """Claims two rule sets, and takes a chip too many if the game before was under the other."""

    def hello(self):
        self.claims = (BASES["modern"], BASES["boxed"])
        return super().hello()

    def deal(self, request):
        reply = super().deal(request)
        if self.stale and isinstance(reply, Dealt):
            reply.state = replace(reply.state, stacks=tuple(n - 1 for n in reply.state.stacks))
        return reply

    def new(self, request):
        before = self.game and self.game.table.rules.base
        self.stale = (before, request.rules["base"]) == ("boxed", "modern")
        return super().new(request)
