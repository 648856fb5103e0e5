"""Keeps the reference in step with one game of an engine, and takes it up again after a fault."""

import attrs
from msgspec.structs import replace

from poch_conformance.misreadings.played_rules import all_readings_in, legal_moves, own_readings_in
from poch_conformance.misreadings.rewire import Logic
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import DealRequest, Dealt, Exchange, MoveRequest, State
from poch_conformance.protocol.notation import only_move
from poch_conformance.protocol.states import state_in
from poch_conformance.protocol.valid_deals import (
    DEAL_RULES,
    deal_faults,
    pack_rules,
    turned_rule,
    unsupplied,
)
from poch_conformance.referee import setups
from poch_conformance.referee.cards_dealt import judge_cards
from poch_conformance.referee.coverage import limits_shown, rules_met
from poch_conformance.referee.evidence import Evidence
from poch_conformance.referee.follow import Followed, follow, is_borne_out, settle
from poch_conformance.referee.partings import (
    Parting,
    WrongCards,
    WrongDealer,
    WrongMove,
    WrongState,
    placed,
    wrong_state,
)
from poch_conformance.referee.passages import Passage, dealer_only
from poch_conformance.referee.result import Step
from poch_ref import Game
from poch_ref.ending import end_round

_PASSES = frozenset(["5.4", "5.5", "5.7", "5.8"])
_LONGEST_PASSAGE = 2000


@attrs.frozen
class WrongReply:
    parting: Parting
    passage: Passage | None = None
    follows_fault: bool = False


class Tracker:
    """`points` is where the game may be; it is empty while the engine cannot be followed."""

    def __init__(
        self, game: Game, evidence: Evidence, logic: Logic, *, dealer_is_set: bool
    ) -> None:
        self.points: tuple[Game, ...] = (game,) if setups.is_playable(game) else ()
        self.start = game  # of the round in play
        self.opening: Game | None = None  # the start of the first round
        self.in_doubt = False  # a fault may still have consequences
        self.met: list[str] = []
        self._evidence, self.logic = evidence, logic
        self._dealer_is_set = dealer_is_set
        self.dealt: Dealt | None = None
        self._passage_start: tuple[Game, ...] = self.points
        self._passage: list[Exchange] = []
        self._passage_is_sure = True

    def judge(self, step: Step, faults: list[WrongReply], foreseen: Followed | None) -> bool:
        """Follow a `move` or `deal`, fill in the step, and add what is wrong to `faults`.

        False if it could not be followed.
        """
        exchange = step.exchange
        if type(exchange.reply) is Dealt and self.points and self.points[0].phase == "deal":
            self._judge_deal(exchange, exchange.reply, faults)
        if not self.points:
            return False
        if foreseen and is_borne_out(foreseen, self.logic, self.points, exchange):
            outcome = foreseen
        else:
            outcome = follow(self.logic, self.points, exchange)
        step.veto = None if outcome.forbidden else outcome.veto
        self.points = outcome.points
        if outcome.parting is None:
            step.games = outcome.games
            self._agree(exchange, outcome)
            return True
        if outcome.parting not in ("refused", "unsupported"):
            step.games = outcome.games
        parting = _parting(exchange, outcome)
        faults.append(WrongReply(parting, self._so_far(exchange), self.in_doubt))
        faults += (WrongReply(each, None, self.in_doubt) for each in _ending_faults(parting))
        self.in_doubt = True
        self._take_up(exchange, outcome)
        self.close()
        return True

    def resume(self, before: State, seen: State) -> None:
        """After a fault, take up the game where the engine's state says all about it."""
        if own_readings_in(self.start.table.rules):  # they may go by moves that were not followed
            self.points = ()
        elif seen.phase == "deal" != before.phase:
            self.points = setups.between_rounds(self.logic, self.start, seen)
        elif seen.phase == "play" != before.phase and self.dealt:
            self.points = setups.at_play_out(self.start, self.dealt, replace(seen, made=None))
        if self.points and setups.is_playable(self.points[0]):
            self.in_doubt = False
        else:
            self.points = ()
        self.close()

    def lose(self) -> None:
        """Give up the round: its cards, or what the engine remembers, cannot be trusted."""
        self.points, self.dealt, self.in_doubt = (), None, True
        self.close()

    def close(self) -> None:
        """Hand what was agreed to the evidence, and begin a new passage here."""
        if self.met or self._passage:
            passage = self._so_far() if self._passage and self._passage_is_sure else None
            self._evidence.later(_hand_over, self._evidence, passage, self.met)
            self.met, self._passage = [], []
        self._passage_start = self.points
        # After a fault in the play-out the engine may hold what no state shows: another total, say.
        self._passage_is_sure = not self.in_doubt or all(e.phase != "play" for e in self.points)

    def _so_far(self, *more: Exchange) -> Passage:
        return Passage(self.start.table.rules, self._passage_start, (*self._passage, *more))

    def _agree(self, exchange: Exchange, outcome: Followed) -> None:
        self._passage.append(exchange)
        self._evidence.later(_count, self.met, exchange.reply, outcome)
        if self.in_doubt and (seen := _state_in(exchange)):
            self.in_doubt = outcome.before.phase in (seen.phase, "deal")
        if len(self._passage) > _LONGEST_PASSAGE:
            self.close()

    def _judge_deal(self, exchange: Exchange, dealt: Dealt, faults: list[WrongReply]) -> None:
        game, request = self.points[0], exchange.request
        assert isinstance(request, DealRequest)
        self.in_doubt = False
        if game.round.number > 1 or self._dealer_is_set:
            self._judge_dealer(game, exchange, dealt.dealer, faults)
        if dealt.dealer != game.round.dealer:
            game = setups.reseated(game, dealt.dealer, game.round.seats)
        self.start, self.dealt, self.points = game, dealt, (game,)
        self.opening = self.opening or game
        self.close()
        if request.hands is None or request.turned is None:
            deal = DEAL_RULES[game.table.rules.deal]
            self.met += ("1.6", deal, turned_rule(game), *pack_rules(game))
            wrong, passage = judge_cards(game, exchange, self._evidence)
            follows = bool(faults)  # from a wrong dealer
            faults += (WrongReply(e, passage, follows) for e in wrong if e.fault.rules != ("8.2",))
            impossible = [each.fault for each in wrong]
        elif fault := unsupplied(request.hands, request.turned, dealt.hands, dealt.turned):
            faults.append(WrongReply(WrongCards(game, fault)))
            impossible = deal_faults(game, dealt.hands, dealt.turned)
        else:
            self.met += ("1.6", "9.8")
            impossible = deal_faults(game, dealt.hands, dealt.turned)
        if len(game.round.seats) < game.table.players:
            self.met.append("7.10")
        if dealt.dealer not in game.round.seats:
            self.lose()
        elif impossible:
            dealt_in = {seat for seat, hand in enumerate(dealt.hands) if hand}
            if impossible[0].rules[0] in ("8.2", *pack_rules(game)) or dealt_in != {
                *game.round.seats
            }:
                self.lose()

    def _judge_dealer(
        self, game: Game, exchange: Exchange, got: int, faults: list[WrongReply]
    ) -> None:
        due, first = game.round.dealer, game.round.number == 1
        skips = (self.start.round.dealer + 1) % game.table.players not in game.round.seats
        rule = "9.7" if first else "7.11" if skips or got not in game.round.seats else "7.9"
        if got == due:
            self.met.append(rule)
            self._passage += [] if first else [dealer_only(exchange, due)]
            return
        self._evidence.catch_up()
        rules = (rule, *(["6.12"] if "6.12" in self.met else []))
        passage = self._so_far(dealer_only(exchange, got))
        faults.append(WrongReply(WrongDealer(game, got, rules), passage))

    def _take_up(self, exchange: Exchange, outcome: Followed) -> None:
        """Go on from the engine's state, if no more than its chips or first speaker is wrong."""
        seen = _state_in(exchange)
        if outcome.parting != "state" or seen is None or seen.turn is None:
            return
        place = placed(outcome.games, seen, outcome.chosen)
        seen, began = replace(seen, made=None), outcome.before.phase
        if place is not None and (seen.phase != "bet" or (began != "bet" and not outcome.chosen)):
            game = setups.with_chips(outcome.games[place], seen)
            self.points = settle(self.logic, game, game, seen).points
            self.in_doubt = seen.phase == "play" == outcome.before.phase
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


def _hand_over(evidence: Evidence, passage: Passage | None, met: list[str]) -> None:
    if "6.24" in met and not _PASSES.isdisjoint(met):
        met.append("6.1")
    evidence.checks.update(met)
    if passage:
        evidence.agree(passage, met)


def _was_forced(game: Game, outcome: Followed) -> bool:
    return not outcome.chosen or only_move(legal_moves(game)) is not None


def _state_in(exchange: Exchange) -> State | None:
    """The state after a deal or move that the engine made."""
    return None if isinstance(exchange.reply, msg.Refused) else state_in(exchange.reply)


def _parting(exchange: Exchange, outcome: Followed) -> Parting:
    request, seen, games = exchange.request, _state_in(exchange), (outcome.before, *outcome.games)
    assert isinstance(request, MoveRequest | DealRequest)
    if own := outcome.forbidden:
        return WrongMove("accepted", games, MoveRequest(own.seat, own.move), outcome.veto)
    match outcome.parting:
        case "accepted" | "refused" | "unsupported":
            return WrongMove(outcome.parting, games[:1], request, outcome.veto)
    assert seen is not None
    if outcome.parting == "legal" or outcome.parting == "winners":
        return WrongState(outcome.parting, games, seen)
    return wrong_state(games, seen, outcome.chosen + 1)


def _ending_faults(parting: Parting) -> list[WrongState]:
    """Even after a wrong payment, the game must end or go on as the engine's chips say."""
    if not isinstance(parting, WrongState) or parting.aspect != "chips":
        return []
    before, seen = parting.games[0], parting.seen
    paid = setups.with_chips(attrs.evolve(before, events=()), seen)
    if before.phase != "play" or seen.turn is not None or before.table.rules.leftover != "stay":
        return []
    if any(each.rule[0] == "7" or each.file for each in all_readings_in(before.table.rules)):
        return []
    if not setups.is_playable(paid) or (ended := end_round(paid)).phase == seen.phase:
        return []
    return [WrongState("ending", (before, ended), seen)]
