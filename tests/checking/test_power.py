"""A seeded sample of `make power`: faults are caught and blamed, and correct engines pass."""

import statistics

import pytest
from hypothesis import HealthCheck, given, settings

from poch_conformance import check
from poch_conformance.misreadings.engine import ReferenceAdapter
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.protocol.named_rule_sets import NAMED
from poch_conformance.protocol.rulesets import read_rule_set
from poch_conformance.strategies import rule_sets
from poch_ref import RuleSet
from poch_ref.options import BASES
from support.engines import BARE, Engine
from support.faults import all_faults
from support.mixtures import uncatalogued
from support.trials import correct_engine, try_fault

NAMED = {
    **BASES,
    **{each.names[0]: read_rule_set(each.names[0]) for each in NAMED},
}
SAMPLE = [name for name, fault in all_faults().items() if not fault.slight][3::19]


def misread(*names, **habits):
    misreadings = [known_misreadings()[name] for name in names]
    return Engine(misreadings[0].rules, misreadings, **habits)


def blamed(result):
    return [failure.rule for failure in result.failures]


@pytest.mark.parametrize("name", NAMED)
def test_the_reference_passes(name):
    assert check(ReferenceAdapter(), NAMED[name], seed=1, requests=2500).passed


@pytest.mark.search
@settings(
    max_examples=12,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(rule_sets())
def test_the_reference_passes_under_any_rule_set(rules):
    assert check(ReferenceAdapter(), rules, seed=2, requests=1500).passed


@pytest.mark.search
@pytest.mark.parametrize("seed", range(16))
def test_a_correct_engine_passes_whatever_its_abilities_and_habits(seed):
    result = check(correct_engine(seed), seed=seed, requests=2500)
    assert (result.verdict, result.failures) == ("pass", ())
    assert result.requests <= 2500


@pytest.mark.search
@pytest.mark.parametrize("base", BASES)
def test_every_rule_of_a_base_is_reached_with_all_abilities(base):
    result = check(ReferenceAdapter(), base, seed=1, requests=15_000)
    assert [number for number, rule in result.rules.items() if rule.status == "not-reached"] == []


def test_a_rule_not_reached_names_the_ability_that_would_reach_it():
    rules = check(Engine(BASES["historic"], **BARE), seed=1, requests=600).rules
    assert rules["4.11"].status == "not-reached"
    assert "`deal`" in rules["4.11"].reason
    assert "`rank`" in rules["8.8"].reason
    assert "`legal`" in rules["8.4"].reason


@pytest.mark.search
@pytest.mark.parametrize("name", SAMPLE)
def test_a_fault_is_blamed_on_its_own_rule_and_fails_again(name):
    trial = try_fault(name, seed=1, requests=50_000, cut=1200)
    assert trial.blamed == trial.replayed == [trial.rule]


@pytest.mark.search
@pytest.mark.parametrize("habits", [{}, BARE], ids=["all abilities", "none"])
@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("short-ante-fills-the-last-pools", "2.2"),
        ("four-counts-as-three", "4.2"),
        ("raise-may-equal-the-highest-stake", "5.10"),
        ("poch-pool-is-never-won", "5.31"),
        ("cards-are-paid-by-pips", "6.26"),
        ("deal-passes-to-the-right", "7.9"),
    ],
)
def test_a_fault_that_is_not_catalogued_is_blamed_too(name, rule, habits):
    engine = misread(name, **habits)
    with uncatalogued(known_misreadings()):
        assert blamed(check(engine, seed=1, requests=4000)) == [rule]


def test_a_lost_chip_is_blamed_on_the_law():
    assert blamed(check(misread("odd-chips-vanish"), seed=1, requests=8000)) == ["8.1"]


@pytest.mark.search
def test_three_faults_give_three_small_findings():
    names = "marriage-in-any-suit", "four-counts-as-three", "cards-are-paid-by-pips"
    engine = Engine(BASES["historic"], [known_misreadings()[name] for name in names])
    result = check(engine, seed=1, requests=8000)
    assert blamed(result) == ["3.3", "4.2", "6.26"]
    assert statistics.median(len(failure.game) for failure in result.failures) <= 12


@pytest.mark.search
@pytest.mark.parametrize(
    ("option", "value", "line", "rule"),
    [
        ("ties", "eldest", 'ties = "eldest"', "4.10"),
        ("stop_payment", 2, "stop_payment = 2", "6.23"),
        ("turned_card", "dealer", 'turned_card = "dealer"', "3.9"),
        ("max_stake", 17, "max_stake = 17", "5.10"),
    ],
)
def test_an_engine_that_plays_another_option_is_told_so(option, value, line, rule):
    engine = Engine(BASES["historic"], plays=RuleSet.of("historic", **{option: value}))
    (failure,) = check(engine, seed=1, requests=4000).failures
    assert (failure.rule, failure.option) == (rule, line)


@pytest.mark.search
def test_a_wrong_payment_does_not_hide_a_wrong_ending():
    names = "centre-is-never-won", "exactly-the-ante-is-broke"
    engine = Engine(BASES["modern"], [known_misreadings()[name] for name in names])
    assert blamed(check(engine, seed=1, requests=12_000)) == ["6.27", "7.3"]


@pytest.mark.search
def test_two_faults_in_one_reply_make_no_third_finding():
    names = "pair-without-the-trump-wins", "centre-goes-to-the-poch-winner"
    engine = Engine(BASES["modern"], [known_misreadings()[name] for name in names])
    assert blamed(check(engine, seed=1, requests=10_000)) == ["4.6", "6.27"]
