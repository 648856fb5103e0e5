"""An engine that was written from the spec alone agrees with the reference under any rule set."""

import shutil
from pathlib import Path
from random import Random

import pytest

from poch_conformance.checking.check import Plan, check_link
from poch_conformance.protocol.child import ChildLink
from support.engines import random_rules
from support.leaks import leaks_found, listed_leaks

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")

ADAPTER = ["node", str(Path(__file__).parents[1] / "independent" / "adapter.js")]


@pytest.mark.parametrize(
    "habits", ["", "--forced makes --no-legal", "--can none --ignore-seed --forced sometimes"]
)
def test_it_passes(habits):
    chance = Random(habits)
    plan = Plan(rules=[random_rules(chance) for _ in range(5)], seed=1, requests=1500)
    with ChildLink([*ADAPTER, *habits.split()]) as link:
        result = check_link(link, plan)
    assert (result.verdict, result.failures) == ("pass", ())


@pytest.mark.search
@pytest.mark.parametrize("number", range(10))
def test_each_of_its_leaks_is_found(number):
    leak = listed_leaks()[number]
    assert leaks_found(leak["rules"], ["--leak", leak["id"], "--noisy"]), leak["description"]


@pytest.mark.search
@pytest.mark.parametrize("flags", ["--noisy", "--humans 0,2 --forced sometimes --made choices"])
def test_its_generous_views_are_no_leak(flags):
    assert leaks_found({"base": "historic", "options": {"board": "gleich"}}, flags.split()) == []
