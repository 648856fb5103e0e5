"""The state of a game: a table, its chips and cards, and the stage that play has reached."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal, NoReturn

import attrs

from poch_ref.equipment import Board, Card, Hand, Pack, Pool, Rank, Seat, Seats, Suit
from poch_ref.events import Anted, Event, Paid
from poch_ref.options import RuleSet

Phase = Literal["deal", "ante", "bet", "play", "over"]


class FrozenDict(dict[Any, Any]):
    """A dict that cannot change. Unlike a mapping proxy, it hashes, pickles and goes into JSON."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type, tuple[dict[Any, Any]]]:
        return FrozenDict, (dict(self),)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a game cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


@attrs.frozen(slots=False)
class Table:
    """What is fixed for the whole game."""

    rules: RuleSet
    players: int
    pack: Pack
    board: Board


@attrs.frozen(slots=False)
class Round:
    """The round in play or, in phase `deal`, the next one."""

    number: int
    dealer: Seat
    seats: Seats  # those that play, in seat order
    turned: Card = ""  # none before the deal
    trump: Suit = ""

    def clockwise_from(self, seat: Seat) -> Seats:
        """This seat, then the others that play."""
        place = self.seats.index(seat)
        return self.seats[place:] + self.seats[:place]

    def left_of(self, seat: Seat) -> Seat:
        return self.seats[(self.seats.index(seat) + 1) % len(self.seats)]


@attrs.frozen(slots=False)
class BeforeDeal:
    phase: ClassVar[Phase] = "deal"
    turn: ClassVar[None] = None


@attrs.frozen(slots=False)
class Choosing:
    """The seats choose their pools. `paid` holds the choices so far."""

    phase: ClassVar[Phase] = "ante"
    turn: Seat
    paid: Mapping[Seat, frozenset[Pool]]


@attrs.frozen(slots=False)
class Betting:
    phase: ClassVar[Phase] = "bet"
    turn: Seat
    waiting: Seats  # the seats that are due a turn after this one
    still_in: Seats  # in seat order
    stakes: tuple[int, ...]
    opener: Seat | None = None  # as long as nobody has raised the opening bet
    last_word: bool = False


@attrs.frozen(slots=False)
class Suits:
    """The boxed play-out: a seat opens, follows with the card `due`, or names a suit."""

    phase: ClassVar[Phase] = "play"
    turn: Seat
    order: str = ""  # the ranks in this round's direction; none before the first card
    due: Card | None = None


@attrs.frozen(slots=False)
class ThirtyOne:
    phase: ClassVar[Phase] = "play"
    turn: Seat
    total: int = 0


@attrs.frozen(slots=False)
class Stops:
    """Both kinds of stops: a seat leads, or follows with `rank` (of `suit`, if there is one)."""

    phase: ClassVar[Phase] = "play"
    turn: Seat
    rank: Rank | None = None
    suit: Suit | None = None


@attrs.frozen(slots=False)
class Over:
    phase: ClassVar[Phase] = "over"
    turn: ClassVar[None] = None
    winners: Seats


Stage = BeforeDeal | Choosing | Betting | Suits | ThirtyOne | Stops | Over


@attrs.frozen(slots=False)
class Game:
    """A game at one moment. `events` tells what the last deal or move brought about.

    2.13: it holds every hand, so it is not for a player's eyes.
    """

    table: Table
    round: Round
    stacks: tuple[int, ...]
    pools: Mapping[Pool, int]  # empty pools are left out
    hands: tuple[Hand, ...]
    stage: Stage
    events: tuple[Event, ...] = ()

    @property
    def phase(self) -> Phase:
        return self.stage.phase

    @property
    def turn(self) -> Seat | None:
        return self.stage.turn

    @property
    def pack(self) -> tuple[Card, ...]:
        """The cards to shuffle for a deal."""
        return self.table.pack.cards

    @property
    def winners(self) -> Seats:
        return self.stage.winners if isinstance(self.stage, Over) else ()


def changed(game: Game, **changes: Any) -> Game:
    """A copy in which these fields differ. It does what `attrs.evolve` does, only sooner."""
    copy = object.__new__(Game)
    object.__setattr__(copy, "__dict__", {**game.__dict__, **changes})
    return copy


def enter(game: Game, stage: Stage, *events: Event) -> Game:
    """Go on to another stage."""
    return changed(game, stage=stage, events=game.events + events)


def record(game: Game, *events: Event) -> Game:
    """Add to what has happened, and move the chips of each payment (8.1: none is lost)."""
    stacks, pools = list(game.stacks), dict(game.pools)
    for event in events:
        if isinstance(event, Anted):
            for pool in event.pools:
                chips = event.each - event.short if pool == event.pools[-1] else event.each
                stacks[event.seat] -= chips
                pools[pool] = pools.get(pool, 0) + chips
        elif isinstance(event, Paid):
            if isinstance(event.source, int):
                stacks[event.source] -= event.chips
            elif left := pools.pop(event.source, 0) - event.chips:
                pools[event.source] = left
            if isinstance(event.target, int):
                stacks[event.target] += event.chips
            elif event.chips:
                pools[event.target] = pools.get(event.target, 0) + event.chips
    return changed(game, stacks=tuple(stacks), pools=FrozenDict(pools), events=game.events + events)


def take_pool(game: Game, rule: str, pool: Pool, taker: Seat | Pool) -> Paid:
    """The payment of all that lies in a pool."""
    return Paid(rule, pool, taker, game.pools.get(pool, 0))


def ante_pools(table: Table) -> tuple[Pool, ...]:
    """2.1: the board's pools that take an ante, with the centre or without."""
    pools = table.board.ante_pools
    if "centre" in pools and not table.rules.centre_ante:
        return tuple(pool for pool in pools if pool != "centre")
    return pools


def ante_cost(table: Table) -> int:
    """2.1: what a full ante costs one seat."""
    return len(ante_pools(table)) * table.rules.ante_chips


def holder_of(game: Game, card: Card) -> Seat | None:
    for seat, hand in enumerate(game.hands):
        if card in hand:
            return seat
    return None
