"""Hypothesis strategies for properties of your own, in the terms of `poch_ref`."""

from itertools import chain
from typing import Any

from hypothesis import strategies as st

from poch_conformance.generate.deal_builders import THEMES, build_deal
from poch_conformance.misreadings.rewire import REFERENCE
from poch_conformance.options.combinations import mended, table_sizes
from poch_conformance.options.records import values_of
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.notation import move_text
from poch_conformance.protocol.rulesets import rules_to_json
from poch_ref import Bet, Bets, Game, Move, RuleSet, legal_moves, new_game
from poch_ref.dealing import deal_out
from poch_ref.equipment import Card, Hand, Suit
from poch_ref.options import BASES, OPTIONS
from poch_ref.ranking import has_pair

__all__ = [
    "as_deck",
    "as_request",
    "deals",
    "games",
    "hand_pairs",
    "histories",
    "moves",
    "rule_sets",
]

_SEEDED = st.randoms(use_true_random=True)


@st.composite
def rule_sets(draw: st.DrawFn) -> RuleSet:
    """Valid rule sets that seat at least one table. They shrink towards a base."""
    base = draw(st.sampled_from(list(BASES)))
    names = draw(st.lists(st.sampled_from(list(OPTIONS)), unique=True))
    changes: dict[str, Any] = {name: draw(st.sampled_from(values_of(name))) for name in names}
    return mended(base, changes)


@st.composite
def deals(draw: st.DrawFn, game: Game) -> tuple[tuple[Hand, ...], Card]:
    """The hands and turned card for a game in phase `deal`: often ties, fours and rare claims."""
    return build_deal(game, draw(st.sampled_from(list(THEMES))), draw(_SEEDED))[:2]


@st.composite
def moves(draw: st.DrawFn, game: Game) -> Move:
    """Legal moves of the seat to move."""
    move = draw(st.sampled_from(legal_moves(game)))
    if isinstance(move, Bets):
        return Bet(draw(st.integers(move.least, move.most or move.least + 100)))
    return move


@st.composite
def histories(
    draw: st.DrawFn, rules: RuleSet, max_steps: int = 60
) -> list[tuple[msg.Request, Game]]:
    """Games as requests for an adapter, each with the reference's game after it."""
    players = draw(st.sampled_from(table_sizes(rules)))
    game = new_game(rules, players, dealer=draw(st.integers(0, players - 1)))
    new = msg.NewRequest(
        players, rules_to_json(rules), stacks=game.stacks, dealer=game.round.dealer
    )
    history: list[tuple[msg.Request, Game]] = [(new, game)]
    for _ in range(draw(st.integers(0, max_steps))):
        if game.phase != "over":
            request = as_request(game, draw(deals(game) if game.phase == "deal" else moves(game)))
            history.append((request, game := REFERENCE.after(game, request)))
    return history


def games(rules: RuleSet, max_steps: int = 60) -> st.SearchStrategy[Game]:
    """Games after up to so many deals and legal moves."""
    return histories(rules, max_steps).map(lambda history: history[-1][1])


def as_request(game: Game, drawn: tuple[tuple[Hand, ...], Card] | Move) -> msg.PlayRequest:
    """A deal or a move that was drawn for this game, as an adapter takes it."""
    if isinstance(drawn, tuple):
        return msg.DealRequest(*drawn)
    return msg.MoveRequest(game.turn or 0, move_text(drawn))


def as_deck(game: Game, drawn: tuple[tuple[Hand, ...], Card]) -> list[Card]:
    """The deck from which `poch_ref.deal` gives the hands and the turned card that were drawn."""
    (slots, turned_slot), (hands, turned) = deal_out(game, game.pack), drawn
    cards = (card for hand in hands for card in sorted(hand, key=turned.__eq__))  # 2.7: it is last
    placed = dict(zip(chain(*slots), cards, strict=True)) | {turned_slot: turned}
    undealt = (card for card in game.pack if card not in placed.values())
    return [placed.get(slot) or next(undealt) for slot in game.pack]


@st.composite
def _two_hands(draw: st.DrawFn, rules: RuleSet) -> tuple[Suit, Hand, Hand]:
    game = new_game(rules, draw(st.sampled_from(table_sizes(rules))))
    deal = build_deal(game, draw(st.sampled_from(["sets", "equal_sets", "twins"])), draw(_SEEDED))
    return deal.turned[1], deal.hands[deal.rivals[0]], deal.hands[deal.rivals[1]]


def hand_pairs(rules: RuleSet) -> st.SearchStrategy[tuple[Suit, Hand, Hand]]:
    """The trump suit, and two hands that could meet at a showdown."""
    return _two_hands(rules).filter(
        lambda drawn: not rules.need_set or all(map(has_pair, drawn[1:]))
    )
