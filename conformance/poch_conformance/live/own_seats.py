"""The seats that an engine plays itself: those that it tells of (9.13), and those it does not."""

from collections import Counter

import attrs

from poch_conformance.misreadings.played_rules import legal_moves
from poch_conformance.protocol.messages import State
from poch_conformance.protocol.notation import only_move
from poch_conformance.referee.result import Step
from poch_ref import Game

_ENOUGH_SKIPS = 10
_ENOUGH_STATES = 150  # at one table: if every seat had a turn by then, none is the engine's

Place = tuple[int, int]  # the size of the table, and a seat at it


@attrs.define
class OwnSeats:
    """`skipped` counts the choices that a seat was due, in replies that did not stop for it."""

    told: set[Place] = attrs.Factory(set)
    choosing: set[int] = attrs.Factory(
        set
    )  # tables at which it has made a move that was not forced
    asked: set[Place] = attrs.Factory(set)
    skipped: Counter[Place] = attrs.Factory(Counter)
    states: Counter[int] = attrs.Factory(Counter)

    def note(self, state: State, step: Step, *, wrong: bool) -> None:
        players = len(state.stacks)
        self.states[players] += 1
        if state.turn is not None:
            self.asked.add((players, state.turn))
        if state.made:
            self.told.update((players, each.seat) for each in state.made)
            if players not in self.choosing and not all(map(_is_forced, step.games[:-1])):
                self.choosing.add(players)
        elif wrong and step.games and (due := step.games[-1].turn) not in (None, state.turn):
            self.skipped[players, due or 0] += 1

    def merge(self, other: "OwnSeats") -> None:
        self.told |= other.told
        self.choosing |= other.choosing
        self.asked |= other.asked
        self.skipped.update(other.skipped)
        self.states.update(other.states)

    def untold(self) -> str | None:
        """What to tell an author whose engine always moves for some seats, and does not say so."""
        silent = {place for place in self.skipped if place not in self.asked}
        if self.told or sum(self.skipped[place] for place in silent) < _ENOUGH_SKIPS:
            return None
        for players, states in self.states.items():
            everyone = all((players, seat) in self.asked for seat in range(players))
            if everyone and states >= min(_ENOUGH_STATES, self.states.total() / 4):
                return None
        players = max(
            self.states, key=lambda size: sum(self.skipped[p] for p in silent if p[0] == size)
        )
        seats = [seat for seat in range(players) if (players, seat) not in self.asked]
        enough = max(self.skipped[players, seat] for seat in seats) >= _ENOUGH_SKIPS / 2
        return silent_seats_text(seats, players) if enough else None

    def note_for_report(self) -> str | None:
        own = sorted({seat for _, seat in self.told - self.asked})
        if not own:
            return None
        where = "only at the other seats" if self.asked else "only between rounds"
        return (
            f"The engine plays {_seats(own)} itself. Their moves were judged, but the suite could"
            f" not choose them, and tried illegal moves {where}."
        )


def _is_forced(game: Game) -> bool:
    return only_move(legal_moves(game)) is not None


def silent_seats_text(seats: list[int], players: int) -> str:
    return (
        f"At a table of {players} the engine never stops for {_seats(seats)}, so it seems to make"
        " those moves itself. List them in `made` (`poch explain 9.13`), or let every seat wait for"
        " its move."
    )


def _seats(seats: list[int]) -> str:
    return f"seat{'s' * (len(seats) > 1)} {', '.join(map(str, seats))}"
