"""A reading that adds a payment."""

from collections.abc import Callable

from poch_conformance.readings import (
    Game,
    Move,
    Moved,
    Paid,
    Pass,
    history,
    pay,
    reading,
    within_means,
)


@reading("5.3", replaces="betting.move_payments")
def entry_to_the_poch(
    ref: Callable[..., list[Paid]], game: Game, seat: int, move: Move
) -> list[Paid]:
    """With its first bet or call, a seat pays one more chip into the poch pool, if it has one."""
    moves = [each.move for each in history(game) if isinstance(each, Moved) and each.seat == seat]
    stakes = [each for each in moves if not isinstance(each, Pass)]
    is_entering = not isinstance(move, Pass) and len(stakes) == 1
    return within_means(game, [pay(seat, "poch", 1)]) if is_entering else []
