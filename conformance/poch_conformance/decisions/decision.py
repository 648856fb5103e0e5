"""A decision: a function of the reference that answers one question with a plain value."""

from collections.abc import Callable, Iterable
from typing import Any

import attrs

from poch_conformance.misreadings.rewire import Function
from poch_ref import Game
from poch_ref.equipment import Seat

Answers = Callable[..., Iterable[Any]]  # takes the right answer, the `Gap`, and the arguments


def no_answers(*_: object) -> tuple[()]:
    return ()


def any_seat_or_none(seat: Seat | None, gap: object, game: Game, *_: object) -> list[Seat | None]:
    return [*game.round.seats, None]


@attrs.frozen(eq=False)
class Decision:
    """`rules` takes the right answer, another and the arguments, and names what the other breaks.

    `others` are a few answers that a slip might give, so it says much if one of them fits.
    `loose` ones are cut to fit the engine's reply, and say little more than where it went wrong.
    """

    function: Function
    rules: Callable[..., Iterable[str]]
    others: Answers = no_answers
    loose: Answers = no_answers
    moves_chips: bool = False  # a wrong answer may show in nothing but the chips
    is_remembered: bool = False  # a wrong answer may show only some moves later
    is_habit: bool = False  # `others` come in a fixed order, and each is tried on all calls at once
