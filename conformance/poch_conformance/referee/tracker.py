"""Keeps the reference in step with one game of an engine, and takes it up again after a fault."""

import attrs
from msgspec.structs import replace

from poch_conformance.misreadings.played_rules import legal_moves
from poch_conformance.misreadings.rewire import Logic
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import DealRequest, Dealt, Exchange, MoveRequest, State
from poch_conformance.protocol.notation import only_move, state_of
from poch_conformance.protocol.states import same_hands, state_in
from poch_conformance.protocol.valid_deals import DEAL_RULES, deal_faults, pack_rules, turned_rule
from poch_conformance.referee import setups
from poch_conformance.referee.coverage import limits_shown, rules_met
from poch_conformance.referee.evidence import Evidence, Passage
from poch_conformance.referee.follow import Followed, follow, settle
from poch_conformance.referee.mismatch import Mismatch
from poch_conformance.referee.result import Step
from poch_conformance.referee.suspects.moves import (
    acceptance_mismatch,
    list_mismatch,
    refusal_mismatch,
)
from poch_conformance.referee.suspects.own_moves import listed_move_mismatch
from poch_conformance.referee.suspects.turns import placed, state_mismatch, winners_mismatch
from poch_conformance.referee.topics import PACK, RANKING
from poch_ref import Game
from poch_ref.ending import end_round

_PASSES = frozenset(["5.4", "5.5", "5.7", "5.8"])
_LONGEST_PASSAGE = 2000


@attrs.frozen
class WrongReply:
    mismatch: Mismatch
    passage: Passage | None = None
    expected: State | None = None


class Tracker:
    """`points` is where the game may be; it is empty while the engine cannot be followed."""

    def __init__(
        self, game: Game, evidence: Evidence, logic: Logic, *, dealer_is_set: bool
    ) -> None:
        self.points: tuple[Game, ...] = (game,) if setups.is_playable(game) else ()
        self.start = game  # of the round in play
        self.opening: Game | None = None  # the start of the first round
        self.doubt: tuple[str, ...] = ()  # suspects of a fault that may still have consequences
        self.met: list[str] = []
        self._evidence, self._logic = evidence, logic
        self._dealer_is_set = dealer_is_set
        self.dealt: Dealt | None = None
        self._passage_start: tuple[Game, ...] = self.points
        self._passage: list[Exchange] = []

    def judge(self, step: Step, faults: list[WrongReply]) -> bool:
        """Follow a `move` or `deal`, fill in the step, and add what is wrong to `faults`.

        False if it could not be followed.
        """
        exchange = step.exchange
        if type(exchange.reply) is Dealt and self.points and self.points[0].phase == "deal":
            self._judge_deal(exchange, exchange.reply, faults)
        if not self.points:
            return False
        outcome = follow(self._logic, self.points, exchange)
        step.veto = None if outcome.forbidden else outcome.veto
        self.points = outcome.points
        if outcome.parting is None:
            step.games = outcome.games
            self._agree(exchange, outcome)
            return True
        if outcome.parting not in ("refused", "unsupported"):
            step.games = outcome.games
        faults.append(self._fault(exchange, outcome))
        faults += self._ending_faults(faults[-1].mismatch, outcome.before, _state_in(exchange))
        self._take_up(exchange, outcome)
        self.close()
        return True

    def resume(self, before: State, seen: State) -> None:
        """After a fault, take up the game where the engine's state says all about it."""
        if seen.phase == "deal" != before.phase:
            self.points = setups.between_rounds(self.start, seen)
        elif seen.phase == "play" != before.phase and self.dealt:
            self.points = setups.at_play_out(self.start, self.dealt, replace(seen, made=None))
        if self.points and setups.is_playable(self.points[0]):
            self.doubt = ()
        else:
            self.points = ()
        self.close()

    def lose(self, doubt: tuple[str, ...]) -> None:
        """Give up the round: its cards, or what the engine remembers, cannot be trusted."""
        self.points, self.dealt, self.doubt = (), None, doubt
        self.close()

    def close(self) -> None:
        """Hand what was agreed to the evidence, and begin a new passage here."""
        if self.met or self._passage:
            passage = Passage(self._passage_start, tuple(self._passage))
            self._evidence.later(_hand_over, self._evidence, passage, self.met)
            self.met, self._passage = [], []
        self._passage_start = self.points

    def _agree(self, exchange: Exchange, outcome: Followed) -> None:
        self._passage.append(exchange)
        self._evidence.later(_count, self.met, exchange.reply, outcome)
        if self.doubt and (seen := _state_in(exchange)):
            self.doubt = self.doubt if outcome.before.phase in (seen.phase, "deal") else ()
        if len(self._passage) > _LONGEST_PASSAGE:
            self.close()

    def _judge_deal(self, exchange: Exchange, dealt: Dealt, faults: list[WrongReply]) -> None:
        game, request = self.points[0], exchange.request
        assert isinstance(request, DealRequest)
        self.doubt = ()
        if game.round.number > 1 or self._dealer_is_set:
            self._judge_dealer(game, exchange, dealt.dealer, faults)
        if dealt.dealer != game.round.dealer:
            game = setups.reseated(game, dealt.dealer, game.round.seats)
        self.start, self.dealt, self.points = game, dealt, (game,)
        self.opening = self.opening or game
        self.close()
        if request.hands is None:
            deal = DEAL_RULES[game.table.rules.deal]
            self.met += ("1.6", deal, turned_rule(game), *pack_rules(game))
        elif same_hands(request.hands, dealt.hands) and request.turned == dealt.turned:
            self.met += ("1.6", "9.8")
        else:
            asked, got = (_deal_text(each.hands or (), each.turned) for each in (request, dealt))
            message = "the cards dealt are not those supplied"
            faults.append(
                WrongReply(Mismatch("deal", ["9.8"], message, asked, got, ["9.7", "7.9", *PACK]))
            )
        if len(game.round.seats) < game.table.players:
            self.met.append("7.10")
        self._judge_cards(game, exchange, dealt, faults)

    def _judge_dealer(
        self, game: Game, exchange: Exchange, got: int, faults: list[WrongReply]
    ) -> None:
        due, first = game.round.dealer, game.round.number == 1
        skips = due != (self.start.round.dealer + 1) % game.table.players
        rule = "9.7" if first else "7.11" if skips or got not in game.round.seats else "7.9"
        if got == due:
            self.met.append(rule)
            self._passage += [] if first else [Exchange(exchange.request, _dealer_only(due))]
            return
        passage = Passage(self._passage_start, (*self._passage, exchange))
        who = f"seat {got}" + ("" if got in game.round.seats else ", which sits out,")
        message = f"{who} is named as the dealer"
        difference = f"seat {due} deals", f"seat {got} deals"
        self._evidence.catch_up()
        suspects = [rule, *(["6.12"] if "6.12" in self.met else [])]
        faults.append(
            WrongReply(Mismatch("dealer", suspects, message, *difference, ["7.9"]), passage)
        )

    def _judge_cards(
        self, game: Game, exchange: Exchange, dealt: Dealt, faults: list[WrongReply]
    ) -> None:
        assert isinstance(exchange.request, DealRequest)
        for rules, *texts in deal_faults(game, dealt.hands, dealt.turned):
            if rules != ("8.2",) and exchange.request.hands is None:  # else a law's, or 9.8
                mismatch = Mismatch("deal", rules, texts[0], texts[1], texts[2], PACK)
                faults.append(WrongReply(mismatch, Passage((game,), (exchange,))))
            seats = tuple(seat for seat in game.round.seats if dealt.hands[seat])
            strangers = sum(map(bool, dealt.hands)) > len(seats)
            if rules[0] in ("8.2", *pack_rules(game)) or seats != game.round.seats or strangers:
                self.lose(rules)

    def _fault(self, exchange: Exchange, outcome: Followed) -> WrongReply:
        mismatch, expected = _mismatch(exchange, outcome)
        if self.doubt and not (mismatch.kind == "chips" and mismatch.suspects[0] in RANKING):
            mismatch = mismatch.in_doubt(self.doubt)
        self.doubt = (*mismatch.suspects, *self.doubt)[:12]
        return WrongReply(
            mismatch, Passage(self._passage_start, (*self._passage, exchange)), expected
        )

    def _ending_faults(
        self, mismatch: Mismatch, before: Game, seen: State | None
    ) -> list[WrongReply]:
        """Even after a wrong payment, the game must end or go on as the engine's chips say."""
        wrong_payment = mismatch.kind == "chips" and mismatch.suspects[0].startswith("6.")
        if not wrong_payment or seen is None or seen.turn is not None:
            return []
        paid = setups.with_chips(attrs.evolve(before, events=()), seen)
        if before.table.rules.leftover != "stay" or not setups.is_playable(paid):
            return []
        ended = end_round(paid)
        if ended.phase == seen.phase:
            return []
        return [WrongReply(state_mismatch(before, [ended], seen), expected=state_of(ended))]

    def _take_up(self, exchange: Exchange, outcome: Followed) -> None:
        """Go on from the engine's state, if no more than its chips or first speaker is wrong."""
        seen = _state_in(exchange)
        if outcome.parting != "state" or seen is None or seen.turn is None:
            return
        place = placed(outcome.games, seen, outcome.chosen)
        seen, began = replace(seen, made=None), outcome.before.phase
        if place is not None and (seen.phase != "bet" or (began != "bet" and not outcome.chosen)):
            game = setups.with_chips(outcome.games[place], seen)
            self.points = settle(self._logic, game, game, seen).points
            self.doubt = self.doubt if seen.phase == "play" == outcome.before.phase else ()
        elif seen.phase == "bet" and began != "bet" and not outcome.chosen:
            self.points = setups.at_first_speaker(outcome.games[0], seen)
        if self.points and not setups.is_playable(self.points[0]):
            self.points = ()


def _count(met: list[str], reply: object, outcome: Followed) -> None:
    """Add the rules that this right reply has put to the test."""
    before = outcome.before
    for game in outcome.games:
        met += rules_met(before, game)
        if before is not outcome.before and before.phase == "bet" and _was_forced(before, outcome):
            met += limits_shown(before)  # an engine that moves for a seat shows it no choice
        before = game
    seen = reply.state if type(reply) is Dealt else reply
    if type(seen) is State:
        met.append("9.6")
        if seen.legal:
            met += limits_shown(before)
        elif seen.winners:
            met.append("7.16")
    elif outcome.veto and hasattr(reply, "state"):  # `unsupported` proves nothing
        met.append(outcome.veto[0])


def _hand_over(evidence: Evidence, passage: Passage, met: list[str]) -> None:
    if "6.24" in met and not _PASSES.isdisjoint(met):
        met.append("6.1")
    evidence.checks.update(met)
    if passage.exchanges:
        evidence.agree(passage, met)


def _was_forced(game: Game, outcome: Followed) -> bool:
    return not outcome.chosen or only_move(legal_moves(game)) is not None


def _dealer_only(dealer: int) -> Dealt:
    """A deal of which only the dealer is to be judged again."""
    return Dealt(dealer, (), "", State("deal", (), {}))


def _deal_text(hands: tuple[tuple[str, ...], ...], turned: str | None) -> str:
    return " | ".join(" ".join(sorted(hand)) for hand in hands) + f", turned {turned}"


def _state_in(exchange: Exchange) -> State | None:
    """The state after a deal or move that the engine made."""
    return None if isinstance(exchange.reply, msg.Refused) else state_in(exchange.reply)


def _mismatch(exchange: Exchange, outcome: Followed) -> tuple[Mismatch, State | None]:
    """What is wrong, and the state that was expected."""
    request, before, games = exchange.request, outcome.before, outcome.games
    move = request.move if isinstance(request, MoveRequest) else None
    what = f"`{move}` from seat {request.seat}" if isinstance(request, MoveRequest) else "a deal"
    if outcome.parting == "accepted":
        assert outcome.veto is not None
        if own := outcome.forbidden:
            mismatch = listed_move_mismatch((before, *games), own.seat, own.move, outcome.veto)
            return mismatch, state_of(games[-1])
        return acceptance_mismatch(before, what, outcome.veto), state_of(before)
    if (seen := _state_in(exchange)) is None:
        mismatch = refusal_mismatch(before, what, move)
        if outcome.parting == "unsupported":
            message = f"the adapter answered `unsupported` to {what}, which is legal"
            related = {*mismatch.suspects, *mismatch.related}
            mismatch = Mismatch("move", ["9.6"], message, "accepted", "unsupported", related)
        return mismatch, state_of(games[0]) if move else None
    if outcome.parting == "legal":
        return list_mismatch(games[-1], seen), state_of(games[-1], outcome.moves)
    if outcome.parting == "winners":
        return winners_mismatch(games[-1], seen), state_of(games[-1])
    place = placed(games, seen, outcome.chosen)
    return state_mismatch(before, games, seen, outcome.chosen), state_of(
        games[-1 if place is None else place]
    )
