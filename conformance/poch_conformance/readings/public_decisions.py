"""The decisions that a user's reading may replace. Their names and arguments are public."""

import pkgutil
from collections.abc import Callable
from typing import Any

import attrs

from poch_conformance.misreadings.rewire import Function
from poch_conformance.readings import answers
from poch_conformance.readings.answers import Occasion
from poch_conformance.spec.rules import rule_list
from poch_ref import Game, Play
from poch_ref.events import Moved
from poch_ref.state import record

_PAYMENTS = "list[Paid]"
_SEATS = "tuple[int, ...]"
_BETTING = "game: Game, betting: Betting"


@attrs.frozen
class PublicDecision:
    """`checked` turns a reading's answer into the reference's form, and `plain` does the reverse.

    Where the rules have no payment at all, there is no function to replace. Then `added_to` names
    the step at which the payments are made, and `adding` makes them.
    """

    name: str
    parameters: str
    returns: str
    question: str
    answer: str
    rules: tuple[str, ...] = attrs.field(converter=rule_list)
    checked: Callable[[Any, Occasion], Any]
    plain: Callable[[Any], Any] = lambda right: right
    added_to: str = ""
    adding: Function | None = None

    @property
    def function(self) -> Function:
        function: Function = pkgutil.resolve_name(f"poch_ref.{self.added_to or self.name}")
        return function

    @property
    def arguments(self) -> str:
        """The parameters without their types."""
        return ", ".join(
            each.partition(":")[0] for each in self.parameters.split(", ") if ":" in each
        )


def _after_a_betting_move(ask: Function, ref: Function, game: Game, *rest: object) -> object:
    moved = next((each for each in game.events if isinstance(each, Moved)), None)
    if moved and game.phase == "bet":
        game = record(game, *ask(game, moved.seat, moved.move))
    return ref(game, *rest)


def _beforehand(ask: Function, ref: Function, game: Game) -> object:
    return ref(record(game, *ask(game)))


def _after_a_card(
    ask: Function, ref: Function, game: Game, rule: str, seat: int, play: Play
) -> Game:
    game = ref(game, rule, seat, play)
    return record(game, *ask(game, seat, play.card))


_ALL = (
    PublicDecision(
        "dealing.antes",
        "game: Game",
        _PAYMENTS,
        "Who pays what into which pool before the deal?",
        "Payments from seats into pools. It is not asked if the seats choose their pools.",
        "2.1 2.2",
        answers.antes,
        answers.antes_as_payments,
    ),
    PublicDecision(
        "dealing.cards_dealt",
        "game: Game",
        "int",
        "How many cards are dealt?",
        "The number for all the hands together. They are dealt singly, in seat order.",
        "2.6 2.8 2.9 2.14",
        answers.cards_dealt,
    ),
    PublicDecision(
        "dealing.trump_suit",
        "game: Game, turned: str",
        "str",
        "Which suit is trump?",
        'One of "c", "d", "h" and "s". The hands are not known yet.',
        "2.11",
        answers.suit,
    ),
    PublicDecision(
        "sweepstake.claims",
        "game: Game",
        "list[tuple[str, str]]",
        "Which trumps win which pool?",
        'Pairs such as ("marriage", "KQ"): a pool, and the trumps that one hand needs for it.'
        " Of several pairs for one pool, the first that a hand meets wins.",
        "3.1-3.7",
        answers.claims,
        lambda claims: [(pool, ranks) for _, pool, ranks in claims],
    ),
    PublicDecision(
        "sweepstake.prizes",
        "game: Game, paid: Mapping[int, frozenset[str]]",
        _PAYMENTS,
        "What is paid in the sweepstake?",
        "Payments. `paid` gives, for each seat, the pools that it may win.",
        "3.1-3.14",
        answers.payments,
    ),
    PublicDecision(
        "ranking.strength",
        "rules: RuleSet, trump: str, hand: tuple[str, ...]",
        "tuple[int, int, list[int]]",
        "How good is this hand?",
        "Two numbers and a list of numbers. Hands are compared by them in that order, and the"
        " greater wins. The rules give the size of the set, the place of its rank in"
        " `ranks_in_order(rules)`, and for the tie-break either `[True]` if the set has the trump,"
        " or the places of the other cards. `ref` takes any cards. `rank` is judged by it too.",
        "4.1-4.8",
        answers.strength,
    ),
    PublicDecision(
        "ranking.best_seats",
        "game: Game, seats: tuple[int, ...]",
        _SEATS,
        "Which of these seats win the showdown?",
        "One seat, or several that share the pot. The first is the Poch winner.",
        "4.9 4.10 4.12 5.29 5.30",
        answers.seats,
    ),
    PublicDecision(
        "betting.speaking_order",
        "game: Game",
        _SEATS,
        "In which order do the seats speak, until one of them bets?",
        "The seats, in that order.",
        "5.1 5.2",
        answers.seats,
    ),
    PublicDecision(
        "betting.due_after_bet",
        _BETTING,
        _SEATS,
        "Who speaks after this bet or raise?",
        "Seats that are still in, in order. `betting` is as it was before the bet.",
        "5.2 5.12 5.14",
        answers.seats_still_in,
    ),
    PublicDecision(
        "limits.lacks_set",
        "game: Game, seat: int",
        "bool",
        "Is this seat barred from betting and calling?",
        "True if it may only pass.",
        "5.3 5.18",
        answers.yes_or_no,
    ),
    PublicDecision(
        "limits.pass_veto",
        _BETTING,
        "bool",
        "Is the seat to speak forbidden to pass?",
        "True or False. The seat must be left with some move.",
        "5.4-5.8 5.17",
        answers.veto,
        bool,
    ),
    PublicDecision(
        "limits.call_veto",
        _BETTING,
        "bool",
        "Is the seat to speak forbidden to call?",
        "True or False. The seat must be left with some move.",
        "5.9 5.22 5.23",
        answers.veto,
        bool,
    ),
    PublicDecision(
        "limits.least_bet",
        _BETTING,
        "int",
        "What is the least that the seat to speak may bet?",
        "Its whole stake, which is more than the highest stake so far.",
        "5.3 5.10",
        answers.least_bet,
    ),
    PublicDecision(
        "limits.highest_bet",
        _BETTING,
        "int | None",
        "What is the most that the seat to speak may bet?",
        "Its whole stake; 0 if it may not bet or raise. On credit, None is no limit.",
        "5.3 5.10 5.19-5.21 5.28",
        answers.highest_bet,
    ),
    PublicDecision(
        "betting.move_payments",
        "game: Game, seat: int, move: Move",
        _PAYMENTS,
        "What is paid for a bet, call or pass, besides the stake?",
        "Payments; by the rules there are none. Any stake has just been paid.",
        "5.3 5.5-5.11",
        answers.payments,
        added_to="betting.next_turn",
        adding=_after_a_betting_move,
    ),
    PublicDecision(
        "pots.winnings",
        "game: Game, contest: Contested",
        _PAYMENTS,
        "What is paid to the winners of the betting?",
        "Payments. What the board adds is already in the stake pool. It is asked for each side"
        " pot too; then `contest.rule` is 5.25 or 5.26.",
        "4.10 4.11 5.25 5.29-5.32",
        answers.payments,
    ),
    PublicDecision(
        "pots.no_bet_payments",
        "game: Game",
        _PAYMENTS,
        "What is paid if nobody bets?",
        "Payments; by the rules there are none.",
        "5.33",
        answers.payments,
        added_to="pots.nobody_bets",
        adding=_beforehand,
    ),
    PublicDecision(
        "play_out.leader",
        "game: Game, winner: int | None",
        "int",
        "Who leads the play-out?",
        "A seat. `winner` is the Poch winner, or None if nobody bet.",
        "6.2 6.3",
        answers.seat,
    ),
    PublicDecision(
        "suits.opening_cards",
        "game: Game, seat: int",
        "list[str]",
        "With which cards may this seat open the play-out by suits?",
        "Cards of its hand. A seat with none is skipped.",
        "6.5 6.6",
        answers.cards,
    ),
    PublicDecision(
        "suits.next_in_suit",
        "game: Game, seat: int, order: str, suit: str",
        "str | int",
        "What follows, now that this seat has played a card of this suit, or named it?",
        "The card that must be played next, or the seat that names the next suit. `order` has the"
        " ranks in this round's direction.",
        "6.8-6.11",
        answers.next_in_suit,
        lambda due: due.due or due.turn,
    ),
    PublicDecision(
        "suits.open_suits",
        "game: Game",
        "list[str]",
        "Which suits may the seat to move name?",
        "Suits of which some hand holds a card.",
        "6.10",
        answers.suits,
    ),
    PublicDecision(
        "thirty_one.points",
        "game: Game, card: str",
        "int",
        "What does this card count towards 31?",
        "A number. The rules' own are in `POINTS`, by rank.",
        "6.15",
        answers.points,
    ),
    PublicDecision(
        "thirty_one.fitting_cards",
        "game: Game, seat: int, total: int",
        "list[str]",
        "Which cards may this seat play on this total?",
        "Cards of its hand. A seat with none passes, and if no seat has one the run stops.",
        "6.13 6.14 6.16 6.21",
        answers.cards,
    ),
    PublicDecision(
        "stops.due_cards",
        "game: Game, stops: Stops",
        "Sequence[str]",
        "Which cards may the seat `stops.turn` play?",
        "Cards of its hand. It leads if `stops.rank` is None.",
        "6.17 6.19 6.21",
        answers.cards,
    ),
    PublicDecision(
        "stops.next_in_run",
        "game: Game, seat: int, card: str",
        "str | None",
        "Which card follows this one, in the play-out `stops`?",
        "A card that some hand holds, or None if the run stops.",
        "6.17 6.18",
        answers.next_in_run,
        lambda due: due and due.rank + due.suit,
    ),
    PublicDecision(
        "stops.next_in_turn",
        "game: Game, seat: int, card: str",
        "tuple[int, str] | None",
        "Who follows this card, and with which rank, in the play-out `stops-in-turn`?",
        "A seat and a rank that it holds, or None if the run stops.",
        "6.19 6.20",
        answers.next_in_turn,
        lambda due: due and (due.turn, due.rank),
    ),
    PublicDecision(
        "runs.next_leader",
        "game: Game, seat: int",
        "int",
        "Who leads after this seat's card has stopped a run?",
        "A seat.",
        "6.22",
        answers.seat,
    ),
    PublicDecision(
        "runs.card_payments",
        "game: Game, seat: int, card: str",
        _PAYMENTS,
        "What is paid when this seat plays this card?",
        "Payments; by the rules there are none. The card has just left the hand, and is in"
        " `history`. In the play-out to 31, `game.stage.total` is the total before it.",
        "6.4 6.8 6.13 6.17 6.19 6.21",
        answers.payments,
        added_to="runs.lay",
        adding=_after_a_card,
    ),
    PublicDecision(
        "runs.stop_payments",
        "game: Game, seat: int",
        _PAYMENTS,
        "What is paid when this seat's card stops a run?",
        "Payments.",
        "6.16 6.18 6.20 6.23",
        answers.payments,
    ),
    PublicDecision(
        "runs.going_out_payments",
        "game: Game, seat: int",
        _PAYMENTS,
        "What is paid when this seat goes out?",
        "Payments.",
        "6.24-6.28",
        answers.payments,
    ),
    PublicDecision(
        "ending.round_payments",
        "game: Game",
        _PAYMENTS,
        "What is paid when a round is over, before any seat is found broke?",
        "Payments; by the rules there are none.",
        "3.8 7.2-7.8 7.13",
        answers.payments,
        added_to="ending.end_round",
        adding=_beforehand,
    ),
    PublicDecision(
        "ending.is_broke",
        "game: Game, seat: int",
        "bool",
        "Has this seat too few chips for another round?",
        "True or False. It is asked before the first round too.",
        "7.3 7.4",
        answers.yes_or_no,
    ),
    PublicDecision(
        "ending.reason_to_end",
        "game: Game, solvent: tuple[int, ...]",
        "bool",
        "Does the game end with this round?",
        "True or False. `solvent` are the seats that are not broke; only they play on.",
        "7.6-7.8 7.12",
        answers.ending,
        bool,
    ),
    PublicDecision(
        "ending.next_dealer",
        "game: Game, solvent: tuple[int, ...]",
        "int",
        "Who deals the next round?",
        "One of `solvent`, which are in this round's seat order.",
        "7.9 7.11",
        answers.next_dealer,
    ),
    PublicDecision(
        "ending.richest_seats",
        "game: Game",
        _SEATS,
        "Who has won the game?",
        "One seat or several.",
        "7.16",
        answers.winners,
    ),
)
PUBLIC_DECISIONS = {each.name: each for each in _ALL}


def decisions_of(rule: str) -> list[PublicDecision]:
    return [each for each in _ALL if rule in each.rules]
