"""What crosses the pipe (chapter 9), as typed values."""

from typing import Any, Literal, NamedTuple

from msgspec import Struct

Phase = Literal["deal", "ante", "bet", "play", "over"]
Hands = tuple[tuple[str, ...], ...]
RulesJson = dict[str, Any]

ABILITIES = ("deal", "stacks", "pools", "dealer", "rank", "view", "ahead")


class _Request(Struct, tag_field="op", kw_only=True, omit_defaults=True):
    id: int = -1  # the link numbers each request as it sends it


class HelloRequest(_Request, tag="hello"):
    """Ask who the adapter is and what it can do."""

    protocol: int


class NewRequest(_Request, tag="new"):
    """Drop the game in progress and set up another."""

    players: int
    rules: RulesJson | None = None
    seed: int | None = None
    stacks: tuple[int, ...] | None = None
    pools: dict[str, int] | None = None
    dealer: int | None = None


class DealRequest(_Request, tag="deal"):
    """Start a round, with these cards or, if there are none, with a shuffle."""

    hands: Hands | None = None
    turned: str | None = None


class MoveRequest(_Request, tag="move"):
    """Make one move, such as `bet 3` or `play Ah`."""

    seat: int
    move: str


class RankRequest(_Request, tag="rank"):
    """Compare pairs of hands."""

    trump: str
    pairs: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...]
    rules: RulesJson | None = None


class ViewRequest(_Request, tag="view"):
    """Ask for all that the engine would now send to one seat's player."""

    seat: int


PlayRequest = DealRequest | MoveRequest
Request = HelloRequest | NewRequest | DealRequest | MoveRequest | RankRequest | ViewRequest


class MadeMove(Struct, frozen=True):
    """A move that the engine made itself, for a computer player."""

    seat: int
    move: str


class State(Struct, omit_defaults=True):
    """What an engine shows of its game. On the pipe, `made` stands beside the state (9.13)."""

    phase: Phase
    stacks: tuple[int, ...]
    pools: dict[str, int]
    turn: int | None = None
    hands: Hands | None = None
    legal: tuple[str, ...] | None = None
    winners: tuple[int, ...] | None = None
    made: tuple[MadeMove, ...] | None = None


class Hello(Struct):
    """Who the adapter is, what it claims to play, and its optional abilities."""

    name: str
    version: str
    rules: tuple[RulesJson, ...]
    players: tuple[int, ...]
    can: tuple[str, ...] = ()


class Dealt(Struct):
    """The cards as dealt, and the state after the ante, the deal and the sweepstake."""

    dealer: int
    hands: Hands
    turned: str
    state: State


class Ranked(Struct):
    """Per pair 1, 0 or -1, as the first hand is better, tied or worse."""

    order: tuple[int, ...]


class Viewed(Struct):
    """One seat's view, as any JSON value."""

    view: Any


class Refused(Struct):
    """The engine rejects the move; `state` is the game as it still stands."""

    text: str
    state: State


class Unsupported(Struct):
    """The engine's interface cannot express the request. Nothing changed."""

    text: str


class Broken(Struct):
    """No usable reply came: `rule` (9.1 to 9.5) is broken, and `message` says how."""

    rule: str
    message: str
    raw: str | None = None  # the line that came, if one did
    salvaged: "State | Dealt | Refused | None" = None  # the reply, less pools of unknown names
    stray_chips: int = 0  # that lay in such a pool


Reply = Hello | State | Dealt | Ranked | Viewed | Refused | Unsupported | Broken


class Exchange(NamedTuple):
    """A request and its reply; `line` is the reply's line in a transcript file, else 0."""

    request: Request
    reply: Reply
    line: int = 0
