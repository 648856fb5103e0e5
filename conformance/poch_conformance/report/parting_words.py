"""One wrong reply in words: what is wrong, what was expected, and what came."""

from collections.abc import Sequence
from typing import NamedTuple

from poch_conformance.misreadings.played_rules import legal_moves, logic_of
from poch_conformance.protocol.messages import MoveRequest, State
from poch_conformance.protocol.notation import move_text, offers, state_of
from poch_conformance.protocol.states import differences
from poch_conformance.referee.at_work import disputed_moves
from poch_conformance.referee.partings import (
    BrokenLaw,
    Crash,
    Parting,
    WrongCards,
    WrongDealer,
    WrongMove,
    WrongOrder,
    WrongSetUp,
    WrongState,
)
from poch_conformance.spec.rules import rule_list
from poch_ref import Game

ORDERS = {1: "the first hand is better", 0: "the hands tie", -1: "the second hand is better"}

_LONGEST_LIST = 12
_POSITIONS = {
    "deal": "the round is over and the game goes on",
    "ante": "seat {} is to choose its pools",
    "bet": "seat {} is to speak in the betting",
    "play": "seat {} is to play",
    "over": "the game is over",
}
_PARTS = {  # where the chips of these rules move
    "the ante": rule_list("2.1-2.5"),
    "the sweepstake": rule_list("3.1-3.14"),
    "the showdown": rule_list("4.1-4.11 5.13 5.25-5.27 5.29"),
    "a stake": rule_list("5.3 5.9-5.11 5.23"),
    "the settling of the pot": rule_list("5.30-5.35"),
    "the payment for a stop": ("6.23",),
    "the payment for going out": rule_list("6.25-6.27"),
    "the chips left on the board": rule_list("7.2 7.13-7.15"),
}


class Words(NamedTuple):
    message: str
    expected: str = ""
    got: str = ""


def words_of(parting: Parting, rule: str) -> Words:
    """`rule` is the one that is blamed. A reply may pass through several parts of a round."""
    match parting:
        case WrongState():
            return _of_a_state(parting, rule)
        case WrongMove():
            return _of_a_move(parting)
        case WrongDealer():
            return _of_a_dealer(parting)
        case WrongCards(fault=words) | (BrokenLaw() as words):
            return Words(words.message, words.expected, words.got)
        case WrongSetUp():
            return _of_a_set_up(parting)
        case WrongOrder(all_are_reversed=True):
            message = "every answer is the wrong way round: 1 means that the first hand is better"
            return Words(message, "1 for the better hand", "-1")
        case WrongOrder():
            message = f"{' and '.join(map(' '.join, parting.hands))} are ranked wrongly"
            return Words(message, ORDERS[parting.due], ORDERS[parting.got])
        case Crash():
            return Words(parting.broken.message)


def expected_state(parting: Parting) -> State | None:
    """What a correct engine would have shown, if the fault lies in play."""
    match parting:
        case BrokenLaw(beneath=beneath) if beneath:
            return expected_state(beneath)
        case WrongState(games=(*_, game)):
            return state_of(game, legal_moves(game) if parting.aspect == "legal" else None)
        case WrongMove(answer="accepted"):
            return state_of(parting.games[-1])
        case WrongMove(request=MoveRequest(), games=(*_, game)):
            return state_of(logic_of(game.table.rules).after(game, parting.request))
    return None


def contrast(game: Game, seen: State) -> tuple[str, str]:
    """What differs between the reference's state and the engine's, as expected and got."""
    parts = {}
    for field, key, *sides in differences(state_of(game), seen):
        if field in ("phase", "turn"):
            parts["position", 0] = [_POSITIONS[s.phase].format(s.turn) for s in (game, seen)]
        elif field == "hands":
            parts[field, key] = [f"seat {key} holds {' '.join(s) or 'nothing'}" for s in sides]
        elif field in ("stacks", "pools"):
            owner = f"seat {key} has" if field == "stacks" else f"{key} holds"
            parts[field, key] = [f"{owner} {chips}" for chips in sides]
    expected, got = ("; ".join(part[side] for part in parts.values()) for side in (0, 1))
    return expected, got


def moves_text(moves: Sequence[str]) -> str:
    more = f" and {len(moves) - _LONGEST_LIST} more" if len(moves) > _LONGEST_LIST else ""
    return ", ".join(moves[:_LONGEST_LIST]) + more or "no move"


def _of_a_state(parting: WrongState, rule: str) -> Words:
    game, seen = parting.games[-1], parting.seen
    if parting.aspect == "legal":
        ours, move = tuple(map(move_text, legal_moves(game))), disputed_moves(game, seen)[0]
        verb = "leaves out" if offers(ours, move) else "offers"
        lists = (f"seat {game.turn} may then: {moves_text(m)}" for m in (ours, seen.legal or ()))
        return Words(f"the list of seat {game.turn}'s legal moves {verb} `{move}`", *lists)
    if parting.aspect == "winners":
        named = (", ".join(map(str, each or ())) for each in (game.winners, seen.winners))
        return Words("the wrong seat wins", *(f"winning seats: {seats}" for seats in named))
    if parting.aspect == "ending":
        message = (
            "the game goes on after its end" if game.phase == "over" else "the game ends too soon"
        )
    elif parting.aspect == "chips" or (parting.gap.size and rule[0] in "234"):
        part = next((part for part, rules in _PARTS.items() if rule in rules), None)
        message = f"chips go astray in {part}" if part else "the chips are not where they should be"
    else:
        message = _wrong_turn(parting.games[0].phase, game.phase, seen.phase)
    return Words(message, *contrast(game, seen))


def _wrong_turn(before: str, due: str, seen: str) -> str:
    if "ante" in (due, seen):
        return "the ante is not where it should be"
    if due == seen == "bet":
        return "the wrong seat is asked to speak"
    if "bet" in (due, seen):
        return "the betting " + ("goes on after its end" if seen == "bet" else "ends too soon")
    return f"the play-out does not {'go on' if before == 'play' else 'begin'} as it should"


def _of_a_move(parting: WrongMove) -> Words:
    request = parting.request
    what = (
        f"`{request.move}` from seat {request.seat}" if type(request) is MoveRequest else "a deal"
    )
    if parting.veto:
        return Words(f"the engine accepted {what}, but {parting.veto[1]}", "refused", "accepted")
    if parting.answer == "refused":
        return Words(f"the engine refused {what}, which is legal", "accepted", "refused")
    message = f"the adapter answered `unsupported` to {what}, which is legal"
    return Words(message, "accepted", "unsupported")


def _of_a_dealer(parting: WrongDealer) -> Words:
    this, got = parting.game.round, parting.got
    if parting.is_inferred:
        message = f"the round is played as if seat {got} had dealt"
        message += ". If that seat did deal first, give it as `dealer`" * (this.number == 1)
    else:
        message = (
            f"seat {got}{', which sits out,' * (got not in this.seats)} is named as the dealer"
        )
    return Words(message, f"seat {this.dealer} deals", f"seat {got} deals")


def _of_a_set_up(parting: WrongSetUp) -> Words:
    if parting.part == "phase":
        return Words("a new game is not in phase deal", "deal", parting.seen.phase)
    if parting.part == "pools":
        return Words("the pools of a new game are wrong", *contrast(parting.due, parting.seen))
    any_stacks = "equal stacks, with no seat broke", " ".join(map(str, parting.seen.stacks))
    sides = any_stacks if parting.any_equal_stacks else contrast(parting.due, parting.seen)
    return Words("the starting stacks are wrong", *sides)
