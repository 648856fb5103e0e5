"""A reading that builds on what the rule gives."""

from collections.abc import Callable

from poch_conformance.readings import Game, Paid, pay, reading, within_means


@reading("6.26", replaces="runs.going_out_payments")
def going_out_takes_the_board(ref: Callable[..., list[Paid]], game: Game, seat: int) -> list[Paid]:
    """The seat that goes out also takes all the pools that are left on the board."""
    pools = [pay(pool, seat, chips) for pool, chips in game.pools.items() if pool != "house"]
    return within_means(game, [*ref(game, seat), *pools])
