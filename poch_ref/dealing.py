"""Chapter 2: the ante and the deal."""

from collections.abc import Sequence
from itertools import combinations

import attrs

from poch_ref.equipment import Card, Hand, Pool, Seat, Suit
from poch_ref.errors import IllegalMove
from poch_ref.events import Anted, Moved, Noted
from poch_ref.moves import Ante
from poch_ref.options import DEALER_KEEPS_TURNED
from poch_ref.state import Choosing, FrozenDict, Game, ante_pools, changed, enter, record
from poch_ref.sweepstake import sweepstake


def cards_dealt(game: Game) -> int:
    """How many cards go into the hands, all together."""
    seats = len(game.round.seats)
    if game.table.rules.deal == "boxed":
        return seats * min(8, 32 // seats)  # 2.6
    if game.table.rules.deal == "five":
        return seats * 5  # 2.8
    if game.table.rules.deal == "whole-pack":
        return len(game.pack)  # 2.14
    return len(game.pack) - 1  # 2.9


def deal_out(game: Game, deck: Sequence[Card]) -> tuple[tuple[Hand, ...], Card]:
    """The hands and the turned card. 2.12: a fair shuffle of the deck makes a fair deal."""
    seats, dealt = game.round.seats, cards_dealt(game)
    hands: list[Hand] = [()] * game.table.players  # 7.10: none for a seat that sits out
    for place, seat in enumerate(seats):
        hands[seat] = tuple(deck[place : dealt : len(seats)])  # 2.9: singly, in seat order
    if game.table.rules.deal in DEALER_KEEPS_TURNED:
        return tuple(hands), hands[seats[-1]][-1]  # 2.7: the dealer's last card, kept in that hand
    return tuple(hands), deck[dealt]  # 2.10: the next card, which is nobody's


def start_round(game: Game, hands: tuple[Hand, ...], turned: Card) -> Game:
    """Take the ante and hold the sweepstake, or wait for the seats to choose their pools."""
    this = attrs.evolve(game.round, turned=turned, trump=trump_suit(game, turned))
    game = changed(game, round=this, hands=hands, events=(Noted("2.11", "trump", this.dealer),))
    if game.table.rules.ante == "chosen":
        return enter(game, Choosing(this.seats[0], FrozenDict()))  # 2.3
    game = record(game, *antes(game))
    every_pool = frozenset(game.table.board.ante_pools)
    return sweepstake(game, dict.fromkeys(this.seats, every_pool))  # 2.2: however little it paid


def trump_suit(game: Game, turned: Card) -> Suit:
    """2.11: the suit of the turned card."""
    return turned[1]


def antes(game: Game) -> list[Anted]:
    """2.1: every seat pays. 7.10: but not one that sits out."""
    return [ante_of(game, seat) for seat in game.round.seats]


def ante_of(game: Game, seat: Seat) -> Anted:
    """2.1: the same into every pool. 2.2: or in the board's order, as far as the chips go."""
    pools, each = ante_pools(game.table), game.table.rules.ante_chips
    paid = affordable_pools(game, seat)
    if paid == len(pools):
        return Anted("2.1", seat, pools, each)
    if rest := game.stacks[seat] % each:  # the next pool gets what is left
        return Anted("2.2", seat, pools[: paid + 1], each, short=each - rest)
    return Anted("2.2", seat, pools[:paid], each)


def affordable_pools(game: Game, seat: Seat) -> int:
    """2.4: as many as the seat can pay in full. 7.1: on credit, all of them."""
    pools, rules = len(ante_pools(game.table)), game.table.rules
    return pools if rules.debt else min(pools, game.stacks[seat] // rules.ante_chips)


def ante_moves(game: Game, choosing: Choosing) -> list[Ante]:
    """2.4: any of the board's pools, from none up to as many as the seat can afford."""
    return [
        Ante(frozenset(pools))
        for count in range(affordable_pools(game, choosing.turn) + 1)
        for pools in combinations(game.table.board.ante_pools, count)
    ]


def chosen_pools(game: Game, seat: Seat, move: Ante) -> tuple[Pool, ...]:
    """2.4: the pools named, in the board's order."""
    pools = tuple(pool for pool in game.table.board.ante_pools if pool in move.pools)
    if len(pools) < len(move.pools):
        raise IllegalMove("2.4", "only the seven card pools take an ante")
    if len(pools) > affordable_pools(game, seat):
        raise IllegalMove("2.4", "the seat cannot afford so many pools")
    return pools


def make_ante(game: Game, choosing: Choosing, move: Ante) -> Game:
    """2.3: each seat in turn names its pools, and pays at once."""
    seat, move = choosing.turn, Ante(frozenset(move.pools))  # not the caller's own set
    ante = Anted("2.3", seat, chosen_pools(game, seat, move), game.table.rules.ante_chips)
    game = record(game, Moved("2.4", seat, move), ante)
    paid = FrozenDict({**choosing.paid, seat: move.pools})
    if len(paid) < len(game.round.seats):
        return enter(game, Choosing(game.round.left_of(seat), paid))
    return sweepstake(game, paid)  # 2.5: only after the last choice
