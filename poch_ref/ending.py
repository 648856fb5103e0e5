"""Chapter 7: the end of a round, and of the game."""

from poch_ref.equipment import Pool, Seat, Seats, seat_order, shares
from poch_ref.events import Noted, Paid
from poch_ref.state import BeforeDeal, Game, Over, Round, ante_cost, changed, enter, record


def end_round(game: Game) -> Game:
    """7.8: going out wins only the round. 7.5: only now is a seat judged broke."""
    if game.table.rules.leftover == "house-each-round":
        game = clear_board(game, "7.2", "house")
    solvent = tuple(seat for seat in game.round.seats if not is_broke(game, seat))
    if rule := reason_to_end(game, solvent):
        return end_game(game, rule)
    return next_round(game, solvent)


def is_broke(game: Game, seat: Seat) -> bool:
    """Whether the seat has too few chips for another round."""
    rules = game.table.rules
    if rules.debt:
        return False  # 7.1
    if rules.ante == "chosen" or rules.broke == "plays-short":
        return game.stacks[seat] <= 0  # 7.4
    return game.stacks[seat] < ante_cost(game.table)  # 7.3


def reason_to_end(game: Game, solvent: Seats) -> str | None:
    """The rule that ends the game, if one does."""
    rules = game.table.rules
    if game.round.number == rules.rounds:
        return "7.7"
    if rules.broke != "sits-out":
        return "7.6" if solvent != game.round.seats else None
    fewest = 2 if rules.base == "boxed" or game.table.players == 2 else 3
    return "7.12" if len(solvent) < fewest else None


def next_round(game: Game, solvent: Seats) -> Game:
    """7.10: the others play on as a table without the broke seats. 7.8: all chips carry over."""
    players, dealer = game.table.players, next_dealer(game, solvent)
    seats = tuple(seat for seat in seat_order(players, dealer) if seat in solvent)
    leaving = [Noted("7.10", "sits-out", seat) for seat in game.round.seats if seat not in solvent]
    rule = "7.9" if (game.round.dealer + 1) % players in solvent else "7.11"
    told = (*game.events, *leaving, Noted(rule, "deals-next", dealer))
    following = Round(game.round.number + 1, dealer, seats)
    return changed(game, round=following, hands=((),) * players, stage=BeforeDeal(), events=told)


def next_dealer(game: Game, solvent: Seats) -> Seat:
    """7.9: the deal passes to the left. 7.11: past any seat that sits out."""
    return solvent[0]


def end_game(game: Game, rule: str) -> Game:
    """7.13: what is left on the board stays there, unless an option clears it."""
    game = record(game, Noted(rule, "game-over"))
    if game.table.rules.leftover == "split":
        game = split_board(game)
    if game.table.rules.leftover == "house-at-end":
        game = clear_board(game, "7.15", "house")
    return enter(game, Over(richest_seats(game)))


def clear_board(game: Game, rule: str, into: Pool) -> Game:
    """Move what is left on the board into one pool."""
    return record(game, *leftovers(game, rule, into))


def leftovers(game: Game, rule: str, into: Pool) -> list[Paid]:
    """7.2, 7.15: every pool of the board is emptied into this one."""
    pools = sorted(pool for pool in game.pools if pool not in ("house", into))
    return [Paid(rule, pool, into, game.pools[pool]) for pool in pools]


def split_board(game: Game) -> Game:
    """7.14: the pools are heaped together, and the heap is shared."""
    heap = game.table.board.stake_pool
    game = clear_board(game, "7.14", heap)
    return record(game, *final_shares(game, heap))


def final_shares(game: Game, heap: Pool) -> list[Paid]:
    """7.14: all seats have a share, even those that sat out."""
    seats = seat_order(game.table.players, game.round.dealer)
    won = zip(seats, shares(game.pools.get(heap, 0), len(seats)), strict=True)
    return [Paid("7.14", heap, seat, share) for seat, share in won]


def richest_seats(game: Game) -> Seats:
    """7.16: the largest stack wins, even if its seat sat out. Equal stacks share the win."""
    return tuple(seat for seat, stack in enumerate(game.stacks) if stack == max(game.stacks))
