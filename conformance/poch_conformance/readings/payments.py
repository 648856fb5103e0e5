"""Payments, as a reading writes them."""

from collections.abc import Iterable

import attrs

from poch_ref import Game
from poch_ref.equipment import Pool, Seat
from poch_ref.events import Paid
from poch_ref.state import record


def pay(source: Seat | Pool, target: Seat | Pool, chips: int) -> Paid:
    """Chips go from a seat or pool to a seat or pool, by the rule that the reading replaces."""
    return Paid("", source, target, chips)


def within_means(game: Game, payments: Iterable[Paid]) -> list[Paid]:
    """Each in turn, cut down to what its source then has. A seat on credit pays in full."""
    made = []
    for each in payments:
        if isinstance(each.source, str):
            most = game.pools.get(each.source, 0)
        else:
            most = each.chips if game.table.rules.debt else game.stacks[each.source]
        made.append(attrs.evolve(each, chips=min(each.chips, most)))
        game = record(game, made[-1])
    return made


def overdrawn(game: Game) -> str | None:
    """In words, a pool or seat that has paid chips that it did not have."""
    for pool, chips in game.pools.items():
        if chips < 0:
            return f"the {pool} pool is left with {chips} chips, against the law 8.1"
    for seat, chips in enumerate(game.stacks):
        if chips < 0 and not game.table.rules.debt:
            return f"seat {seat} is left with {chips} chips, and only rule 7.1 allows a debt"
    return None
