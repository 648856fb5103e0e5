"""Comparing rule sets and engines."""

import io
from itertools import combinations

import pytest

from poch_conformance.diff.compare import compare, side_of
from poch_conformance.diff.output import print_comparison
from poch_conformance.errors import InputError
from poch_conformance.identify.effects import effect
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.options.combinations import table_sizes
from poch_conformance.protocol.adapter import LocalLink
from poch_ref import RuleSet
from poch_ref.options import OPTIONS
from support.engines import BARE, Engine

NUMBERS = {
    "max_stake": (0, 1, 3000),
    "rounds": (0, 1, 3),
    "ante_chips": (1, 2, 3),
    "start_chips": (0, 30, 31),
}
# What an option needs, beyond the historic game, for all its values to be valid and to matter.
NEEDS = {
    "ace": {"pack": "french-32"},
    "deal": {"pack": "french-32"},
    "centre_ante": {"board": "boxed"},
    "turned_combines": {"turned_card": "dealer"},
    "betting": {"short_stack": "cap", "last_word": False},
    "walkover": {"opening": "pass-drops"},
    "play_out": {"pack": "french-32"},
}
PAIRS = [
    (name, pair)
    for name, values in OPTIONS.items()
    for pair in combinations(NUMBERS.get(name, (0, 1, 2)) if values is int else values, 2)
]
ONE_CHIP = {"max_stake": 1, "short_stack": "cap", "need_set": False}
ALIKE = [
    ("modern", {}, "pack", "smallest-french"),
    ("historic", {}, "ace", "high"),
    ("modern", {}, "turned_combines", True),
    ("modern", {}, "ties", "split"),
    ("boxed", {"opening": "pass-drops"}, "opening", "pass-checks"),
    ("boxed", {}, "stop_payment", 2),
    ("boxed", {"raise_step": "one"}, "max_stake", 8),
    ("historic", {}, "walkover", True),
    ("modern", {**ONE_CHIP, "opening": "must-bet"}, "walkover", True),
    ("boxed", {"need_set": True, "debt": True, "max_stake": 1}, "walkover", True),
    ("modern", ONE_CHIP, "betting", "one-lap"),
    ("modern", ONE_CHIP, "short_stack", "side-pots"),
    ("modern", {"debt": True}, "leftover", "split"),
    ("historic", {"ante": "chosen"}, "broke", "plays-short"),
    ("modern", {"rounds": 1, "leftover": "house-at-end"}, "leftover", "house-each-round"),
]


def diff(first, second, requests=30_000):
    sources = (each if isinstance(each, RuleSet) else LocalLink(each) for each in (first, second))
    comparison = compare(*map(side_of, "AB", sources), 1, requests)
    print_comparison(comparison, io.StringIO())
    return comparison


def kinds(comparison):
    return [each.kind for each in comparison.differences]


@pytest.mark.search
@pytest.mark.parametrize(("name", "values"), PAIRS, ids=str)
def test_every_two_values_of_an_option_are_parted(name, values):
    rules = [RuleSet.of("historic", **NEEDS.get(name, {}), **{name: value}) for value in values]
    differences = diff(*rules, requests=100 if name == "pack" else 30_000).differences
    assert differences
    assert {each.kind for each in differences} <= {name, "table"}
    for each in differences:
        ours, theirs = each.divergence.outcomes
        assert (ours.reply, ours.state) != (theirs.reply, theirs.state)


@pytest.mark.parametrize(("base", "options", "name", "value"), ALIKE, ids=str)
def test_values_that_are_said_to_play_alike_do(base, options, name, value):
    rules = RuleSet.of(base, **options), RuleSet.of(base, **{**options, name: value})
    assert len({effect(name, each, table_sizes(each)) for each in rules}) == 1
    comparison = diff(*rules, requests=300)
    assert kinds(comparison) == [] and comparison.deals > 0


def test_each_difference_of_two_bases_is_shown_once():
    assert kinds(diff(RuleSet.of("boxed"), RuleSet.of("modern"))) == [
        *("table", "set-up", "board", "deal", "betting", "opening", "need_set"),
        *("short_stack", "play_out", "broke"),
    ]


def test_habits_are_no_difference():
    rules = RuleSet.of("boxed")
    comparison = diff(Engine(rules, **BARE), Engine(rules, legal=False, terse=True), 800)
    assert comparison.exit_status == 0 and comparison.deals > 5


@pytest.mark.search
def test_two_builds_are_compared_where_no_rule_set_describes_them():
    shared, own = (
        known_misreadings()[name]
        for name in ("side-cards-are-added-up", "seat-with-a-stake-may-not-fold")
    )
    old, new = Engine(shared.rules, [shared]), Engine(shared.rules, [shared, own], forced="makes")
    found = set(kinds(diff(old, new, 1000)))
    assert "bet moves" in found and found <= {"bet moves", "bet turn", "bet chips"}


def test_engines_without_a_common_deal_are_identified_one_by_one():
    first, second = (Engine(RuleSet.of("modern", stop_payment=n), **BARE) for n in (0, 2))
    second.whim.seed(2)
    comparison = diff(first, second, 600)
    assert (kinds(comparison), comparison.deals) == (["stop_payment"], 0)


def test_engines_without_a_common_table_cannot_be_compared():
    first, second = (Engine(RuleSet.of("modern"), players=(size,)) for size in (3, 4))
    with pytest.raises(InputError, match="no table"):
        diff(first, second, 50)


@pytest.mark.search
def test_a_wrong_payment_is_one_kind_of_difference_with_its_rule():
    wrong = Engine(RuleSet.of("modern"), [known_misreadings()["cards-are-paid-by-pips"]])
    (difference,) = diff(RuleSet.of("modern"), wrong, requests=8000).differences
    assert (difference.kind, difference.breach) == ("play chips", (1, "6.26"))
