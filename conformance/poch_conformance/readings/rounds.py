"""What a round has besides, under a user's readings: a memory, and a watch on the laws."""

from itertools import takewhile

from poch_conformance.errors import ReadingError
from poch_conformance.files import place
from poch_conformance.misreadings.catalogue.helpers import recall, remember
from poch_conformance.misreadings.misreading import OWN_READINGS
from poch_conformance.misreadings.played_rules import misreadings_in, own_readings_in
from poch_conformance.misreadings.rewire import Function
from poch_conformance.readings.payments import overdrawn
from poch_ref import Bet, Game, Move, Play, legal_moves, make_move
from poch_ref.dealing import start_round
from poch_ref.equipment import Card, Hand
from poch_ref.events import Event, Moved

_ENDLESS = 40  # moves in a row, with no bet and no card: four laps of the largest table


def history(game: Game) -> tuple[Event, ...]:
    """All that has happened in this round, in order."""
    earlier: tuple[Event, ...] = recall(game, "earlier", ())
    return (*earlier, *game.events) if game.round.turned else ()


def _start_round(ref: Function, game: Game, hands: tuple[Hand, ...], turned: Card) -> Game:
    return _lawful(game, ref(remember(game, "earlier", ()), hands, turned))


def _make_move(ref: Function, game: Game, seat: int | None, move: Move) -> Game:
    return _lawful(game, ref(remember(game, "earlier", history(game)), seat, move))


def _lawful(before: Game, game: Game) -> Game:
    """If a catalogued misreading is being tried as well, a broken law may be its doing."""
    rules = game.table.rules
    if all(each.file for each in misreadings_in(rules)) and (law := _broken_law(before, game)):
        own = own_readings_in(rules) or OWN_READINGS.values()
        named = " and ".join(f"{each.id} ({place(str(each.file), each.line)})" for each in own)
        raise ReadingError(f"With the reading {named}, {law}.")
    return game


def _broken_law(before: Game, game: Game) -> str | None:
    if (debt := overdrawn(game)) and not overdrawn(before):
        return debt
    if game.turn is not None and not legal_moves(game):
        return f"seat {game.turn} is to move and has no move, against the law 8.6"
    if len(events := history(game)) > _ENDLESS:
        moves = (each.move for each in reversed(events) if isinstance(each, Moved))
        if len([*takewhile(lambda move: not isinstance(move, Bet | Play), moves)]) >= _ENDLESS:
            return "a round never ends, against the law 8.7"
    return None


AROUND_EACH_STEP = ((start_round, _start_round), (make_move, _make_move))
