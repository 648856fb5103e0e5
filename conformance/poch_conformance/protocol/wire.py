"""The exact form of each value and reply on the pipe: what the decoder and the schema rest on."""

import re
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from poch_conformance.protocol.messages import MadeMove, Phase, RulesJson

SUITS = tuple("cdhs")
CARDS = tuple(rank + suit for rank in "23456789TJQKA" for suit in SUITS)
POOLS = (
    *("ace", "king", "queen", "jack", "ten", "marriage", "sequence"),
    *("poch", "centre", "gleich", "mornifle", "house"),
)
PLAIN_MOVES = frozenset(
    ["pass", "call", *(f"play {card}" for card in CARDS), *(f"suit {suit}" for suit in SUITS)]
)
IDLE_PHASES = ("deal", "over")

_AMOUNT = "-?[0-9]{1,30}"
_POOL = "|".join(POOLS)
_NOT_BET = f"pass|call|play [2-9TJQKA][cdhs]|suit [cdhs]|ante(?: (?:{_POOL}))*"
# These three are also in the schema, so they keep to what every dialect of patterns has.
MOVE_FORM = f"bet {_AMOUNT}|{_NOT_BET}"
LEGAL_ENTRY_FORM = rf"bet {_AMOUNT}(?:\.\.(?:{_AMOUNT})?)?|{_NOT_BET}"
REPEATED_POOL = "|".join(f" {pool}(?: .*)? {pool}(?: |$)" for pool in POOLS)
MOVE = re.compile(f"(?!ante.*(?:{REPEATED_POOL}))(?:{MOVE_FORM})")
LEGAL_ENTRY = re.compile(f"(?!ante.*(?:{REPEATED_POOL}))(?:{LEGAL_ENTRY_FORM})")
LONGEST_MOVE = 120

if TYPE_CHECKING:
    Card = str
    Pool = str
else:
    Card = Literal[CARDS]
    Pool = Literal[POOLS]


class WireState(Struct, gc=False):
    """What an engine shows of its game."""

    phase: Phase
    stacks: tuple[int, ...]
    pools: dict[Pool, int]
    turn: int | None = None
    hands: tuple[tuple[Card, ...], ...] | None = None
    legal: tuple[str, ...] | None = None
    winners: tuple[int, ...] | None = None


class Envelope(Struct, kw_only=True, gc=False):
    """What any reply may hold. By itself it is an `unsupported` or an `error`."""

    id: int
    refused: str | None = None
    unsupported: str | None = None
    error: Any = None


class HelloReply(Envelope):
    """The reply to `hello`."""

    protocol: int
    name: str
    version: str | int | float
    rules: tuple[RulesJson, ...]
    players: tuple[int, ...]
    can: tuple[Any, ...] | None = None


class StateReply(Envelope):
    """The reply to `new` or `move`, and every refusal."""

    state: WireState
    made: tuple[MadeMove, ...] | None = None


class DealReply(Envelope):
    """The reply to `deal`."""

    dealer: int
    hands: tuple[tuple[Card, ...], ...]
    turned: Card
    state: WireState
    made: tuple[MadeMove, ...] | None = None


class RankReply(Envelope):
    """The reply to `rank`."""

    order: tuple[Literal[-1, 0, 1], ...]


class ViewReply(Envelope):
    """The reply to `view`."""

    view: Any
