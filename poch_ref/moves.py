"""What a seat can do on its turn."""

import attrs

from poch_ref.equipment import Card, Pool, Suit


@attrs.frozen
class Ante:
    """Pay one chip into each of these pools."""

    pools: frozenset[Pool]


@attrs.frozen
class Pass:
    """Check or fold in the betting; in thirty-one, lay no card."""


@attrs.frozen
class Call:
    """Match the highest stake."""


@attrs.frozen
class Bet:
    """Open or raise, so that the seat's whole stake in this round is `stake`."""

    stake: int


@attrs.frozen
class Play:
    """Lay a card."""

    card: Card


@attrs.frozen
class NameSuit:
    """Name the suit that is played out next."""

    suit: Suit


Move = Ante | Pass | Call | Bet | Play | NameSuit


@attrs.frozen
class Bets:
    """In a list of legal moves: each `Bet` from `least` to `most` (None: no limit)."""

    least: int
    most: int | None
