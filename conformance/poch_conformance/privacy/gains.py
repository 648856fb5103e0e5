"""Measures of what a computer player could gain from seeing the hidden cards."""

from collections.abc import Iterator

import attrs

from poch_conformance.generate.players import least_of, quickest_move
from poch_conformance.misreadings.played_rules import legal_moves, logic_of
from poch_conformance.misreadings.rewire import UNPLAYABLE
from poch_conformance.properties.moves import LONGEST_ROUND
from poch_conformance.referee.follow import forced_from
from poch_ref import Bet, Call, Game, Move, NameSuit, Pass, Play
from poch_ref.events import Noted
from poch_ref.ranking import ranks_in_order, strength
from poch_ref.state import Betting, Stops, Suits, ThirtyOne

_STRENGTHS = (
    "whether their hand is the best",
    "the best of the other hands",
    "the worst of the other hands",
    "the hand on their left",
    "the hand on their right",
    "the high cards in the other hands",
)
_BOLDNESS = ("whether they stay in", "how much they stake")
_OUTCOMES = (
    "whether another seat holds the next card",
    "how many cards of that suit the other seats hold",
    "whether the next seat can play a card",
    "how many of the other seats could then play a card",
    "whether the next seat can then end the run",
    "the cards that the other seats must then play",
    "the cards that they then get rid of",
    "whether they have the next choice too",
    "the chips that they end the round with",
)
MEASURES = {  # each in words, with its phase
    **{f"{bold} goes with {what}": "bet" for bold in _BOLDNESS for what in _STRENGTHS},
    **{f"what they play goes with {what}": "play" for what in _OUTCOMES},
}


def leads(game: Game, twin: Game, move: Move, twins_move: Move) -> Iterator[tuple[str, bool]]:
    """Each measure that tells the moves apart, and whether each does more in its own game."""
    names = [name for name, phase in MEASURES.items() if phase == game.phase]
    if game.phase == "bet":
        hands = list(zip(hidden_strengths(game), hidden_strengths(twin), strict=True))
        moves = zip(_boldness(move), _boldness(twins_move), strict=True)
        margins = [_sign(*bold) * _sign(*held) for bold in moves for held in hands]
    else:
        tries = ((game, move), (game, twins_move), (twin, twins_move), (twin, move))
        try:
            margins = [a - b + c - d for a, b, c, d in zip(*map(_outcomes, tries), strict=True)]
        except UNPLAYABLE:
            return
    yield from ((name, margin > 0) for name, margin in zip(names, margins, strict=True) if margin)


def _sign(one: object, other: object) -> int:
    return int(one > other) - int(one < other)  # type: ignore[operator]


def hidden_strengths(game: Game) -> tuple[object, ...]:
    """In the order of `_STRENGTHS`, for the seat to speak."""
    stage = game.stage
    assert isinstance(stage, Betting)
    rules, seats = game.table.rules, game.round.clockwise_from(stage.turn)
    own, *others = (strength(rules, game.round.trump, game.hands[seat]) for seat in seats)
    rivals = [each for seat, each in zip(seats[1:], others, strict=True) if seat in stage.still_in]
    rivals, order = rivals or others, ranks_in_order(rules)
    high = sum(order.index(card[0]) for seat in seats[1:] for card in game.hands[seat])
    return own > max(rivals), max(rivals), min(rivals), others[0], others[-1], high


def _boldness(move: Move) -> tuple[bool, int]:
    return move != Pass(), move.stake + 1 if isinstance(move, Bet) else int(move == Call())


def _outcomes(tried: tuple[Game, Move]) -> tuple[int, ...]:
    """In the order of `_OUTCOMES`."""
    game, move = tried
    logic, seat = logic_of(game.table.rules), game.turn
    assert seat is not None
    hidden = {card for other, hand in enumerate(game.hands) if other != seat for card in hand}
    card = move.card if isinstance(move, Play) else ""
    suit = move.suit if isinstance(move, NameSuit) else card[1:]
    ranks = game.table.pack.ranks
    following = ranks[ranks.index(card[0]) + 1 :][:1] + suit if card else ""
    after = logic.make_move(game, seat, move)
    *_, settled = forced_from(logic, after)
    replies = [] if after.turn in (None, seat) else [*map(least_of, legal_moves(after))]
    events = (e for each in replies for e in logic.make_move(after, after.turn, each).events)
    own_left = len(settled.hands[seat])
    return (
        following in hidden,
        sum(each[1] == suit for each in hidden),
        any(isinstance(each, Play) for each in replies),
        sum(_can_play(after, other) for other in after.round.seats if other != seat),
        any(isinstance(each, Noted) and each.what in ("stop", "goes-out") for each in events),
        len(hidden) - (sum(map(len, settled.hands)) - own_left),
        len(game.hands[seat]) - own_left,
        settled.turn == seat,
        _played_out(settled).stacks[seat],
    )


def _can_play(game: Game, seat: int) -> bool:
    """Whether the seat would have a card to play, if it were its turn."""
    if not isinstance(game.stage, Stops | Suits | ThirtyOne):
        return False
    moves = legal_moves(attrs.evolve(game, stage=attrs.evolve(game.stage, turn=seat)))
    return any(isinstance(each, Play) and each.card in game.hands[seat] for each in moves)


def _played_out(game: Game) -> Game:
    logic = logic_of(game.table.rules)
    for _ in range(LONGEST_ROUND):
        if game.turn is None:
            break
        game = logic.make_move(game, game.turn, quickest_move(game, legal_moves(game)))
    return game
