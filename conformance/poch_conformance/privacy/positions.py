"""The positions in which a view may differ, so that the search for leaks can try each of them.

An engine that turns cards up too soon does so for a reason: a seat has passed, say, or is all in.
"""

from collections.abc import Iterable, Iterator

from poch_ref import Game
from poch_ref.events import Moved, Paid
from poch_ref.state import Betting

Position = tuple[object, ...]


def positions(game: Game, viewer: int, hidden: Iterable[int], *, refused: bool) -> set[Position]:
    """What marks this moment for the viewer. `hidden` are the seats whose cards are in question.

    `refused` tells whether the viewer has just tried an illegal move.
    """
    marks: list[Position] = [("event", type(event).__name__) for event in game.events]
    marks += [("rule", event.rule) for event in game.events if isinstance(event, Paid)]
    marks += [("viewer", role) for role in _roles(game, viewer)]
    marks += [("other", role) for seat in hidden if seat != viewer for role in _roles(game, seat)]
    marks += [("players", game.table.players), ("seat", viewer)]
    setting = game.phase, game.round.number > 1, viewer in game.round.seats, refused
    return {(*setting, *mark) for mark in marks}


def weight_of(position: Position) -> int:
    """It is another seat's cards that leak, so what that seat has done matters most."""
    return 4 if "other" in position else 1


def _roles(game: Game, seat: int) -> Iterator[object]:
    stage = game.stage
    if seat not in game.round.seats:
        yield "sits out"
        return
    yield from ["to move"] * (seat == game.turn)
    yield from ["dealer"] * (seat == game.round.dealer)
    yield from ["has no chips"] * (game.stacks[seat] <= 0)
    yield from ["has one card"] * (len(game.hands[seat]) == 1)
    if isinstance(stage, Betting):
        stake = stage.stakes[seat]
        yield seat in stage.still_in, stake > 0, stake == max(stage.stakes), game.stacks[seat] > 0
    for event in game.events:
        if isinstance(event, Moved) and event.seat == seat:
            yield type(event.move).__name__
        elif isinstance(event, Paid) and event.target == seat:
            yield "was paid"
