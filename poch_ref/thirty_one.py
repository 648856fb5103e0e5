"""Chapter 6: the historic play-out, counting up to thirty-one."""

from poch_ref.equipment import Card, Seat
from poch_ref.errors import IllegalMove
from poch_ref.events import Moved
from poch_ref.moves import PASS, PLAY, Pass, Play
from poch_ref.runs import go_out, is_out, lay, require_held, stop_run
from poch_ref.state import Game, ThirtyOne, enter

POINTS = {"A": 1, **{rank: int(rank) for rank in "23456789"}, **dict.fromkeys("TJQK", 10)}


def points(game: Game, card: Card) -> int:
    """6.15: a German two counts two, although it stands for the ace in the sweepstake."""
    return POINTS[card[0]]


def fitting_cards(game: Game, seat: Seat, total: int) -> list[Card]:
    """6.13: the cards that keep the total at 31 or under. 6.21: on a lead, all of them."""
    return [card for card in game.hands[seat] if total + points(game, card) <= 31]


def thirty_one_moves(game: Game, count: ThirtyOne) -> list[Play | Pass]:
    """6.14: a seat passes if, and only if, it has no card that fits."""
    return [PLAY[card] for card in fitting_cards(game, count.turn, count.total)] or [PASS]


def make_thirty_one_move(game: Game, count: ThirtyOne, move: Play | Pass) -> Game:
    """6.13: the turn goes clockwise, after a card and after a pass."""
    seat, fitting = count.turn, fitting_cards(game, count.turn, count.total)
    if isinstance(move, Pass):
        if fitting:
            raise IllegalMove("6.14" if count.total else "6.21", "a seat that can play must")
        following = ThirtyOne(game.round.left_of(seat), count.total)
        return enter(game, following, Moved("6.14", seat, move))
    require_held(game, seat, move.card)
    if move.card not in fitting:
        raise IllegalMove("6.13", "that card would take the total over 31")
    game = lay(game, "6.13" if count.total else "6.21", seat, move)
    if is_out(game, seat):
        return go_out(game, seat)
    return count_on(game, seat, count.total + points(game, move.card))


def count_on(game: Game, seat: Seat, total: int) -> Game:
    """This seat has played a card. 6.16: after a stop, the next run counts from zero."""
    if (following := next_in_count(game, seat, total)) is not None:
        return enter(game, ThirtyOne(following, total))
    return stop_run(game, "6.16", seat, ThirtyOne)


def next_in_count(game: Game, seat: Seat, total: int) -> Seat | None:
    """6.13: the seat at the left. 6.16: but the run stops as soon as no seat can play."""
    for other in game.round.seats:
        if fitting_cards(game, other, total):
            return game.round.left_of(seat)
    return None
