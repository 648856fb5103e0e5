"""Misreadings of the deal, the turned card and trump (2.6 to 2.11, 2.14)."""

from collections.abc import Sequence

import attrs

from poch_conformance.misreadings.catalogue.helpers import Hands, recall, remember, with_hands
from poch_conformance.misreadings.misreading import Ref, misreads
from poch_ref import Game
from poch_ref.dealing import cards_dealt
from poch_ref.equipment import Card, Rank, Seat, Seats, Suit
from poch_ref.options import DEALER_KEEPS_TURNED
from poch_ref.state import changed
from poch_ref.sweepstake import turned_card_owner

Deal = tuple[Hands, Card]
Deck = Sequence[Card]


def _in_order(game: Game, seats: Sequence[Seat]) -> Game:
    """The game with another order of dealing, if its hands are of unequal sizes."""
    if game.table.rules.deal != "all-but-one":
        return game
    return attrs.evolve(game, round=attrs.evolve(game.round, seats=tuple(seats)))


def _whole_pack_in_order(ref: Ref[Deal], game: Game, deck: Deck, seats: Sequence[Seat]) -> Deal:
    if game.table.rules.deal != "whole-pack":
        return ref(game, deck)
    hands, _ = ref(attrs.evolve(game, round=attrs.evolve(game.round, seats=tuple(seats))), deck)
    return hands, hands[game.round.seats[-1]][-1]


@misreads("2.6", "dealing.cards_dealt", "boxed")
def no_limit_of_eight_cards(ref: Ref[int], game: Game) -> int:
    """Two or three players get as many cards as will go round, not eight each."""
    seats = len(game.round.seats)
    return 32 // seats * seats if game.table.rules.deal == "boxed" else ref(game)


@misreads("2.6", "dealing.deal_out", "boxed")
def boxed_deal_uses_every_card(ref: Ref[Deal], game: Game, deck: Deck) -> Deal:
    """With five or more players the whole pack is dealt, though the hands are then unequal."""
    hands, turned = ref(game, deck)
    seats = game.round.seats
    if game.table.rules.deal != "boxed" or len(seats) < 5:
        return hands, turned
    extra = dict(zip(seats, zip(deck[cards_dealt(game) :]), strict=False))
    return tuple(hand + extra.get(seat, ()) for seat, hand in enumerate(hands)), turned


@misreads("2.7", "dealing.deal_out", "boxed")
def top_of_the_stock_is_turned(ref: Ref[Deal], game: Game, deck: Deck) -> Deal:
    """The turned card is the top one of the undealt cards, if there are any."""
    hands, turned = ref(game, deck)
    return hands, next(iter(deck[cards_dealt(game) :]), turned)


@misreads("2.7", "dealing.deal_out", "boxed")
def first_card_dealt_is_turned(ref: Ref[Deal], game: Game, deck: Deck) -> Deal:
    """The turned card is the first card dealt, which the eldest holds."""
    hands, turned = ref(game, deck)
    return hands, deck[0] if game.table.rules.deal in DEALER_KEEPS_TURNED else turned


@misreads("2.7", "dealing.deal_out", "boxed", deal="whole-pack")
def last_card_of_the_pack_is_turned(ref: Ref[Deal], game: Game, deck: Deck) -> Deal:
    """When the whole pack is dealt, its last card is the one turned, whichever seat gets it."""
    hands, turned = ref(game, deck)
    return hands, deck[cards_dealt(game) - 1] if game.table.rules.deal == "whole-pack" else turned


@misreads("2.7", "dealing.deal_out", "boxed")
def dealers_card_is_set_aside(ref: Ref[Deal], game: Game, deck: Deck) -> Deal:
    """The turned card leaves the dealer's hand."""
    hands, turned = ref(game, deck)
    return tuple(tuple(card for card in hand if card != turned) for hand in hands), turned


@misreads("2.7", "sweepstake.trumps_of", "boxed")
def dealers_card_wins_no_pool(ref: Ref[set[Rank]], game: Game, seat: Seat) -> set[Rank]:
    """The dealer's turned card wins nothing in the sweepstake."""
    ranks = ref(game, seat)
    return ranks - {game.round.turned[0]} if game.table.rules.deal in DEALER_KEEPS_TURNED else ranks


@misreads("2.7", "ranking.best_seats", "boxed")
def dealers_card_counts_in_no_set(ref: Ref[Seats], game: Game, seats: Seats) -> Seats:
    """The dealer's turned card does not count at the showdown."""
    turned = game.round.turned
    return ref(with_hands(game, lambda _, hand: [c for c in hand if c != turned]), seats)


@misreads("2.8", "dealing.cards_dealt", "historic")
def six_cards_each(ref: Ref[int], game: Game) -> int:
    """Each seat gets six cards where the pack allows it."""
    six = 6 * len(game.round.seats)
    return six if game.table.rules.deal == "five" and six < len(game.pack) else ref(game)


@misreads("2.8", "dealing.cards_dealt", "historic")
def dealers_fifth_card_is_turned(ref: Ref[int], game: Game) -> int:
    """The dealer gets only four cards, since its fifth is the one turned."""
    return ref(game) - (game.table.rules.deal == "five")


@misreads("2.9", "dealing.deal_out", "modern")
def deal_starts_at_seat_0(ref: Ref[Deal], game: Game, deck: Deck) -> Deal:
    """The cards go out from seat 0, whoever deals."""
    return ref(_in_order(game, sorted(game.round.seats)), deck)


@misreads("2.9", "dealing.deal_out", "modern")
def deal_starts_with_the_dealer(ref: Ref[Deal], game: Game, deck: Deck) -> Deal:
    """The dealer gets the first card."""
    return ref(_in_order(game, game.round.clockwise_from(game.round.seats[-1])), deck)


@misreads("2.9", "dealing.deal_out", "modern")
def deal_goes_anticlockwise(ref: Ref[Deal], game: Game, deck: Deck) -> Deal:
    """The cards go out anticlockwise, from the dealer's right."""
    *others, dealer = game.round.seats
    return ref(_in_order(game, [*reversed(others), dealer]), deck)


@misreads("2.9", "dealing.cards_dealt", "modern")
def hands_are_kept_equal(ref: Ref[int], game: Game) -> int:
    """Cards that would make the hands unequal are not dealt."""
    dealt = ref(game)
    return dealt - dealt % len(game.round.seats)


@misreads("2.10", "dealing.deal_out", "historic")
def last_card_dealt_is_turned(ref: Ref[Deal], game: Game, deck: Deck) -> Deal:
    """The last card dealt is the one turned, and stays in its hand."""
    return ref(game, deck)[0], deck[cards_dealt(game) - 1]


@misreads("2.10", "dealing.deal_out", "modern")
def dealer_picks_up_the_turned_card(ref: Ref[Deal], game: Game, deck: Deck) -> Deal:
    """The dealer adds the turned card to its hand."""
    hands, turned = ref(game, deck)
    extra = {} if game.table.rules.deal in DEALER_KEEPS_TURNED else {game.round.dealer: (turned,)}
    return tuple(hand + extra.get(seat, ()) for seat, hand in enumerate(hands)), turned


@misreads("2.10", "dealing.deal_out", "modern")
def next_seat_picks_up_the_turned_card(ref: Ref[Deal], game: Game, deck: Deck) -> Deal:
    """Unless an option gives it an owner, the turned card joins the hand due the next card."""
    hands, turned = ref(game, deck)
    rules, seats = game.table.rules, game.round.seats
    if rules.deal in DEALER_KEEPS_TURNED or rules.turned_card != "nobody":
        return hands, turned
    due = seats[sum(map(len, hands)) % len(seats)]
    return tuple(hand + (turned,) * (seat == due) for seat, hand in enumerate(hands)), turned


@misreads("2.10", "ranking.best_seats", "historic", turned_card="dealer")
def turned_card_counts_in_its_owners_set(ref: Ref[Seats], game: Game, seats: Seats) -> Seats:
    """At the showdown, the turned card counts in the hand of the seat that it wins for."""
    owner, turned = turned_card_owner(game), game.round.turned
    return ref(with_hands(game, lambda s, hand: hand + (turned,) * (s == owner)), seats)


@misreads("2.10", "ranking.best_seats", "historic")
def turned_card_counts_in_every_set(ref: Ref[Seats], game: Game, seats: Seats) -> Seats:
    """At the showdown, the turned card counts in every hand, like a community card."""
    shared = () if game.table.rules.deal in DEALER_KEEPS_TURNED else (game.round.turned,)
    return ref(with_hands(game, lambda _, hand: hand + shared), seats)


@misreads("2.11", "dealing.trump_suit", "boxed")
def hearts_are_always_trump(ref: Ref[Suit], game: Game, turned: Card) -> Suit:
    """Hearts are trump, whatever card is turned."""
    return "h"


@misreads("2.11", "dealing.start_round", "modern")
def first_trump_is_kept(ref: Ref[Game], game: Game, hands: Hands, turned: Card) -> Game:
    """The trump suit of the first round stays trump for the whole game."""
    first = recall(game, "trump", turned)
    game = ref(remember(game, "trump", first), hands, turned[0] + first[1])
    is_in_play = game.turn is not None
    return changed(game, round=attrs.evolve(game.round, turned=turned)) if is_in_play else game


@misreads("2.14", "dealing.cards_dealt", "boxed", deal="whole-pack")
def whole_pack_keeps_the_hands_equal(ref: Ref[int], game: Game) -> int:
    """Of the whole pack, the cards that would make the hands unequal are not dealt."""
    dealt = ref(game)
    return dealt - dealt % len(game.round.seats) if game.table.rules.deal == "whole-pack" else dealt


@misreads("2.14", "dealing.deal_out", "boxed", deal="whole-pack")
def whole_pack_starts_with_the_dealer(ref: Ref[Deal], game: Game, deck: Deck) -> Deal:
    """When the whole pack is dealt, the dealer gets the first card."""
    return _whole_pack_in_order(ref, game, deck, game.round.clockwise_from(game.round.seats[-1]))


@misreads("2.14", "dealing.deal_out", "boxed", deal="whole-pack")
def whole_pack_starts_at_seat_0(ref: Ref[Deal], game: Game, deck: Deck) -> Deal:
    """When the whole pack is dealt, the cards go out from seat 0, whoever deals."""
    return _whole_pack_in_order(ref, game, deck, sorted(game.round.seats))
