"""The state of a game: a table, its chips and cards, and the stage that play has reached."""

from collections.abc import Mapping
from typing import ClassVar, Literal

import attrs

from poch_ref.equipment import Board, Card, Hand, Pack, Pool, Rank, Suit
from poch_ref.events import Event, Paid, Seat
from poch_ref.options import RuleSet

Phase = Literal["deal", "ante", "bet", "play", "over"]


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
    seats: tuple[Seat, ...]  # those that play, in seat order
    turned: Card = ""  # none before the deal

    @property
    def trump(self) -> Suit:
        """2.11: the suit of the turned card."""
        return self.turned[1]

    def clockwise_from(self, seat: Seat) -> tuple[Seat, ...]:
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
    waiting: tuple[Seat, ...]  # the seats that are due a turn after this one
    still_in: tuple[Seat, ...]  # in seat order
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
    winners: tuple[Seat, ...]


Stage = BeforeDeal | Choosing | Betting | Suits | ThirtyOne | Stops | Over


@attrs.frozen(slots=False)
class Game:
    """A game at one moment. `events` tells what the last deal or move brought about."""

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
    def winners(self) -> tuple[Seat, ...]:
        return self.stage.winners if isinstance(self.stage, Over) else ()


def enter(game: Game, stage: Stage, *events: Event) -> Game:
    """Go on to another stage."""
    told = game.events + events
    return Game(game.table, game.round, game.stacks, game.pools, game.hands, stage, told)


def record(game: Game, *events: Event) -> Game:
    """Add to what has happened, and move the chips of each payment (8.1: none is lost)."""
    stacks, pools = list(game.stacks), dict(game.pools)
    for event in events:
        if isinstance(event, Paid):
            if isinstance(event.source, int):
                stacks[event.source] -= event.chips
            elif left := pools.pop(event.source, 0) - event.chips:
                pools[event.source] = left
            if isinstance(event.target, int):
                stacks[event.target] += event.chips
            elif event.chips:
                pools[event.target] = pools.get(event.target, 0) + event.chips
    told = game.events + events
    return Game(game.table, game.round, tuple(stacks), pools, game.hands, game.stage, told)


def take_pool(game: Game, rule: str, pool: Pool, taker: Seat | Pool) -> Paid:
    """The payment of all that lies in a pool."""
    return Paid(rule, pool, taker, game.pools.get(pool, 0))


def holder_of(game: Game, card: Card) -> Seat | None:
    for seat, hand in enumerate(game.hands):
        if card in hand:
            return seat
    return None


def seat_order(players: int, dealer: Seat) -> tuple[Seat, ...]:
    """1.10: clockwise from the eldest, who sits at the dealer's left."""
    return (*range(dealer + 1, players), *range(dealer + 1))


def shares(chips: int, among: int) -> list[int]:
    """4.10, 4.11, 7.14: equal shares; the odd chips go one each to the first."""
    each, odd = divmod(chips, among)
    return [each + 1] * odd + [each] * (among - odd)
