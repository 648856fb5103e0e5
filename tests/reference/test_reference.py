"""The reference keeps the laws under any rule set, and refuses what cannot be played."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from poch_conformance.protocol.notation import is_listed, move_set, move_text, parse_move
from poch_conformance.strategies import games, hand_pairs, moves, rule_sets
from poch_ref import (
    IllegalMove,
    InvalidSetup,
    RuleSet,
    compare_hands,
    deal,
    legal_moves,
    make_move,
    new_game,
)

quick = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
in_play = rule_sets().flatmap(lambda rules: games(rules, 40)).filter(lambda g: g.turn is not None)


@quick
@given(in_play, st.data())
def test_a_move_conserves_chips_and_cards(game, data):
    after = make_move(game, game.turn, data.draw(moves(game)))
    assert sum(after.stacks) + sum(after.pools.values()) == sum(game.stacks) + sum(
        game.pools.values()
    )
    assert all(set(now) <= set(then) for now, then in zip(after.hands, game.hands, strict=True))
    assert all(chips > 0 for chips in after.pools.values())


@quick
@given(in_play)
def test_the_moves_offered_are_the_moves_accepted(game):
    offered = move_set(map(move_text, legal_moves(game)))
    texts = ["pass", "call", "ante", "ante king ten", "ante poch", *(f"suit {s}" for s in "cdhs")]
    texts += [f"bet {stake}" for stake in range(-1, 130)] + [f"play {card}" for card in game.pack]
    for text in texts:
        try:
            accepted = bool(make_move(game, game.turn, parse_move(text)))
        except IllegalMove:
            accepted = False
        assert accepted == is_listed(text, offered), text


@quick
@given(rule_sets(), st.data())
def test_hand_ranking_ignores_the_order_of_hands_and_cards(rules, data):
    trump, first, second = data.draw(hand_pairs(rules))
    assert compare_hands(rules, trump, first, second) == -compare_hands(
        rules, trump, second, first[::-1]
    )


@pytest.mark.parametrize(
    ("base", "options", "rule"),
    [
        ("skat", {}, "1.11"),
        ("boxed", {"jokers": True}, "1.11"),
        ("boxed", {"ace": "middle"}, "1.11"),
        ("boxed", {"debt": 1}, "1.11"),
        ("boxed", {"rounds": True}, "1.11"),
        ("boxed", {"rounds": -1}, "1.11"),
        ("boxed", {"pack": "french-36"}, "1.12"),
        ("boxed", {"pack": "smallest-german"}, "1.12"),
        ("boxed", {"pack": "french-52", "play_out": "stops"}, "1.12"),
        ("boxed", {"turned_card": "dealer"}, "1.12"),
        ("boxed", {"short_stack": "side-pots"}, "1.12"),
        ("boxed", {"last_word": True}, "1.12"),
        ("modern", {"sequence": "6-7-8"}, "1.12"),
        ("historic", {"sequence": "any-run", "pack": "german-32"}, "1.12"),
        ("modern", {"ante": "chosen"}, "1.12"),
    ],
)
def test_rule_sets_that_are_refused(base, options, rule):
    with pytest.raises(InvalidSetup) as refusal:
        RuleSet.of(base, **options)
    assert refusal.value.rule == rule


@pytest.mark.parametrize(
    ("base", "options", "seats"),
    [
        ("boxed", {}, range(2, 9)),
        ("boxed", {"deal": "five"}, range(2, 7)),
        ("modern", {}, range(2, 7)),
        ("historic", {}, range(3, 10)),
        ("historic", {"pack": "french-52"}, range(3, 11)),
        ("historic", {"pack": "german-36"}, range(3, 8)),
        ("historic", {"pack": "smallest-french", "sequence": "any-run"}, range(7, 11)),
        ("historic", {"pack": "smallest-french", "play_out": "suits"}, range(3, 7)),
    ],
)
def test_tables_that_can_be_seated(base, options, seats):
    rules = RuleSet.of(base, **options)
    for players in range(-1, 13):
        if players in seats:
            assert len(new_game(rules, players).stacks) == players
        else:
            with pytest.raises(InvalidSetup):
                new_game(rules, players)


@pytest.mark.parametrize(
    ("setup", "rule"),
    [
        ({"stacks": [9, 9, 8]}, "1.12"),
        ({"stacks": [20, 20]}, "1.10"),
        ({"dealer": 3}, "1.10"),
        ({"pools": {"gleich": 1}}, "1.6"),
        ({"pools": {"king": -1}}, "1.6"),
    ],
)
def test_set_ups_that_are_refused(setup, rule):
    with pytest.raises(InvalidSetup) as refusal:
        new_game(RuleSet.of("modern"), 3, **setup)
    assert refusal.value.rule == rule


def test_a_deck_must_be_the_whole_pack():
    game = new_game(RuleSet.of("boxed"), 4)
    for deck in (game.pack[1:], (*game.pack[1:], game.pack[1]), (*game.pack, "2c")):
        with pytest.raises(InvalidSetup, match="each card of the pack once"):
            deal(game, deck)
