"""A short check reaches odd amounts, an engine's own set-up, extreme endings and leftovers."""

import pytest

from poch_conformance import check
from poch_ref import RuleSet
from support.engines import Engine
from support.far_faults import FAR_FAULTS


@pytest.mark.parametrize(
    ("name", "rule", "requests"),
    [
        ("ShortSeatBetsAllThatItHas", "5.10", 2000),
        ("BetOfARichRivalsStack", "5.21", 1500),
        ("NeedsASeed", "9.5", 1500),
        ("AllInDebtIsADraw", "7.16", 1500),
        ("AllTheChipsWinForEverybody", "7.16", 1500),
    ],
)
def test_a_fault_is_found_and_blamed(name, rule, requests):
    (failure,) = check(FAR_FAULTS[name](), seed=1, requests=requests, search="directed").failures
    assert (failure.rule, failure.repeatable) == (rule, True)


@pytest.mark.parametrize("name", ["OwnDealerIsMisnamed", "OwnDealerDealsTwice"])
def test_a_fault_in_the_engines_own_first_dealer_is_called_that(name):
    failures = check(FAR_FAULTS[name](), seed=1, requests=2500, search="directed").failures
    assert failures and {each.rule for each in failures} <= {"2.9", "5.1", "7.9"}
    assert any(each.message.endswith("only when `new` names no `dealer`") for each in failures)
    assert not any(each.explanation or each.option for each in failures)


class Listener(Engine):
    """Correct, and deals the same cards whenever there is no seed, as 9.11 allows."""

    def __init__(self, rules):
        super().__init__(rules)
        self.left_out, self.broken_off = set(), set()

    def new(self, request):
        fields = ("seed", "dealer", "stacks", "pools")
        self.left_out.add(tuple(name for name in fields if getattr(request, name) is None))
        if game := self.game:
            self.broken_off.add((game.phase, game.phase == "bet" and any(game.stage.stakes)))
        reply = super().new(request)
        if request.seed is None:
            self.random.seed(0)
        return reply


def test_each_ability_is_left_unused_and_games_are_broken_off_in_each_phase():
    engine = Listener(RuleSet.of("historic", ante="chosen"))
    result = check(engine, seed=1, requests=3000, search="directed")
    assert result.passed and result.rules["2.12"].status == "pass"
    assert engine.left_out >= {(), ("dealer",), ("stacks",), ("pools",)}
    assert engine.left_out >= {("dealer", "stacks", "pools"), ("seed", "dealer", "stacks", "pools")}
    assert {phase for phase, _ in engine.broken_off} == {"deal", "ante", "bet", "play", "over"}
    assert ("bet", True) in engine.broken_off


def test_the_same_seed_gives_the_same_result_though_some_games_have_no_seed():
    rules = RuleSet.of("modern")
    first, second = (check(Engine(rules), seed=1, requests=800, search="directed") for _ in "12")
    assert first == second
