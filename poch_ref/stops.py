"""Chapter 6: the two play-outs in which cards climb by rank until the run stops."""

from collections.abc import Sequence

from poch_ref.equipment import Card, Seat, next_rank
from poch_ref.errors import IllegalMove
from poch_ref.moves import PLAY, Pass, Play
from poch_ref.runs import go_out, is_out, lay, require_held, stop_run
from poch_ref.state import Game, Stops, enter, holder_of


def due_cards(game: Game, stops: Stops) -> Sequence[Card]:
    """The cards that the seat to move may play."""
    if stops.rank is None:
        return game.hands[stops.turn]  # 6.21: any card may be led
    if stops.suit is None:
        return [card for card in game.hands[stops.turn] if card[0] == stops.rank]  # 6.19
    return [stops.rank + stops.suit]  # 6.17


def stops_moves(game: Game, stops: Stops) -> list[Play]:
    """6.17, 6.19, 6.21: a seat whose turn it is must play."""
    return [PLAY[card] for card in due_cards(game, stops)]


def make_stops_move(game: Game, stops: Stops, move: Play | Pass) -> Game:
    """Lay the card, and find who follows."""
    seat = stops.turn
    rule = "6.21" if stops.rank is None else "6.19" if stops.suit is None else "6.17"
    if isinstance(move, Pass):
        raise IllegalMove(rule, "a card must be played")
    require_held(game, seat, move.card)
    if move.card not in due_cards(game, stops):
        raise IllegalMove(rule, "that card does not continue the run")
    game = lay(game, rule, seat, move)
    if is_out(game, seat):
        return go_out(game, seat)
    if game.table.rules.play_out == "stops":
        return follow_suit(game, seat, move.card)
    return follow_in_turn(game, seat, move.card)


def follow_suit(game: Game, seat: Seat, card: Card) -> Game:
    """6.18: the run stops if no hand holds the next card."""
    if following := next_in_run(game, seat, card):
        return enter(game, following)
    return stop_run(game, "6.18", seat, Stops)


def next_in_run(game: Game, seat: Seat, card: Card) -> Stops | None:
    """6.17: whoever holds the suit's next higher card follows."""
    rank, suit = next_rank(game.table.pack, card[0]), card[1]
    if rank and (holder := holder_of(game, rank + suit)) is not None:
        return Stops(holder, rank, suit)
    return None


def follow_in_turn(game: Game, seat: Seat, card: Card) -> Game:
    """6.20: the run stops if the seat at the left cannot follow."""
    if following := next_in_turn(game, seat, card):
        return enter(game, following)
    return stop_run(game, "6.20", seat, Stops)


def next_in_turn(game: Game, seat: Seat, card: Card) -> Stops | None:
    """6.19: the seat at the left follows with the next rank."""
    following = Stops(game.round.left_of(seat), next_rank(game.table.pack, card[0]))
    return following if following.rank and due_cards(game, following) else None
