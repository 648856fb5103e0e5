"""Chapter 5: who takes the stakes, and what the board adds to them."""

from collections import Counter
from itertools import pairwise

import attrs

from poch_ref.equipment import Pool, Seat, Seats, shares
from poch_ref.events import Contested, Noted, Paid
from poch_ref.play_out import start_play_out
from poch_ref.ranking import best_seats, best_set, ranks_in_order
from poch_ref.state import Game, record, take_pool


@attrs.frozen
class Layer:
    """Chips of a side pot, and the seats that can win them."""

    chips: int
    seats: Seats


def showdown(game: Game, still_in: Seats, stakes: tuple[int, ...]) -> Game:
    """5.29: the best hand still in wins. 5.30: a lone seat wins with any hand."""
    layers = side_pots(game, still_in, stakes)
    for layer in layers:
        rule = "5.25" if len(layer.seats) > 1 else "5.26"
        game = pay_out(game, rule, layer.seats, best_seats(game, layer.seats), layer.chips)
    if layers:
        return award_poch(game, "5.27", still_in)  # all that is left is the lowest layer
    return award_poch(game, "5.29" if len(still_in) > 1 else "5.30", still_in)


def nobody_bets(game: Game) -> Game:
    """5.33: there is no Poch winner, and the pools stay."""
    return start_play_out(award_gleich(record(game, Noted("5.33", "nobody-bets"))), None)


def side_pots(game: Game, still_in: Seats, stakes: tuple[int, ...]) -> list[Layer]:
    """5.25: the layers above the lowest, one for each higher stake of a seat still in.

    5.26: what nobody matched is a layer that only its owner can win.
    """
    if game.table.rules.short_stack != "side-pots":
        return []  # 5.13: an outbid seat can win the whole pot
    levels = sorted({stakes[seat] for seat in still_in})
    return [
        Layer(
            chips=sum(min(stake, top) - min(stake, bottom) for stake in stakes),
            seats=tuple(seat for seat in still_in if stakes[seat] >= top),
        )
        for bottom, top in pairwise(levels)
    ]


def award_poch(game: Game, rule: str, seats: Seats) -> Game:
    """5.29: the stake pool and what the board adds are paid out as one sum."""
    stake_pool, winners = game.table.board.stake_pool, best_seats(game, seats)
    prizes = board_prizes(game, winners[0])
    game = record(game, *(take_pool(game, why, pool, stake_pool) for why, pool in prizes))
    game = pay_out(game, rule, seats, winners, game.pools.get(stake_pool, 0))
    return start_play_out(award_gleich(game), poch_winner(winners))


def poch_winner(winners: Seats) -> Seat:
    """4.12: of seats that share the pot, the first in seat order."""
    return winners[0]


def pay_out(game: Game, rule: str, seats: Seats, winners: Seats, chips: int) -> Game:
    """Pay a pot to its winners. 5.25: each layer is paid on its own."""
    contest = Contested(rule, seats, winners, chips)
    return record(game, contest, *winnings(game, contest))


def winnings(game: Game, contest: Contested) -> list[Paid]:
    """4.10, 4.11: the winners share the chips, which come from the stake pool."""
    won = zip(contest.winners, shares(contest.chips, len(contest.winners)), strict=True)
    return [Paid(contest.rule, game.table.board.stake_pool, seat, share) for seat, share in won]


def board_prizes(game: Game, winner: Seat) -> list[tuple[str, Pool]]:
    """The pools that the Poch winner takes besides the stakes, each with its rule."""
    rules = game.table.rules
    if rules.board == "boxed":
        return [("5.31", "poch")]
    if rules.board == "cluny":
        size, _ = best_set(game.hands[winner], ranks_in_order(rules))
        return [("5.32", pool) for pool, least in (("gleich", 3), ("mornifle", 4)) if size >= least]
    return []


def award_gleich(game: Game) -> Game:
    """5.34: on the gleich board, that pool is paid when the betting has ended."""
    if game.table.rules.board != "gleich" or (seat := gleich_winner(game)) is None:
        return game
    return record(game, take_pool(game, "5.34", "gleich", seat))


def gleich_winner(game: Game) -> Seat | None:
    """5.34: the highest three of a kind with a trump takes gleich, else the highest of any."""
    threes = threes_of_a_kind(game)
    return max(threes)[-1] if threes else None


def threes_of_a_kind(game: Game) -> list[tuple[bool, int, Seat]]:
    """5.35: every group of three or four, in any hand: has it a trump, its rank, its holder."""
    order = game.table.pack.ranks
    return [
        (rank + game.round.trump in hand, order.index(rank), seat)
        for seat, hand in enumerate(game.hands)
        for rank, size in Counter(card[0] for card in hand).items()
        if size >= 3
    ]
