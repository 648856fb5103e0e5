"""The page that helps to choose a rule set says what the spec says."""

import re
import tomllib
from pathlib import Path

from poch_conformance.protocol.named_rule_sets import BY_NAME
from poch_conformance.protocol.rulesets import rules_from_table
from poch_conformance.spec.register import load_register
from poch_conformance.spec.rules import applicable, spec_rules
from poch_ref.options import BASES

PAGE = (Path(__file__).parents[2] / "docs/rule-sets.md").read_text(encoding="utf-8")
SOURCES = {"boxed": "rulebook", "historic": "Mailander", "modern": "pagat.com has"}  # no variant


def test_it_lists_each_departure_of_a_base_from_its_source():
    rows = re.findall(r"^\| `(\w+)` \| ([\d., ]+) \|.*\| (A\d+) \|", PAGE, re.MULTILINE)
    listed = {(base, rule, entry) for base, rules, entry in rows for rule in rules.split(", ")}
    assert all(rule in load_register()[entry].rules for _, rule, entry in listed)
    assert {(base, rule) for base, rule, _ in listed} == {
        (base, number)
        for base, source in SOURCES.items()
        for number in applicable(BASES[base])
        if source in (spec_rules()[number].departs or "")
    }


def test_it_has_every_name_and_its_file_opens():
    assert [name for name in BY_NAME if f"`{name}`" not in PAGE] == []
    rules_from_table(tomllib.loads(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1]))
