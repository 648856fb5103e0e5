"""House rules: each that may be declared is a lawful game, and no two undo each other."""

from itertools import combinations, pairwise
from random import Random

import pytest

from poch_conformance.misreadings.house_rules import NO_GAME, applies_under, declarable
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.misreadings.pairs import clash
from poch_conformance.misreadings.played_rules import logic_of, with_house_rules
from poch_conformance.misreadings.rewire import UNPLAYABLE
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.messages import DealRequest, Exchange, NewRequest, RankRequest
from poch_conformance.protocol.notation import state_of
from poch_conformance.protocol.rulesets import rules_from_table
from poch_conformance.referee.referee import Referee
from poch_ref.state import record
from support.engines import Engine
from support.lawful import assert_lawful, rule_sets_for
from support.telling_games import telling_games


@pytest.mark.search
@pytest.mark.parametrize("chapter", "1234567")
def test_each_house_rule_keeps_the_laws_wherever_it_applies(chapter):
    for each in (each for each in declarable() if each.rule[0] == chapter):
        for rules in rule_sets_for(each, 2):
            assert_lawful(rules, Random(each.id))


def test_a_reading_that_is_no_game_is_seen_to_break_a_law():
    endless = known_misreadings()["count-stops-only-at-31"]
    with pytest.raises(ValueError, match="never end"):
        assert_lawful(with_house_rules(endless.rules, [endless.id]), Random(1))
    assert NO_GAME.keys() < known_misreadings().keys()


@pytest.mark.parametrize(
    "table",
    [
        {"base": "boxed-to-the-letter"},
        {"base": "boxed-to-the-letter", "options": {"ante_chips": 2, "leftover": "split"}},
        {
            "base": "boxed-to-the-letter",
            "options": {"tie_break": "side-cards"},
            "house_rules": ["only-one-side-card"],
        },
    ],
)
def test_the_literal_readings_keep_the_laws_together(table):
    for seed in range(10):
        assert_lawful(rules_from_table(table), Random(seed))


def trace(rules, requests):
    logic, game, seen = logic_of(rules), None, []
    for request in requests:
        try:
            if isinstance(request, RankRequest):
                seen.append([logic.compare_hands(rules, request.trump, *p) for p in request.pairs])
                continue
            if isinstance(request, NewRequest):
                game = logic.set_up(rules, request)
            elif game and isinstance(request, DealRequest) and not request.hands:
                seen.append(logic.deal_out(game, game.pack))
                game = logic.start_round(game, *seen[-1])
            elif game:
                game = logic.after(game, request)
            seen.append(game and (state_of(game, logic.legal_moves(game)), game.round.dealer))
        except UNPLAYABLE:
            seen.append(None)
    return seen


def test_no_house_rule_wipes_out_another_that_may_stand_beside_it():
    games = telling_games()

    def is_wiped_out(one, other):
        """In the game that shows `one`, `other` changes nothing, and yet `one` no longer shows."""
        choices = ([], [other.id], [one.id, other.id], [one.id])
        traces = (trace(with_house_rules(one.rules, ids), games[one.id]) for ids in choices)
        plain = next(traces)
        return next(traces) == plain and next(traces) == plain != next(traces)

    near = [
        pair
        for pair in combinations(declarable(), 2)
        if (pair[0].replaces is pair[1].replaces or pair[0].rule == pair[1].rule)
        and not clash(*pair)
    ]
    assert len(near) > 500
    assert [
        (one.id, other.id)
        for pair in near
        for one, other in (pair, pair[::-1])
        if applies_under(one.rules, other.id) and is_wiped_out(one, other)
    ] == []


GAMES = telling_games()


@pytest.mark.parametrize("reading", declarable(), ids=lambda each: each.id)
def test_a_house_rule_tells_of_every_chip_that_it_moves(reading):
    rules = with_house_rules(reading.rules, [reading.id])
    link, referee = LocalLink(Engine(reading.rules, [reading])), Referee(rules)
    for request in GAMES[reading.id]:
        before = () if type(request) is NewRequest else referee.points[-1:]
        games = referee.judge(Exchange(request, link.ask(request))).games
        for game, after in pairwise((*before, *games)):
            told = record(game, *after.events)
            assert (told.stacks, told.pools) == (after.stacks, after.pools)
