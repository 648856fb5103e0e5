"""The rule sets that have a name (1.15)."""

from typing import Any, NamedTuple


class Named(NamedTuple):
    """`table` is what its rule-set file would hold."""

    names: tuple[str, ...]
    about: str
    table: dict[str, Any]


def _variation(number: int, name: str, about: str, *, first: bool = True, **options: Any) -> Named:
    names = (f"variation-{number}", name) if first else (name,)
    form = "" if first else ", in its other form"
    about = f"Mailander's variation {number}{form}: {about}"
    return Named(names, about, {"base": "historic", "options": options})


# Stored files name this rule set, so it can take no more of the rulebook's words. 1.15 lists those.
_TO_THE_LETTER = [
    "short-ante-follows-the-printed-board",
    "call-matches-the-opening-bet",
    "call-needs-only-the-opening-bet",
    "first-direction-binds-later-openings",
    "empty-stack-ends-the-game-at-once",
]
NAMED = (
    _variation(1, "smallest-german", "the pack shrinks to fit the table", pack="smallest-german"),
    _variation(1, "smallest-french", "a French pack shrinks", first=False, pack="smallest-french"),
    _variation(2, "turned-to-dealer", "the turned card wins for the dealer", turned_card="dealer"),
    _variation(3, "turned-to-next", "the turned card wins for the next seat", turned_card="next"),
    _variation(4, "shared-board", "the board is shared out at the end", leftover="split"),
    _variation(
        5,
        "house-each-round",
        "the house clears the board after every round",
        leftover="house-each-round",
    ),
    _variation(
        5,
        "house-at-end",
        "the house clears the board at the end",
        first=False,
        leftover="house-at-end",
    ),
    _variation(6, "chosen-ante", "each seat picks the pools that it pays into", ante="chosen"),
    _variation(7, "stops-in-turn", "a stops game, played in turn", play_out="stops-in-turn"),
    _variation(7, "stops-in-suit", "the modern stops game", first=False, play_out="stops"),
    _variation(8, "any-run", "any run of trumps wins sequence", sequence="any-run"),
    _variation(9, "gleich-board", "a board of the 16th century", board="gleich", sequence="6-7-8"),
    _variation(10, "cluny-board", "the Cluny board, with nine pools in a ring", board="cluny"),
    Named(
        ("boxed-to-the-letter",),
        "The boxed game, nearer to its rulebook's words on four points, though not on all",
        {"base": "boxed", "house_rules": _TO_THE_LETTER},
    ),
    Named(
        ("german-box",),
        "The common German form: the whole pack is dealt, and eight pools take an ante",
        {"base": "boxed", "options": {"deal": "whole-pack", "centre_ante": False}},
    ),
)
BY_NAME = {name: each for each in NAMED for name in each.names}
