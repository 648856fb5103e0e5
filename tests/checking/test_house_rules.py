"""Checks under house rules, and what a report says of a reading."""

import json

import pytest

from poch_conformance import InputError, check
from poch_conformance.checking.identify_house_rules import add_house_rules_of_engine
from poch_conformance.identify.findings import identify_engine
from poch_conformance.identify.output import rule_set_file
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.misreadings.played_rules import with_house_rules
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.rulesets import read_rule_set, rules_from_table, rules_to_json
from poch_conformance.report.badge import to_badge
from poch_conformance.report.json_report import to_json
from poch_conformance.report.summary import closest_file, headline
from poch_conformance.report.terminal import failure_text
from poch_ref import RuleSet
from poch_ref.options import BASES
from support.faults import Faulty
from support.faults import Faulty as Engine
from support.hidden import is_recovered

pytestmark = pytest.mark.search

KNOWN, BOXED = known_misreadings(), BASES["boxed"]
ONE_OF_EACH_KIND = [
    "all-100-chips-are-shared",
    "bank-is-shared-unevenly",
    "french-32-has-sixes",
    "dealer-picks-up-the-turned-card",
    "suit-order-breaks-the-tie",
    "marriage-in-any-suit",
]


@pytest.mark.parametrize("name", ONE_OF_EACH_KIND)
def test_a_house_rule_is_held_to_exactly(name):
    plain = KNOWN[name].rules
    declared = with_house_rules(plain, [name])
    result = check(Engine(declared), seed=1, requests=500)
    assert result.passed and name in headline(result) and name in to_badge(result)
    (undeclared,) = check(Engine(plain, plays=declared), seed=1, requests=2000).failures
    assert (undeclared.rule, undeclared.house_rule) == (KNOWN[name].rule, name)
    if name != "bank-is-shared-unevenly":  # 1.8 allows any stacks, so nothing explains them
        (unplayed,) = check(Engine(declared, plays=plain), seed=1, requests=3000).failures
        assert (unplayed.rule, unplayed.unplayed) == (KNOWN[name].rule, name)


def test_a_house_rule_excuses_no_other_fault_under_its_rule():
    declared = with_house_rules(BOXED, ["marriage-in-any-suit"])
    engine = Engine(declared, [KNOWN["marriage-replaces-king-and-queen"]])
    (failure,) = check(engine, seed=1, requests=2000).failures
    assert failure.house_rule == "marriage-replaces-king-and-queen"
    assert '["marriage-replaces-king-and-queen", "marriage-in-any-suit"]' in failure_text(failure)


def test_pasting_what_the_report_prints_turns_it_green(tmp_path):
    literal = ["call-matches-the-opening-bet"]
    engine = Engine(BOXED, plays=with_house_rules(RuleSet.of("boxed", ante_chips=2), literal))
    result = check(engine, seed=1, requests=5000)
    told = "".join(map(failure_text, result.failures))
    assert "ante_chips = 2" in told and "A28" in told and "words of the boxed rulebook" in told
    hold = json.loads(to_json(result))["failures"][1]
    assert (hold["house_rule"], hold["reading"]["entry"]) == (literal[0], "A28")
    (tmp_path / "rules.toml").write_text(closest_file(result.closest[0]))
    assert check(engine, tmp_path / "rules.toml", seed=2, requests=1500).passed


@pytest.mark.parametrize(
    ("ids", "cause"),
    [
        (["marriage-in-any-suite"], 'Did you mean "marriage-in-any-suit"'),
        (["odd-chips-vanish"], "breaks the law 8.1"),
        (["any-seat-may-bet"], "breaks the law 8.5"),
        (["deal-never-passes", "deal-passes-to-the-right"], "cannot be played together"),
        (["marriage-is-never-paid", "marriage-in-any-suit"], "cannot be played together"),
        (["runs-wrap-round"], "rule 6.18, which does not apply under boxed"),
        ([3], "must be a list of ids"),
    ],
)
def test_what_cannot_be_declared_gets_its_cause(ids, cause):
    with pytest.raises(InputError, match=cause):
        rules_from_table({"base": "boxed", "house_rules": ids})


def test_the_order_of_house_rules_makes_no_other_rule_set():
    ids = ["sequence-in-any-suit", "marriage-in-any-suit"]
    one, other = (rules_from_table({"base": "boxed", "house_rules": e}) for e in (ids, ids[::-1]))
    assert one == other and rules_to_json(one) == {"base": "boxed", "house_rules": ids[::-1]}


def test_a_users_file_keeps_its_name_though_a_rule_set_has_it_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert read_rule_set("Variation-7") == RuleSet.of("historic", play_out="stops-in-turn")
    (tmp_path / "variation-7").write_text('base = "modern"')
    assert read_rule_set("variation-7") == BASES["modern"]


def test_options_that_never_settle_leave_requests_for_the_house_rules():
    assert is_recovered(with_house_rules(BOXED, ["empty-stack-ends-the-game-at-once"]), 1, 5000)


def test_identify_writes_the_house_rules():
    hidden = with_house_rules(RuleSet.of("modern", card_payment=2), ["runs-skip-gaps"])
    link = LocalLink(Engine(BOXED, plays=hidden))
    found = add_house_rules_of_engine(identify_engine(link, 1, 2500), link, 5000, lambda _: None)
    assert (found.fits, found.rules) == (True, hidden)
    assert 'house_rules = ["runs-skip-gaps"]' in rule_set_file(found)


@pytest.mark.parametrize(
    "name",
    [
        "seat-0-wins-for-the-dealer",  # hides the option that it misreads
        "trump-decides-only-between-jacks",  # passes for another value
        "stripped-german-pack-loses-the-two",  # deals a part of a larger pack
    ],
)
def test_identify_finds_a_house_rule_that_misleads_about_an_option(name):
    assert is_recovered(with_house_rules(known_misreadings()[name].rules, [name]), 1, 6000)


def test_identify_gives_up_on_options_when_no_deal_narrows_them():
    reading = known_misreadings()["house-collects-after-the-sweepstake"]
    found = identify_engine(LocalLink(Faulty(reading.rules, [reading])), 20, 8000)
    assert not found.fits
    assert found.requests < 1000
