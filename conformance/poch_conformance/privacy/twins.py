"""Twin rounds: the same to one seat, though the cards that it cannot see lie otherwise."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from random import Random

from poch_conformance.misreadings.played_rules import legal_moves, logic_of
from poch_conformance.misreadings.rewire import UNPLAYABLE
from poch_conformance.protocol.messages import Hands
from poch_conformance.protocol.notation import only_move
from poch_conformance.protocol.states import same_hands
from poch_ref import Game, Play, RuleSet
from poch_ref.equipment import Card
from poch_ref.events import Contested, Moved, Paid
from poch_ref.ranking import best_set, ranks_in_order

RULE = "2.13"
HEAD_START = 0.2  # of a check's requests, with which a test tries each kind of twin at once

_TRIES = 12


def phases_of(rules: RuleSet) -> tuple[str, ...]:
    """Those of a round in which a seat has a choice, in their order."""
    return ("ante", "bet", "play") if rules.ante == "chosen" else ("bet", "play")


def knowledge(games: Sequence[Game], seat: int) -> list[object]:
    """All that the seat may know of a round, given as the game after the deal and each move."""
    known: list[object] = [sorted(_shown(games))]
    for game in games:
        own = {*game.hands[seat]}, {*legal_moves(game)} if game.turn == seat else ()
        table = game.round, game.stage, game.stacks, game.pools, [*map(len, game.hands)]
        known.append((game.events, table, own))
    return known


def _shown(games: Sequence[Game]) -> Iterator[tuple[int, str]]:
    """The cards that everyone may have seen, each with its holder."""
    hands, trump, rules = games[0].hands, games[0].round.trump, games[0].table.rules
    if rules.base == "boxed" and games[-1].phase == "play":  # every best set may be shown
        for seat in games[0].round.seats:
            _, rank = best_set(hands[seat], ranks_in_order(rules))
            yield from ((seat, card) for card in hands[seat] if card[0] == rank)
    for event in (event for game in games for event in game.events):
        if isinstance(event, Moved) and isinstance(event.move, Play):
            yield event.seat, event.move.card
        elif isinstance(event, Contested):
            yield from ((seat, card) for seat in event.seats for card in hands[seat])
        elif isinstance(event, Paid) and isinstance(winner := event.target, int):
            if event.rule.startswith("3."):
                yield from ((winner, card) for card in hands[winner] if card[1] == trump)
            elif event.rule == "5.34":
                yield from ((winner, card) for card in hands[winner])


def twin_hands(
    start: Game, games: Sequence[Game], seat: int, random: Random, *, gently: bool
) -> Hands | None:
    """Other hands with which the round from `start` would have been the same to this seat.

    `gently` changes few cards, so that computer players may well choose as before.
    """
    hands = twin = games[0].hands
    # An engine that makes forced moves unasked tells twins apart unless the same moves are forced.
    forced = _forced(games) if random.random() < 0.6 else None
    free, wanted = _unseen(games, {seat}), 1 if gently else 4
    bold = islice(reshuffled(games, seat, (), random), 0 if gently else _TRIES // 3)
    for _ in range(_TRIES if len(free) > 1 else 0):
        other = (twin is hands and next(bold, None)) or _exchanged(twin, random.sample(free, 2))
        again = None if same_hands(other, hands) else plays_alike(start, other, games, seat)
        if again and forced in (None, _forced(again)):
            twin = other
            if not (wanted := wanted - 1):
                break
    return None if twin is hands else twin


def reshuffled(
    games: Sequence[Game], seat: int, kept: Collection[int | None], random: Random
) -> Iterator[Hands]:
    """Deals in which this seat's unseen cards lie otherwise, but for those of the `kept` seats."""
    # Other trumps would have changed the sweepstake, if it is over.
    trump = None if games[-1].phase == "ante" else games[0].round.trump
    plain = [card for card in _unseen(games, {seat, *kept}) if card[1] != trump]
    while len(plain) > 2:
        yield _exchanged(games[0].hands, random.sample(plain, len(plain)))


def _unseen(games: Sequence[Game], seats: Collection[int | None]) -> list[Card]:
    dealt = games[0]
    held = (card for seat, hand in enumerate(dealt.hands) if seat in seats for card in hand)
    fixed = {dealt.round.turned, *held, *(card for _, card in _shown(games))}
    return [card for card in dealt.pack if card not in fixed]


def _exchanged(hands: Hands, cards: Sequence[Card]) -> Hands:
    """Each of these cards gives its place to the next."""
    exchange = dict(zip(cards, [*cards[1:], cards[0]], strict=True))
    return tuple(tuple(exchange.get(card, card) for card in hand) for hand in hands)


def _forced(games: Sequence[Game]) -> list[bool]:
    return [only_move(legal_moves(game)) is not None for game in games]


def plays_alike(start: Game, hands: Hands, games: Sequence[Game], seat: int) -> list[Game] | None:
    """The round with these hands and the same moves, if it is the same to this seat."""
    logic = logic_of(start.table.rules)
    try:
        again = [logic.start_round(start, hands, games[0].round.turned)]
        for moved in map(move_in, games[1:]):
            again.append(logic.make_move(again[-1], moved.seat, moved.move))
    except UNPLAYABLE:
        return None
    is_alike = again[-1].turn is not None and knowledge(again, seat) == knowledge(games, seat)
    return again if is_alike else None


def as_supplied(asked: Hands, dealt: Hands, twin: Hands) -> Hands:
    """The twin of hands that the engine has reordered, in the order in which they were supplied."""
    exchange = dict(zip(chain(*dealt), chain(*twin), strict=True))
    return tuple(tuple(exchange[card] for card in hand) for hand in asked)


def changes_between(game: Game, twin: Game) -> str:
    """How the twin's hands differ, in words."""

    def lacking(hand: Sequence[str], other: Sequence[str]) -> str:
        return " ".join(sorted({*hand} - {*other}))

    return "; ".join(
        f"seat {seat} has {lacking(new, old)} for {lacking(old, new)}"
        for seat, (old, new) in enumerate(zip(game.hands, twin.hands, strict=True))
        if {*old} != {*new}
    )


def move_in(game: Game) -> Moved:
    """The move that led to this game."""
    return next(event for event in game.events if isinstance(event, Moved))
