"""Every rule has its source, its example, its place in the code and its check."""

import re
from pathlib import Path

import pytest

import poch_conformance
from poch_conformance.diagnosis.repairs import DECISIONS
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.options.records import RECORDS, values_of
from poch_conformance.properties.built_in import LAWS, PROPERTIES
from poch_conformance.properties.ranking import related
from poch_conformance.protocol.named_rule_sets import NAMED
from poch_conformance.protocol.rulesets import read_rule_set
from poch_conformance.report.decision_words import QUESTIONS
from poch_conformance.report.prose import table_rows
from poch_conformance.report.reading_notes import reading_note
from poch_conformance.spec.citations import citations
from poch_conformance.spec.rules import spec_rules
from poch_ref.options import BASES, OPTIONS
from support.faults import all_faults

RULES = spec_rules()
CHECKED = [rule for rule in RULES.values() if rule.unchecked is None]
SUITE = Path(poch_conformance.__file__).parent
NUMBER_IN_QUOTES = re.compile(r'"([1-9]\.[1-9]\d?)"')
BROKEN_ONLY_ON_A_PIPE = {"9.1", "9.2", "9.3"}  # see tests/protocol/test_child.py


def cited_in(*folders):
    files = [path for folder in folders for path in (SUITE / folder).rglob("*.py")]
    return {number for path in files for number in NUMBER_IN_QUOTES.findall(path.read_text())}


def test_no_unknown_rule_is_cited():
    assert set(citations()) | cited_in(".") <= set(RULES)


def test_every_rule_has_a_source():
    assert [rule.number for rule in RULES.values() if not rule.source.strip()] == []


def test_every_checked_rule_has_an_example():
    assert [rule.number for rule in CHECKED if not rule.examples] == []


def test_every_rule_of_the_game_is_cited_by_the_reference():
    uncited = [
        rule.number for rule in CHECKED if rule.chapter < 8 and not citations().get(rule.number)
    ]
    assert uncited == []


def test_every_law_and_demand_is_cited_by_the_suite():
    wanted = {rule.number for rule in CHECKED if rule.chapter >= 8}
    assert wanted - cited_in("properties", "referee", "protocol") == set()


def test_every_checked_rule_has_a_fault_that_its_check_must_catch():
    broken = {fault.rule for fault in all_faults().values()}
    assert {rule.number for rule in CHECKED} - broken == BROKEN_ONLY_ON_A_PIPE


def test_every_option_has_a_record_and_nothing_else_has():
    assert list(RECORDS) == ["base", *OPTIONS], "see options/records.py"


@pytest.mark.parametrize("option", OPTIONS)
def test_an_options_record_is_complete(option):
    record = RECORDS[option]
    assert record.rules and record.own_rules and record.telling_games
    assert {*record.rules, *record.own_rules} <= set(RULES)
    assert len(values_of(option)) > 1, "a number needs `largest_drawn`"


@pytest.mark.parametrize("option", OPTIONS)
def test_an_options_record_has_each_rule_that_applies_under_it_alone(option):
    record = RECORDS[option]
    alone = {r.number for r in CHECKED if {c.option for c in r.applies.comparisons} == {option}}
    in_passing = {"3.2", "4.4", "6.21", "6.22", "6.23", "6.25", "6.28", "7.5", "7.9", "7.11"}
    assert alone - {*record.rules, *record.own_rules} - in_passing == set()


def test_every_decision_can_be_put_into_words():
    assert {each.function for each in DECISIONS} == set(QUESTIONS)


def test_every_rule_that_a_property_states_has_its_law():
    pair = ("7c", "7d"), ("8c", "8d")
    ranking = {rule for rule, *_ in related([pair, pair, (pair[0][::-1], pair[1])])}
    stated = {rule for rules in PROPERTIES.values() for rule in rules}
    assert stated == {law.name for law in LAWS} | ranking | {"8.7"}
    assert {rule.number for rule in CHECKED if rule.chapter == 8} - stated == {"8.10"}


@pytest.mark.parametrize("option", OPTIONS)
def test_the_table_of_options_gives_the_bases_values(option):
    row = next(line for line in RULES["1.11"].text.splitlines() if line.startswith(f"| `{option}`"))
    cells = [cell.strip(" `") for cell in row.split("|")]
    values = [str(getattr(base, option)).lower() for base in BASES.values()]
    assert cells[3:6] == values


def tables_of_named_rule_sets():
    return [each for each in RULES["1.15"].text.split("\n\n") if each.startswith("|")]


def test_the_table_of_named_rule_sets_is_the_suites():
    def row(named):
        options = named.table.get("options", {})
        settings = (f"{option} = {str(value).lower()}" for option, value in options.items())
        changes = [*settings, *named.table.get("house_rules", ())]
        return [", ".join(named.names), named.about, named.table["base"], ", ".join(changes)]

    assert table_rows(tables_of_named_rule_sets()[0])[1:] == list(map(row, NAMED))


def test_the_literal_rule_set_has_only_the_boxed_rulebooks_own_readings():
    ids = read_rule_set("boxed-to-the-letter").house_rules
    assert {reading_note(name).literal_source for name in ids} == {"the boxed rulebook"}


def test_every_departure_from_the_boxed_rulebook_is_listed_as_followed_or_not():
    followed, left = (
        {number for row in table_rows(table)[1:] for number in row[0].split(", ")}
        for table in tables_of_named_rule_sets()[1:]
    )
    ids = read_rule_set("boxed-to-the-letter").house_rules
    played = {known_misreadings()[name].rule for name in ids}
    assert played == followed - {"1.6"}  # only 2.2 shows the order of the pools
    assert not followed & left
    assert followed | left == {n for n, rule in RULES.items() if "rulebook" in (rule.departs or "")}
