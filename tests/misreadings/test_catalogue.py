import random
from collections import Counter
from pathlib import Path

import attrs
import pytest

import poch_ref.game
from poch_conformance import check
from poch_conformance.misreadings import catalogue
from poch_conformance.misreadings.misreading import known_misreadings, logic_with
from poch_conformance.misreadings.rewire import REFERENCE, rewire
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.messages import Broken, DealRequest, Dealt, Exchange
from poch_conformance.protocol.notation import (
    is_listed,
    move_set,
    move_text,
    parse_move,
    telling_moves,
)
from poch_conformance.protocol.rulesets import settings_of
from poch_conformance.referee.passages import Passage
from poch_conformance.spec.rules import spec_rules
from poch_ref import Bet, Bets, IllegalMove, InvalidSetup, RuleSet, compare_hands
from poch_ref.limits import betting_moves
from poch_ref.options import BASES, OPTIONS
from support.engines import Engine
from support.faults import all_faults
from support.telling_games import telling_games

CATALOGUE = known_misreadings()
NEEDS_A_PIPE = {"9.1", "9.2", "9.3"}
LONGEST_ROUND = 1000


def any_rules(rng):
    while True:
        names = rng.sample(sorted(OPTIONS), rng.randrange(9))
        options = {n: rng.choice((0, 1, 2, 3) if OPTIONS[n] is int else OPTIONS[n]) for n in names}
        try:
            rules = RuleSet.of(rng.choice(sorted(BASES)), **options)
            REFERENCE.new_game(rules, 7 if rules.base == "historic" else 3)
        except InvalidSetup:
            continue
        return rules


def short_table(logic, rules, rng):
    while True:
        players = rng.randint(2, 8)
        stacks = [rng.choice((1, 2, 7, 8, 9, 9, 10, 11, 12, 14, 18, 30)) for _ in range(players)]
        try:
            return logic.new_game(rules, players, stacks=stacks, dealer=rng.randrange(players))
        except InvalidSetup:
            continue


def any_move(moves, rng):
    move = rng.choice(moves)
    if not isinstance(move, Bets):
        return move
    most = move.least + 20 if move.most is None else move.most
    return Bet(rng.choice((move.least, min(move.least + 1, most), most)))


def chips(game):
    assert min(game.pools.values(), default=0) >= 0
    return sum(game.stacks) + sum(game.pools.values())


def cards(game):
    return Counter((seat, card) for seat, hand in enumerate(game.hands) for card in hand)


def assert_accepts_what_it_lists(logic, game, moves):
    listed = move_set(map(move_text, moves))
    tried = ["pass", "call", "bet 0", "bet 1", "suit h", *telling_moves(listed)[-6:]]
    for text in tried + [f"play {card}" for card in game.hands[game.turn]]:
        try:
            accepted = bool(logic.make_move(game, game.turn, parse_move(text)))
        except IllegalMove:
            accepted = False
        assert accepted == is_listed(text, listed), text


def play_round_lawfully(logic, game, rng):
    total, (hands, turned) = (
        chips(game),
        logic.deal_out(game, rng.sample(game.pack, len(game.pack))),
    )
    held = Counter((seat, card) for seat, hand in enumerate(hands) for card in hand)
    assert len({card for _, card in held}) == held.total()
    game = logic.start_round(game, hands, turned)
    for _ in range(LONGEST_ROUND):
        assert chips(game) == total
        if game.turn is None:
            return game
        assert cards(game) == held
        moves = logic.legal_moves(game)
        assert moves
        if game.phase == "bet" or rng.random() < 0.1:
            assert_accepts_what_it_lists(logic, game, moves)
        move = any_move(moves, rng)
        held -= Counter([(game.turn, getattr(move, "card", None))])
        game = logic.make_move(game, game.turn, move)
    raise AssertionError("the round does not end")


def play_lawfully(logic, rules, rng, rounds=2):
    game = short_table(logic, rules, rng)
    for _ in range(rounds):
        if game.phase == "deal":
            game = play_round_lawfully(logic, game, rng)


def test_rewiring_leaves_the_reference_untouched_and_stacks_faults():
    four, pair = ("7c", "7d", "7h", "7s", "9c"), ("Kc", "Kd", "8c", "9d", "Tc")
    three, rules = ("Qc", "Qd", "Qh", "8d", "9h"), BASES["modern"]
    both = logic_with([CATALOGUE["four-counts-as-three"], CATALOGUE["three-counts-as-a-pair"]])
    one = logic_with([CATALOGUE["four-counts-as-three"]])
    orders = [
        (compare(rules, "h", four, three), compare(rules, "h", three, pair))
        for compare in (both.compare_hands, one.compare_hands, compare_hands)
    ]
    assert orders == [(-1, -1), (-1, 1), (1, 1)]


def test_no_entry_is_hidden_by_another_with_its_id():
    files = Path(catalogue.__file__).parent.glob("*.py")
    assert sum(file.read_text().count("\n@misreads(") for file in files) == len(CATALOGUE)


def test_each_claim_is_one_sentence_of_its_own():
    claims = [each.claim for each in CATALOGUE.values()]
    assert len(set(claims)) == len(claims)
    assert [claim for claim in claims if "\n" in claim or not claim.endswith(".")] == []


def test_each_fault_breaks_a_rule_that_applies_to_its_rule_set():
    rules, faults = spec_rules(), all_faults().values()
    assert [f.id for f in faults if not rules[f.rule].applies_to(settings_of(f.rules))] == []


def test_every_checked_rule_has_a_fault_and_no_other_has():
    checked = {number for number, rule in spec_rules().items() if rule.unchecked is None}
    assert {fault.rule for fault in all_faults().values()} == checked - NEEDS_A_PIPE


ENDLESS = "count-stops-only-at-31"  # it breaks 6.16 first, and 8.7 only in consequence


@pytest.mark.parametrize(
    "name", [n for n, each in CATALOGUE.items() if each.rule[0] != "8" and n != ENDLESS]
)
def test_misreading_keeps_the_laws(name):
    logic, rng = logic_with([CATALOGUE[name]]), random.Random(name)
    for rules in (CATALOGUE[name].rules, CATALOGUE[name].rules, any_rules(rng), any_rules(rng)):
        play_lawfully(logic, rules, rng)


@pytest.mark.parametrize(
    "name",
    [
        "odd-chips-vanish",
        "honours-are-laid-aside",
        "play-out-stalls-at-a-gap",
        ENDLESS,
        "card-passes-in-the-betting",
    ],
)
def test_a_broken_law_is_noticed(name):
    logic, rng = logic_with([CATALOGUE[name]]), random.Random(name)
    with pytest.raises(AssertionError):
        for _ in range(2000):
            play_lawfully(logic, CATALOGUE[name].rules, rng)


GAMES = telling_games()


def replies(misreading, *misreadings):
    link = LocalLink(Engine(misreading.rules, misreadings))
    return [link.ask(request) for request in GAMES[misreading.id]]


def assert_changes_its_game(misreading):
    assert misreading.id in GAMES, "add its game: PYTHONPATH=tests python -m support.telling_games"
    own = replies(misreading, misreading)
    assert [reply.message for reply in own if isinstance(reply, Broken)] == []
    assert own != replies(misreading)


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_misreading_changes_its_stored_game_and_does_not_raise(name):
    assert_changes_its_game(CATALOGUE[name])


@pytest.mark.parametrize("replacement", [lambda right, *rest: right(*rest), lambda *_: 1 / 0])
def test_a_misreading_that_changes_nothing_or_raises_is_noticed(replacement):
    with pytest.raises(AssertionError):
        assert_changes_its_game(
            attrs.evolve(CATALOGUE["dealer-speaks-first"], replacement=replacement)
        )


@pytest.mark.search
@pytest.mark.parametrize("name", [n for n, each in CATALOGUE.items() if each.rule[0] == "8"])
def test_a_misreading_of_a_law_does_not_raise_in_a_check(name):
    result = check(Engine(CATALOGUE[name].rules, [CATALOGUE[name]]), seed=1, requests=800)
    assert result.rules["9.5"].status == "pass"


def test_a_mistake_in_a_reading_is_not_taken_for_a_misfit():
    misreading = attrs.evolve(CATALOGUE["dealer-speaks-first"], replacement=lambda: None)
    game = REFERENCE.new_game(misreading.rules, 3)
    exchange = Exchange(DealRequest(), Dealt(0, *REFERENCE.deal_out(game, game.pack), None))
    with pytest.raises(TypeError):
        passage = Passage(misreading.rules, (game,), (exchange,))
        passage.fits(misreading.rules, logic_with([misreading]))


def test_a_misreading_reaches_a_function_in_a_dispatch_table(monkeypatch):
    added = {}
    source = "def legal_moves(game): return TABLE['bet'][0](game, game.stage)"
    exec(source, vars(poch_ref.game), added)
    monkeypatch.setattr(poch_ref.game, "TABLE", {"bet": (betting_moves,)}, raising=False)
    monkeypatch.setattr(poch_ref.game, "by_table", added["legal_moves"], raising=False)
    logic = rewire([(betting_moves, lambda *_: "misread")])
    game = REFERENCE.new_game(BASES["boxed"], 3)
    assert logic.make_move.__globals__["by_table"](game) == "misread"
