"""Measures of what a computer player could gain from seeing the hidden cards."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

import attrs

from poch_conformance.generate.players import least_of, quickest_move
from poch_conformance.misreadings.played_rules import legal_moves, logic_of
from poch_conformance.misreadings.rewire import UNPLAYABLE
from poch_conformance.properties.moves import LONGEST_ROUND
from poch_conformance.referee.follow import forced_from
from poch_ref import Bet, Call, Game, Move, NameSuit, Pass, Play
from poch_ref.events import Noted, Paid
from poch_ref.ranking import Strength, ranks_in_order, strength
from poch_ref.state import Betting, Stops, Suits, ThirtyOne

_FOLD_OR_STAY: list[Move] = [Pass(), Call()]


class Measure(NamedTuple):
    """`lead(game, twin, one, other)` is above 0 if `one` suits the game and `other` the twin."""

    phase: str
    lead: Callable[[Game, Game, Move, Move], int]

    def tells_apart(self, game: Game, twin: Game) -> bool:
        """Whether the seat to move has two moves of which each suits one of these games."""
        first, *others = _FOLD_OR_STAY if self.phase == "bet" else _options(game)
        if self.phase == "ante":  # the first is to pay into no pool
            others = [each for each in others if len(getattr(each, "pools", ())) == 1]
        return any(self.margin(game, twin, first, other) for other in others)

    def margin(self, game: Game, twin: Game, one: Move, other: Move) -> int:
        with suppress(*UNPLAYABLE):
            return self.lead(game, twin, one, other)
        return 0


def _options(game: Game) -> list[Move]:
    return [least_of(each) for each in legal_moves(game)]


def _in_betting(boldness: Callable[[Move], int], hands: Callable[[Game], Any]) -> Measure:
    def lead(game: Game, twin: Game, one: Move, other: Move) -> int:
        ours, theirs = hands(game), hands(twin)
        return (boldness(one) - boldness(other)) * (int(ours > theirs) - int(ours < theirs))

    return Measure("bet", lead)


def _by_outcome(phase: str, outcome: Callable[[Game, Move], int]) -> Measure:
    def lead(game: Game, twin: Game, one: Move, other: Move) -> int:
        return outcome(game, one) - outcome(game, other) + outcome(twin, other) - outcome(twin, one)

    return Measure(phase, lead)


def _seat(game: Game) -> int:
    assert game.turn is not None
    return game.turn


def _others(game: Game) -> tuple[int, ...]:
    return game.round.clockwise_from(_seat(game))[1:]


def _hidden(game: Game) -> list[str]:
    return [card for seat in _others(game) for card in game.hands[seat]]


def _strength(game: Game, seat: int) -> Strength:
    return strength(game.table.rules, game.round.trump, game.hands[seat])


def _rivals(game: Game) -> list[Strength]:
    assert isinstance(game.stage, Betting)
    return [_strength(game, seat) for seat in _others(game) if seat in game.stage.still_in]


def _high_cards(game: Game) -> int:
    return sum(ranks_in_order(game.table.rules).index(card[0]) for card in _hidden(game))


def _stake(move: Move) -> int:
    return move.stake + 1 if isinstance(move, Bet) else int(move == Call())


def _after(game: Game, move: Move) -> Game:
    return logic_of(game.table.rules).make_move(game, game.turn, move)


def _settled(game: Game, move: Move) -> Game:
    """After the move, and the forced moves that follow it."""
    *_, last = forced_from(logic_of(game.table.rules), _after(game, move))
    return last


def _pools_of_others(game: Game) -> frozenset[object]:
    """Those that other seats would win in the sweepstake, if all paid into all pools."""
    now = game
    while now.phase == "ante":
        now = _after(now, _options(now)[-1])
    payments = (event for event in now.events if isinstance(event, Paid))
    return frozenset(each.source for each in payments if each.target in _others(game))


def _next_card_is_held(game: Game, move: Move) -> bool:
    if not isinstance(move, Play):
        return False
    above = game.table.pack.ranks.partition(move.card[0])[2]
    return above[:1] + move.card[1] in _hidden(game)


def _held_of_the_suit(game: Game, move: Move) -> int:
    suit = move.suit if isinstance(move, NameSuit) else getattr(move, "card", "")[1:]
    return sum(card[1] == suit for card in _hidden(game))


def _able_to_follow(game: Game, move: Move) -> Iterator[bool]:
    """For each other seat, whether it would then have a card to play if it were its turn."""
    after = _after(game, move)
    if isinstance(stage := after.stage, Stops | Suits | ThirtyOne):
        for seat in _others(game):
            moves = legal_moves(attrs.evolve(after, stage=attrs.evolve(stage, turn=seat)))
            yield any(isinstance(each, Play) and each.card in after.hands[seat] for each in moves)


def _next_can_end_the_run(game: Game, move: Move) -> bool:
    after = _after(game, move)
    replies = _options(after) if after.turn != game.turn else []
    events = (event for reply in replies for event in _after(after, reply).events)
    return any(isinstance(each, Noted) and each.what in ("stop", "goes-out") for each in events)


def _cards_left(game: Game, move: Move, seats: tuple[int, ...]) -> int:
    hands = _settled(game, move).hands
    return sum(len(hands[seat]) for seat in seats)


def _chips_at_the_end(game: Game, move: Move) -> int:
    now = _after(game, move)
    for _ in range(LONGEST_ROUND):
        if now.turn is None:
            break
        now = _after(now, quickest_move(now, legal_moves(now)))
    return now.stacks[_seat(game)]


_BOLDNESS: dict[str, Callable[[Move], int]] = {
    "whether they stay in": lambda move: move != Pass(),
    "how much they stake": _stake,
}
_HANDS: dict[str, Callable[[Game], Any]] = {
    "whether their hand is the best": lambda g: _strength(g, _seat(g)) > max(_rivals(g)),
    "the best of the other hands": lambda game: max(_rivals(game)),
    "the worst of the other hands": lambda game: min(_rivals(game)),
    "the hand on their left": lambda game: _strength(game, _others(game)[0]),
    "the hand on their right": lambda game: _strength(game, _others(game)[-1]),
    "the high cards in the other hands": _high_cards,
}
_OUTCOMES: dict[str, Callable[[Game, Move], int]] = {
    "whether another seat holds the next card": _next_card_is_held,
    "how many cards of that suit the other seats hold": _held_of_the_suit,
    "whether the next seat can follow": lambda g, move: next(_able_to_follow(g, move), False),
    "how many seats can follow": lambda game, move: sum(_able_to_follow(game, move)),
    "whether the next seat can then end the run": _next_can_end_the_run,
    "the cards that the others then get rid of": lambda g, move: _cards_left(g, move, _others(g)),
    "the cards that they then get rid of": lambda g, move: _cards_left(g, move, (_seat(g),)),
    "whether they have the next choice too": lambda g, move: _settled(g, move).turn == g.turn,
    "the chips that they end the round with": _chips_at_the_end,
}
MEASURES = {
    f"{bold} goes with {held}": _in_betting(_BOLDNESS[bold], _HANDS[held])
    for bold, held in product(_BOLDNESS, _HANDS)
}
MEASURES |= {
    f"what they play goes with {name}": _by_outcome("play", outcome)
    for name, outcome in _OUTCOMES.items()
}
MEASURES["the pools that they choose go with the trumps in the other hands"] = _by_outcome(
    "ante", lambda game, move: len(_pools_of_others(game) & getattr(move, "pools", set()))
)
