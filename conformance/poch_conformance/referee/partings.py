"""How a reply can part from the rules. These are values; `report` puts them into words."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

import attrs

from poch_conformance.protocol.messages import Broken, PlayRequest, State
from poch_conformance.protocol.notation import state_of
from poch_conformance.protocol.states import differences, same_hands
from poch_conformance.protocol.valid_deals import DealFault
from poch_ref import Game, RuleSet
from poch_ref.equipment import Hand
from poch_ref.errors import Veto

AT_ILLEGAL_MOVE = ", at an illegal move"

_REQUEST = re.compile(r"`(?:new|deal|move|rank|view)`(?: \([^)]*\))?")
_VARYING = re.compile(r"""\b[2-9TJQKA][cdhs]\b|-?\b\w*\d\w*|"[^"]*"|'[^']*'|[\[{].*[]}]""")


class Gap(NamedTuple):
    """The engine's chips less the reference's, wherever they differ."""

    seats: dict[int, int]
    pools: dict[str, int]

    @property
    def size(self) -> int:
        return sum(map(abs, (*self.seats.values(), *self.pools.values())))


@attrs.frozen
class WrongState:
    """`games` lead from the last state that the engine showed to the one that `seen` should be."""

    aspect: Literal["chips", "ending", "turn", "legal", "winners"]
    games: tuple[Game, ...]
    seen: State

    @property
    def gap(self) -> Gap:
        return gap_between(self.games[-1], self.seen)


@attrs.frozen
class WrongMove:
    """A move or a deal, asked in the last of `games`. There is a `veto` if it is illegal.

    There are several games if the move stood in a list, and nobody saw the states on the way.
    """

    answer: Literal["accepted", "refused", "unsupported"]
    games: tuple[Game, ...]
    request: PlayRequest
    veto: Veto | None = None


@attrs.frozen
class WrongDealer:
    """`game` is the one that was to be dealt. A record shows who dealt only by the play."""

    game: Game
    got: int
    rules: tuple[str, ...]
    is_inferred: bool = False


@attrs.frozen
class WrongCards:
    game: Game
    fault: DealFault


@attrs.frozen
class WrongSetUp:
    """`due` is the engine's own set-up, with only this part put right."""

    part: Literal["phase", "stacks", "pools"]
    rule: str
    due: Game
    seen: State
    any_equal_stacks: bool = False  # would have done


@attrs.frozen
class WrongOrder:
    """A comparison of two hands. `all_are_reversed` if the whole reply has the wrong signs."""

    rules: RuleSet
    trump: str
    hands: tuple[Hand, Hand]
    due: int
    got: int
    all_are_reversed: bool = False


@attrs.frozen
class BrokenLaw:
    """The law's own words. `beneath` is how the same reply parts from the reference, if it does."""

    rule: str
    message: str
    expected: str = ""
    got: str = ""
    beneath: "Parting | None" = None
    assertion: str = ""  # of a user's law: the one that fails, as it is written

    @property
    def is_own(self) -> bool:
        return bool(self.assertion)


@attrs.frozen
class Crash:
    """A reply that cannot be used, or none at all."""

    broken: Broken
    at_illegal_move: bool = False

    @property
    def cause(self) -> str:
        """The first and last line of what went wrong, less what varies between games."""
        lines = _VARYING.sub("", _REQUEST.sub("", self.broken.message)).strip().split("\n")
        words = " ".join(" ".join(dict.fromkeys((lines[0], lines[-1]))).split())
        where = AT_ILLEGAL_MOVE * (self.at_illegal_move and self.broken.rule != "9.4")
        return f"{words}{where}" or self.broken.rule


Parting = (
    WrongState | WrongMove | WrongDealer | WrongCards | WrongSetUp | WrongOrder | BrokenLaw | Crash
)


def gap_between(game: Game, seen: State) -> Gap:
    found = differences(state_of(game), seen)
    return Gap(
        {each.key: each.got - each.expected for each in found if each.field == "stacks"},
        {each.key: each.got - each.expected for each in found if each.field == "pools"},
    )


def wrong_state(games: Sequence[Game], seen: State, first: int = 1) -> WrongState:
    """The games from `first` on are a chain of forced moves, and `seen` is not on it."""
    if (place := placed(games, seen, first)) is not None:
        game = games[place]
        cleared = game.table.rules.leftover in ("split", "house-at-end")
        ends_otherwise = game.phase != seen.phase and (cleared or not gap_between(game, seen).size)
        return WrongState("ending" if ends_otherwise else "chips", tuple(games[: place + 1]), seen)
    reached = sum(_has_played(seen, game) for game in games[first:])
    return WrongState("turn", tuple(games[: first + max(1, reached)]), seen)


def placed(games: Sequence[Game], seen: State, first: int = 0) -> int | None:
    """Which of these states the engine is in, if chips and the end of the game are left aside."""
    places = [
        index
        for index, game in enumerate(games[first:], first)
        if game.turn == seen.turn
        and (
            seen.hands is None or (game.phase == seen.phase and same_hands(game.hands, seen.hands))
        )
    ]
    if games[first].phase == "bet" == seen.phase and not gap_between(games[first], seen).size:
        # No forced stake was paid, so the engine has another seat in mind, not other chips.
        places = [index for index in places if not gap_between(games[index], seen).size]
    return min(places, key=lambda index: gap_between(games[index], seen).size, default=None)


def _has_played(seen: State, game: Game) -> bool:
    """Whether every card that is gone in `game` is gone in the engine too."""
    if seen.hands is None or game.turn is None:
        return seen.hands is None
    return all(
        set(theirs) <= set(ours) for ours, theirs in zip(game.hands, seen.hands, strict=True)
    )
