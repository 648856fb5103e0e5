"""Chapter 6: the boxed play-out, a whole suit at a time."""

from poch_ref.ending import end_round
from poch_ref.equipment import SUITS, Card, Seat, Suit
from poch_ref.errors import IllegalMove
from poch_ref.events import Moved, Noted
from poch_ref.moves import PLAY, NameSuit, Pass, Play
from poch_ref.runs import go_out, is_out, lay, require_held
from poch_ref.state import Game, Suits, enter, holder_of

UPWARD = "789TJQKA"  # 6.7: whatever the option `ace` says


def start_suits(game: Game, leader: Seat) -> Game:
    """6.12: if no seat can open, there is no play-out."""
    if (seat := starter(game, leader)) is not None:
        return enter(game, Suits(seat))
    return end_round(enter(game, game.stage, Noted("6.12", "no-play-out")))


def starter(game: Game, leader: Seat) -> Seat | None:
    """6.6: the first seat from the leader on that can open does; the others are skipped."""
    return next((s for s in game.round.clockwise_from(leader) if opening_cards(game, s)), None)


def opening_cards(game: Game, seat: Seat) -> list[Card]:
    """6.5: the play-out opens with a seven or an ace."""
    return [card for card in game.hands[seat] if card[0] in "7A"]


def direction(opening: Card) -> str:
    """6.7: a seven sets the order upward, an ace downward, for this round."""
    return UPWARD if opening[0] == "7" else UPWARD[::-1]


def open_suits(game: Game) -> list[Suit]:
    """6.10: the suits of which any hand still holds a card."""
    held = {card[1] for hand in game.hands for card in hand}
    return [suit for suit in SUITS if suit in held]


def suits_moves(game: Game, suits: Suits) -> list[Play | NameSuit]:
    """Follow (6.8), name a suit (6.10), or open (6.5)."""
    if suits.due:
        return [PLAY[suits.due]]
    if suits.order:
        return [NameSuit(suit) for suit in open_suits(game)]
    return [PLAY[card] for card in opening_cards(game, suits.turn)]


def make_suits_move(game: Game, suits: Suits, move: Play | NameSuit | Pass) -> Game:
    """Lay the card or name the suit, and find who plays next."""
    seat, (rule, duty) = suits.turn, suits_duty(suits)
    if isinstance(move, Pass) or move not in suits_moves(game, suits):
        if isinstance(move, Play):
            require_held(game, seat, move.card)
        raise IllegalMove(rule, duty)
    if isinstance(move, NameSuit):  # 6.11: from its first dealt card, in the same direction
        named = enter(game, suits, Moved(rule, seat, move))
        return enter(named, next_in_suit(named, seat, suits.order, move.suit))
    game = lay(game, rule, seat, move)
    if is_out(game, seat):
        return go_out(game, seat)
    return enter(game, next_in_suit(game, seat, suits.order or direction(move.card), move.card[1]))


def suits_duty(suits: Suits) -> tuple[str, str]:
    """The rule that governs this turn, and what it asks."""
    if suits.due:
        return "6.8", "the suit's next card must be played"
    if suits.order:
        return "6.10", "a suit that still has cards must be named"
    return "6.5", "the play-out opens with a seven or an ace"


def next_in_suit(game: Game, seat: Seat, order: str, suit: Suit) -> Suits:
    """6.8: the next card is due from its holder. 6.9: cards that no hand holds are skipped."""
    for rank in order:
        if (holder := holder_of(game, rank + suit)) is not None:
            return Suits(holder, order, rank + suit)
    return Suits(seat, order)  # 6.10: who laid the suit's last card names the next suit
