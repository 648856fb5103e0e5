"""The suite asks only for what a real game could hold (9.11), and its small cases are complete."""

from itertools import product
from random import Random

import pytest

from poch_conformance import Unsupported, check
from poch_conformance.checking.search import SMALL_GAMES, Search
from poch_conformance.checking.survey import Task
from poch_conformance.generate.deal_builders import THEMES, build_deal
from poch_conformance.generate.small_games import small_games
from poch_conformance.options.combinations import table_sizes
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.valid_deals import deal_faults, hand_sizes
from poch_ref import RuleSet, new_game
from poch_ref.ranking import has_pair
from support.engines import Engine, random_rules


@pytest.mark.parametrize("seed", range(8))
def test_every_theme_gives_a_valid_deal_at_every_table(seed):
    chance = Random(seed)
    rules = random_rules(chance)
    for players, theme, _ in product(table_sizes(rules), THEMES, range(6)):
        game = new_game(rules, players, dealer=chance.randrange(players))
        assert not deal_faults(game, *build_deal(game, theme, chance)[:2]), theme


class Fussy(Engine):
    """Raises, and so fails the run, on any request that 9.11 rules out."""

    def new(self, request):
        game = new_game(self.claims[0], request.players, stacks=request.stacks, pools=request.pools)
        assert request.players in self.hello().players
        assert sum(map(abs, game.stacks)) + sum(game.pools.values()) < 2**31 > (request.seed or 0)
        self.knows_dealer = request.dealer is not None
        return super().new(request)

    def deal(self, request):
        assert request.hands is None or self.knows_dealer or self.game.round.number > 1
        return super().deal(request)

    def rank(self, request):
        rules = self.claims[0]
        sizes = {size for n in table_sizes(rules) for size in hand_sizes(new_game(rules, n))}
        for first, second in request.pairs:
            assert len({*first, *second}) == len(first) + len(second)
            assert {len(first), len(second)} <= sizes
            assert not rules.need_set or (has_pair(first) and has_pair(second))
        return super().rank(request)


@pytest.mark.parametrize("seed", range(6))
def test_requests_keep_the_protocols_promises(seed):
    can = ("deal", "stacks", "pools", "rank", *(["dealer"] if seed % 2 else []))
    result = check(Fussy(random_rules(Random(seed)), can=can), seed=seed, requests=2000)
    assert (result.verdict, result.failures) == ("pass", ())


def lines(rules, stacks):
    games = [game for game in small_games(rules, Random(1)) if game.new.stacks == stacks]
    return {", ".join(action.request.move for action in game.actions[1:]) for game in games}


def test_the_lines_of_one_small_case_are_all_there():
    """Boxed, with 1, 2 and 0 chips: the eldest must bet 1, and the dealer can only pass."""
    assert lines(RuleSet.of("boxed"), (10, 11, 9)) == {
        "bet 1, pass, pass",
        "bet 1, call, pass",
        "bet 1, bet 2, pass",
    }


@pytest.mark.search
def test_a_long_search_plays_every_small_line():
    rules = RuleSet.of("boxed")
    survey = Search(
        LocalLink(Engine(rules, forced="sometimes")), Task(rules, 1, 16_000, long=True)
    ).run()
    assert SMALL_GAMES not in survey.unfinished
    assert survey.cases[SMALL_GAMES] == len(list(small_games(rules, Random(1))))
    assert not survey.evidence.groups


def test_a_table_or_set_up_that_the_engine_does_not_play_is_passed_over():
    class Picky(Engine):
        def new(self, request):
            picky = request.players == 2 or request.stacks is not None
            return Unsupported("no") if picky else super().new(request)

    result = check(Picky(RuleSet.of("modern")), seed=1, requests=2000)
    assert result.passed
    assert any("a table of 2," in note for note in result.notes)
