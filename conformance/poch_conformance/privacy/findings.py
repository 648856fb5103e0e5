"""What the search for leaks has found, and whether rule 2.13 has earned a pass."""

from collections import Counter
from collections.abc import Iterator

import attrs

from poch_conformance.privacy.peeking import Peeks
from poch_conformance.privacy.positions import Position
from poch_conformance.referee.result import Failure
from poch_conformance.text import printable

PHASES = {"bet": "betting", "play": "play-out"}
OTHER_SEED, LATER_ROUND = "another seed", "a later round"  # kinds of twin, besides the phases

_PARTS_NAMED = 3


def is_within(path: str, outer: str) -> bool:
    """Whether a path in a view, such as `view.table.aces`, is the other or lies inside it."""
    return f"{path}.".startswith(f"{outer}.")


@attrs.define
class Privacy:
    leaks: dict[str, Failure] = attrs.Factory(dict)  # by the path in the view that has each
    uncompared: dict[str, str] = attrs.Factory(dict)  # by the place in the view: why
    card_ids: dict[str, str] = attrs.Factory(dict)  # the same, for ids that may stand for cards
    compared: Counter[str] = attrs.Factory(Counter)  # pairs of views, by kind of twin
    positions: Counter[Position] = attrs.Factory(Counter)  # the same, by position
    peeks: Peeks = attrs.Factory(Peeks)

    def merge(self, other: "Privacy") -> None:
        self.leaks = other.leaks | self.leaks
        self.uncompared = other.uncompared | self.uncompared
        self.card_ids = other.card_ids | self.card_ids
        self.compared.update(other.compared)
        self.positions.update(other.positions)
        self.peeks.merge(other.peeks)

    def failures(self) -> Iterator[Failure]:
        for path, leak in self.leaks.items():
            if not any(inner != path and is_within(inner, path) for inner in self.leaks):
                yield leak
        yield from self.peeks.failures()

    def doubts(self) -> list[str]:
        """What was seen that may be a leak, or had to be left out of the comparison."""
        doubts = self.uncompared | self.card_ids
        named = [f"`{printable(place)}` {why}" for place, why in doubts.items()]
        if more := len(named[_PARTS_NAMED:]):
            named[_PARTS_NAMED:] = [f"{more} more could not be compared either"]
        return [*named, *self.peeks.doubts()]

    def why_no_pass(self, *, has_computer_players: bool) -> str | None:
        named = self.doubts()
        if has_computer_players and self.peeks.are_too_few():
            named.append("too few twin games to tell whether computer players use hidden cards")
        for phase, name in PHASES.items():
            if not self.compared[phase] and not named:
                named.append(f"needs more requests, to compare views in the {name}")
        return "; ".join(named) or None
