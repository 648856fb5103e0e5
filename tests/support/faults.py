"""Every faulty engine: the catalogue's, and those whose fault is in the adapter or hidden."""

import random
from collections.abc import Callable
from functools import cache, partial

import attrs
from msgspec.structs import replace

from poch_conformance.misreadings.engine import ReferenceAdapter
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.protocol.messages import Dealt, Ranked, Refused, State, Unsupported, Viewed
from poch_conformance.protocol.notation import move_text
from poch_ref import RuleSet, compare_hands
from support.engines import Engine


@attrs.frozen
class Fault:
    """`build(**habits)` makes the engine. Without `needs` the fault cannot exist or be seen."""

    id: str
    rule: str
    rules: RuleSet
    build: Callable[..., Engine]
    needs: tuple[str, ...] = ()  # abilities, or "legal"
    slight: bool = False  # a bias in the shuffle that may need the long run


class Faulty(Engine):
    """An engine that has gone astray may be sent a deal that does not fit its own table."""

    def deal(self, request):
        assert "deal" in self.can or request.hands is None
        return ReferenceAdapter.deal(self, request)

    def legal_texts(self):
        return [move_text(move) for move in self.logic.legal_moves(self.game)]

    def highest_stake(self):
        return max(self.game.stage.stakes) if self.game.phase == "bet" else 0


class Stacked(Faulty):
    """Turns the ace of spades in a share of its deals."""

    share = 0.3

    def shuffled(self, pack):
        deck = super().shuffled(pack)
        return sorted(deck, key="As".__eq__) if self.random.random() < self.share else deck


class Unlisted(Faulty):
    """Lists no moves, since a list would give its fault away as a breach of 8.4 or 8.5."""

    def show(self, game):
        return replace(super().show(game), legal=None)


class Lenient(Unlisted):
    """Takes some illegal moves of the seat to move as the move that `instead` names."""

    def move(self, request):
        reply = super().move(request)
        if not isinstance(reply, Refused) or request.seat != self.game.turn:
            return reply
        other = self.instead(request.move)
        return reply if other is None else super().move(replace(request, move=other))


class Strict(Unlisted):
    """Refuses the legal moves to which `objects` says yes."""

    def move(self, request):
        if request.seat == self.game.turn and self.objects(request.move):
            return Refused("not allowed", self.show(self.game))
        return super().move(request)


_FAULTS = {}


def fault(rule, base, /, *, needs=(), slight=False, **options):
    """Register an engine class as a fault; its name in kebab case is the id."""

    def register(engine):
        name = "".join(f"-{c.lower()}" if c.isupper() else c for c in engine.__name__)[1:]
        rules = RuleSet.of(base, **options)
        _FAULTS[name] = Fault(name, rule, rules, partial(engine, rules), needs, slight)
        return engine

    return register


@cache
def all_faults():
    """Every fault by id, in the order of the rules."""
    faults = [
        Fault(
            each.id,
            each.rule,
            each.rules,
            partial(Faulty, each.rules, [each]),
            ("rank",) if each.replaces is compare_hands else (),
        )
        for each in known_misreadings().values()
    ]
    faults += _FAULTS.values()
    faults.sort(key=lambda each: [int(part) for part in each.rule.split(".")])
    by_id = {each.id: each for each in faults}
    assert len(by_id) == len(faults), "two faults have one id"
    return by_id


# Shuffles


@fault("2.12", "modern")
class FixedOrder(Faulty):
    def shuffled(self, pack):
        return random.Random(7).sample(pack, len(pack))


@fault("2.12", "historic")
class OneCardNeverMoves(Faulty):
    def shuffled(self, pack):
        return [pack[0], *super().shuffled(pack[1:])]


@fault("2.12", "boxed")
class OnlyACut(Faulty):
    def shuffled(self, pack):
        deck, cut = random.Random(7).sample(pack, len(pack)), self.random.randrange(len(pack))
        return deck[cut:] + deck[:cut]


@fault("2.12", "historic", slight=True)
class NaiveSwapShuffle(Faulty):
    def partner(self, place, size):
        return self.random.randrange(size)

    def shuffled(self, pack):
        deck = list(pack)
        for place in range(len(deck)):
            other = self.partner(place, len(deck))
            deck[place], deck[other] = deck[other], deck[place]
        return deck


@fault("2.12", "historic", slight=True)
class SattoloShuffle(NaiveSwapShuffle):
    def partner(self, place, size):
        return self.random.randrange(place + 1, size) if place + 1 < size else place


@fault("2.12", "modern")
class OneByteOfSeed(Faulty):
    def shuffled(self, pack):
        return random.Random(self.random.randrange(256)).sample(pack, len(pack))


@fault("2.12", "boxed")
class SameDealEveryRound(Faulty):
    def new(self, request):
        reply = super().new(request)
        self.game_seed = self.random.random()
        return reply

    def shuffled(self, pack):
        return random.Random(self.game_seed).sample(pack, len(pack))


@fault("8.2", "modern")
class RareDuplicate(Faulty):
    def shuffled(self, pack):
        deck = super().shuffled(pack)
        if self.random.randrange(500) == 0:
            deck[1] = deck[0]
        return deck


# Moves that are wrongly taken, or wrongly refused


@fault("2.4", "historic", ante="chosen")
class AtLeastOnePool(Strict):
    def objects(self, move):
        return move == "ante"


@fault("2.4", "historic", ante="chosen")
class ForeignPoolsAreIgnored(Lenient):
    def instead(self, move):
        verb, *pools = move.split()
        own = [pool for pool in pools if pool in self.game.table.board.ante_pools]
        return " ".join([verb, *own]) if verb == "ante" else None


@fault("5.3", "historic")
class BetOfZeroIsAPass(Lenient):
    def instead(self, move):
        return "pass" if move == "bet 0" and not self.highest_stake() else None


@fault("5.3", "modern")
class NegativeBetLosesItsSign(Lenient):
    def instead(self, move):
        return move.replace("-", "") if not self.highest_stake() else None


@fault("5.10", "modern")
class AtMostThreeRaises(Strict):
    """Hidden state: a count of the bets of this round."""

    bets = 0

    def deal(self, request):
        reply = super().deal(request)
        self.bets = 0 if isinstance(reply, Dealt) else self.bets
        return reply

    def move(self, request):
        reply = super().move(request)
        self.bets += request.move.startswith("bet") and isinstance(reply, State)
        return reply

    def objects(self, move):
        return move.startswith("bet") and self.bets > 3


@fault("5.21", "boxed")
class OverbetIsCutToTheStack(Lenient):
    def instead(self, move):
        if self.game.phase != "bet" or not move.startswith("bet"):
            return None
        means = self.game.stacks[self.game.turn] + self.game.stage.stakes[self.game.turn]
        return f"bet {means}" if int(move[4:]) > means else None


@fault("6.4", "historic")
class SuitOfACardIsNotChecked(Lenient):
    def instead(self, move):
        same_rank = [each for each in self.legal_texts() if each[:6] == move[:6]]
        is_held = move[5:] in self.game.hands[self.game.turn]
        return same_rank[0] if move.startswith("play") and same_rank and not is_held else None


@fault("6.10", "boxed")
class FinishedSuitMayBeNamed(Lenient):
    def instead(self, move):
        first = self.legal_texts()[0]
        return first if move.startswith("suit") and first.startswith("suit") else None


@fault("6.14", "historic")
class SeatThatCanPlayMayPass(Unlisted):
    def move(self, request):
        game, reply = self.game, super().move(request)
        counting = getattr(game.stage, "total", 0) and request.seat == game.turn
        if request.move != "pass" or not counting or not isinstance(reply, Refused):
            return reply
        following = attrs.evolve(game.stage, turn=game.round.left_of(game.turn))
        return self.go_to(attrs.evolve(game, stage=following))


@fault("6.21", "modern")
class LeaderMayPass(Unlisted):
    def move(self, request):
        game, reply = self.game, super().move(request)
        leads = game.phase == "play" and game.stage.rank is None and request.seat == game.turn
        if request.move != "pass" or not leads:
            return reply
        following = attrs.evolve(game.stage, turn=game.round.left_of(game.turn))
        return self.go_to(attrs.evolve(game, stage=following))


# Faults that come late, or from an earlier game


@fault("7.9", "historic")
class DealerIsStuckAfterOneLap(Faulty):
    def go_to(self, game):
        super().go_to(game)
        game = self.game
        if game.phase == "deal" and game.round.number > game.table.players:
            seats = game.round.clockwise_from(game.round.dealer)
            stuck = attrs.evolve(game.round, dealer=seats[-1], seats=seats)
            self.game = attrs.evolve(game, round=stuck)
        return self.show(self.game)


@fault("1.9", "modern")
class PoolsSurviveIntoTheNextGame(Faulty):
    def new(self, request):
        left = dict(self.game.pools) if self.game else None
        return super().new(request) if request.pools else self.with_pools(request, left)

    def with_pools(self, request, pools):
        reply = super().new(request)
        if pools and isinstance(reply, State):
            return self.go_to(attrs.evolve(self.game, pools=pools))
        return reply


@fault("7.7", "historic", rounds=3)
class RoundCountSurvivesIntoTheNextGame(Faulty):
    def new(self, request):
        number = self.game.round.number if self.game and self.game.phase != "over" else 1
        reply = super().new(request)
        if isinstance(reply, State):
            counted_on = attrs.evolve(self.game.round, number=number)
            self.game = attrs.evolve(self.game, round=counted_on)
        return reply


# The laws


@fault("8.1", "modern")
class StakesAreLeftOutOfThePools(Faulty):
    def show(self, game):
        state, pool = super().show(game), game.table.board.stake_pool
        if game.phase == "bet" and any(game.stage.stakes):
            state.pools[pool] -= sum(game.stage.stakes)
        return state


@fault("8.2", "boxed")
class HandsAreShownAsDealt(Faulty):
    def go_to(self, game):
        if self.game is not None and self.game.phase == "deal":
            self.as_dealt = game.hands
        state = super().go_to(game)
        return replace(state, hands=self.as_dealt) if state.hands else state


class Penalising(Faulty):
    """Changes the game, as `penalised` says, when it refuses a bet of the seat to move."""

    def move(self, request):
        reply, game = super().move(request), self.game
        in_turn = game.phase == "bet" and request.seat == game.turn
        if not (isinstance(reply, Refused) and in_turn and request.move.startswith("bet")):
            return reply
        self.game = self.penalised(game)
        return Refused(reply.text, self.show(self.game))


@fault("8.3", "boxed")
class RefusedBetCostsAChip(Penalising):
    def penalised(self, game):
        fine = min(game.stacks[game.turn], 1)
        stacks = tuple(chips - fine * (s == game.turn) for s, chips in enumerate(game.stacks))
        pools = {**game.pools, "ace": game.pools.get("ace", 0) + fine}
        return attrs.evolve(game, stacks=stacks, pools=pools)


@fault("8.3", "modern")
class RefusedBetPassesTheTurn(Penalising):
    def penalised(self, game):
        if not game.stage.waiting:
            return game
        turn, *waiting = game.stage.waiting
        return attrs.evolve(game, stage=attrs.evolve(game.stage, turn=turn, waiting=(*waiting,)))


@fault("8.3", "historic")
class RefusedBetUsesUpALaterTurn(Penalising):
    """Hidden: the count of turns goes on, so the last seat that is due one loses it."""

    def penalised(self, game):
        return attrs.evolve(game, stage=attrs.evolve(game.stage, waiting=game.stage.waiting[:-1]))


@fault("8.3", "modern")
class RefusedBetRaisesTheMinimum(Strict):
    """Hidden: a bet that was too high is still recorded as the one to beat."""

    to_beat = 0

    def go_to(self, game):
        self.to_beat *= game.phase == "bet"
        return super().go_to(game)

    def move(self, request):
        reply = super().move(request)
        if (
            isinstance(reply, Refused)
            and request.move.startswith("bet")
            and self.game.phase == "bet"
        ):
            self.to_beat = max(self.to_beat, int(request.move[4:]))
        return reply

    def objects(self, move):
        return move.startswith("bet") and int(move[4:]) <= self.to_beat


class Mislisting(Faulty):
    """Plays correctly, but lists the moves that `listed` gives."""

    def show(self, game):
        state = super().show(game)
        return replace(state, legal=tuple(self.listed(game, state.legal))) if state.legal else state


@fault("8.4", "modern", needs=("legal",))
class CallIsAlwaysListed(Mislisting):
    def listed(self, game, legal):
        return dict.fromkeys([*legal, "call"]) if game.phase == "bet" else legal


@fault("8.4", "historic", needs=("legal",))
class WholeHandIsListed(Mislisting):
    def listed(self, game, legal):
        plays = legal[0].startswith("play")
        return [f"play {card}" for card in game.hands[game.turn]] if plays else legal


@fault("8.5", "boxed", needs=("legal",))
class OnlyTheLeastBetIsListed(Mislisting):
    def listed(self, game, legal):
        return [move.partition("..")[0] for move in legal]


@fault("8.5", "modern", needs=("legal",))
class OneLeadIsNotListed(Mislisting):
    def listed(self, game, legal):
        return legal[:-1] if game.phase == "play" and len(legal) > 1 else legal


@fault("8.6", "historic", needs=("legal",))
class ForcedPassIsNotListed(Mislisting):
    """The engine has no pass in the count, so a seat without a card that fits is stuck."""

    def listed(self, game, legal):
        return () if game.phase == "play" and legal == ("pass",) else legal

    def makes_forced_move(self):
        return False

    def move(self, request):
        if self.game.phase == "play" and request.move == "pass":
            return Refused("a card must be played", self.show(self.game))
        return super().move(request)


@fault("8.9", "modern", needs=("rank",))
class RankOverlooksTheLastCard(Faulty):
    def rank(self, request):
        pairs = tuple((first[:-1], second[:-1]) for first, second in request.pairs)
        return super().rank(replace(request, pairs=pairs))


# The protocol


@fault("9.4", "modern")
class TenIsWrittenInDigits(Faulty):
    def deal(self, request):
        reply = super().deal(request)
        if isinstance(reply, Dealt):
            reply.turned = reply.turned.replace("T", "10")
        return reply


@fault("9.4", "boxed")
class CentreIsMisspelt(Faulty):
    def show(self, game):
        pools = {pool.replace("centre", "center"): chips for pool, chips in game.pools.items()}
        return replace(super().show(game), pools=pools)


@fault("9.4", "historic")
class NoHandsInThePlayOut(Faulty):
    def show(self, game):
        state = super().show(game)
        return replace(state, hands=None) if game.phase == "play" else state


@fault("9.5", "historic")
class CrashesOnACardNotHeld(Faulty):
    def move(self, request):
        if request.move.startswith("play") and self.game.phase == "play":
            self.game.hands[self.game.turn].index(request.move[5:])
        return super().move(request)


@fault("9.5", "modern")
class CrashesWhenNobodyBets(Faulty):
    def go_to(self, game):
        if any(event.rule == "5.33" for event in game.events):
            raise ValueError("max() of no bets")
        return super().go_to(game)


@fault("9.6", "modern")
class RaisesAreUnsupported(Faulty):
    def move(self, request):
        if request.move.startswith("bet") and self.highest_stake():
            return Unsupported("the engine has no raise")
        return super().move(request)


@fault("9.6", "boxed")
class SecondDealIsUnsupported(Faulty):
    def deal(self, request):
        if self.game.phase == "deal" and self.game.round.number > 1:
            return Unsupported("a game is one round")
        return super().deal(request)


@fault("9.7", "modern", needs=("stacks",))
class SuppliedStacksAreIgnored(Faulty):
    def new(self, request):
        return super().new(replace(request, stacks=None))


@fault("9.7", "historic", needs=("pools",))
class SuppliedPoolsAreIgnored(Faulty):
    def new(self, request):
        return super().new(replace(request, pools=None))


@fault("9.7", "boxed", needs=("dealer",))
class SuppliedDealerIsTheEldest(Faulty):
    def new(self, request):
        if request.dealer is not None:
            request = replace(request, dealer=(request.dealer - 1) % request.players)
        return super().new(request)

    def deal(self, request):
        reply = super().deal(request)
        misfit = isinstance(reply, Unsupported)
        return super().deal(replace(request, hands=None, turned=None)) if misfit else reply


@fault("9.7", "modern")
class NewGameIsAlreadyDealt(Faulty):
    def new(self, request):
        reply, game = super().new(request), self.game
        if not isinstance(reply, State):
            return reply
        dealt = self.logic.deal_out(game, self.shuffled(game.pack))
        return self.go_to(self.logic.start_round(game, *dealt))


@fault("9.8", "historic", needs=("deal",))
class SuppliedDealIsIgnored(Faulty):
    def deal(self, request):
        return super().deal(replace(request, hands=None, turned=None))


@fault("9.8", "historic", needs=("deal",))
class SuppliedHandsStartAtTheEldest(Faulty):
    def deal(self, request):
        if request.hands and self.game.phase == "deal":
            cut = -self.game.round.seats[0]
            request = replace(request, hands=request.hands[cut:] + request.hands[:cut])
        return super().deal(request)


@fault("9.9", "modern", needs=("rank",))
class RankDropsTheGame(Faulty):
    def rank(self, request):
        if self.game is not None:
            self.game = self.logic.new_game(self.game.table.rules, self.game.table.players)
        return super().rank(request)


@fault("9.9", "boxed", needs=("rank",))
class RankIsUpsideDown(Faulty):
    def rank(self, request):
        return Ranked(tuple(-order for order in super().rank(request).order))


@fault("9.14", "modern", needs=("view", "deal", "dealer"))
class ViewDropsTheGame(Faulty):
    def view(self, request):
        reply = super().view(request)
        self.game = self.logic.new_game(self.game.table.rules, self.game.table.players)
        return reply


@fault("2.13", "historic", needs=("view", "deal", "dealer"))
class ViewHoldsEveryHand(Faulty):
    def view(self, request):
        return Viewed(super().view(request).view | {"undo": self.game.hands})
