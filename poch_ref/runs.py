"""Chapter 6: what all the play-outs share: laying a card, a stop, and going out."""

from poch_ref.ending import end_round
from poch_ref.equipment import Card, Seat
from poch_ref.errors import IllegalMove
from poch_ref.events import Moved, Noted, Paid
from poch_ref.moves import Play
from poch_ref.state import Game, Stops, ThirtyOne, changed, enter, record, take_pool


def require_held(game: Game, seat: Seat, card: Card) -> None:
    """6.4: a seat plays only a card that it holds."""
    if card not in game.hands[seat]:
        raise IllegalMove("6.4", "the seat does not hold that card")


def lay(game: Game, rule: str, seat: Seat, play: Play) -> Game:
    """6.4: the card leaves the hand. 8.2: no other card moves."""
    hands, hand = list(game.hands), list(game.hands[seat])
    hand.remove(play.card)
    hands[seat] = tuple(hand)
    return changed(game, hands=tuple(hands), events=(*game.events, Moved(rule, seat, play)))


def is_out(game: Game, seat: Seat) -> bool:
    """6.24: the play-out ends the moment a hand is empty. 6.25: that is not also a stop."""
    return not game.hands[seat]


def stop_run(game: Game, rule: str, seat: Seat, lead: type[Stops | ThirtyOne]) -> Game:
    """This seat has played the last card of a run."""
    game = enter(game, lead(next_leader(game, seat)), Noted(rule, "stop", seat))
    payments = stop_payments(game, seat)
    return record(game, *payments) if payments else game


def next_leader(game: Game, seat: Seat) -> Seat:
    """6.22: the seat that played the last card of a run leads the next."""
    return seat


def stop_payments(game: Game, seat: Seat) -> list[Paid]:
    """6.23: each other seat pays the seat that played the last card of a run."""
    if not (price := game.table.rules.stop_payment):
        return []
    others = game.round.clockwise_from(seat)[1:]
    return [pay_up(game, "6.23", other, seat, price) for other in others]


def go_out(game: Game, seat: Seat) -> Game:
    """6.24: the round is over, once the seat that has gone out is paid."""
    payments = going_out_payments(game, seat)
    return end_round(record(game, Noted("6.24", "goes-out", seat), *payments))


def going_out_payments(game: Game, seat: Seat) -> list[Paid]:
    """6.26: each other seat pays the same for each card that it holds. 6.27: and the centre."""
    others, price = game.round.clockwise_from(seat)[1:], game.table.rules.card_payment
    payments = [pay_up(game, "6.26", s, seat, price * len(game.hands[s])) for s in others]
    if game.table.rules.board == "modern":
        payments.append(take_pool(game, "6.27", "centre", seat))
    return payments


def pay_up(game: Game, rule: str, payer: Seat, payee: Seat, owed: int) -> Paid:
    """6.28: a seat that owes more than it has pays what it has. 7.1: on credit, in full."""
    if owed > game.stacks[payer] and not game.table.rules.debt:
        return Paid("6.28", payer, payee, game.stacks[payer])
    return Paid(rule, payer, payee, owed)
