"""The register of ambiguities: its form, its links, its witnesses and its figures."""

import re
from itertools import combinations

import attrs
import measure_impact as impact
import pytest

from poch_conformance.misreadings.house_rules import is_declarable
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.report.markup import slug
from poch_conformance.spec.register import (
    FILE,
    RULING,
    WitnessOutcome,
    entries_naming,
    load_register,
    parse_register,
    parse_setting,
)
from poch_conformance.spec.rules import SpecError, spec_folder, spec_rules
from poch_ref import RuleSet
from poch_ref.options import BASES, LEAST, OPTIONS
from support.simulation import changed_rounds, played_rounds
from support.witness import play_witness

TEXT = (spec_folder() / FILE).read_text(encoding="utf-8")
ENTRIES = list(load_register().values())
OPEN = [entry for entry in ENTRIES if entry.option]
BASE_SOURCES = ("the boxed rulebook", "Mailander", "pagat.com")

ENTRY = """\
## A group

### A1

**Is it so?**

The question.

- Readings:
  - (a) Yes,
    it is. The ruling.
  - (b) No. As in pagat.com. Option `ties = split`.
  - (c) Both. House rules `odd-chips-stay`, `tied-pot-stays`.
  - (d) Neither. Not playable (`odd-chips-vanish`): chips are lost.
  - (e) Now and then. A reading of your own: `sometimes.py` plays it.
- Ruling: Yes.
- Status: Open: `ties`.
- Rules: [4.9](4-ranking.md#49), [4.10](4-ranking.md#410)

```toml witness
base = "boxed"
players = 2
steps = []
[outcomes]
ruling = { stacks = [50, 50] }
"ties = split" = { refused = true }
```

## Another group
"""


def by_id(entries):
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: entry.id)


def part(first, second):
    """Whether two outcomes contradict each other, and do not merely speak of different things."""
    if bool(first.refused) != bool(second.refused):
        return True
    facts = [attrs.asdict(each) | {"pools": None} | (each.pools or {}) for each in (first, second)]
    stated = [{key: fact for key, fact in each.items() if fact is not None} for each in facts]
    return any(stated[0][key] != stated[1][key] for key in stated[0].keys() & stated[1].keys())


def test_an_entry_is_read_whole():
    (entry,) = parse_register(ENTRY).values()
    assert (entry.id, entry.title, entry.line) == ("A1", "Is it so?", 3)
    assert (entry.question, entry.status) == ("The question.", "open")
    assert entry.fields["Readings"].startswith("(a) Yes, it is. The ruling. (b) No.")
    assert [(each.letter, each.source, each.way, each.names) for each in entry.readings] == [
        ("a", None, "ruling", ()),
        ("b", "pagat.com", "option", ("ties = split",)),
        ("c", None, "house rule", ("odd-chips-stay", "tied-pot-stays")),
        ("d", None, "not playable", ("odd-chips-vanish",)),
        ("e", None, "own", ()),
    ]
    assert (entry.option, entry.rules) == ("ties", ("4.9", "4.10"))
    assert entry.evidence.endswith("```")
    assert entry.witnesses[0].outcomes == {
        "ruling": WitnessOutcome(stacks=(50, 50)),
        "ties = split": WitnessOutcome(refused=True),
    }


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("### A1\n", "### A1 Title\n", ":3: expected '### A1'"),
        ("- Ruling: Yes.\n", "", "A1 has no Ruling line"),
        ("- Ruling", "- Verdict", "unknown line 'Verdict'"),
        ("Open: `ties`.", "Undecided.", "expected the status"),
        ("Open: `ties`.", "Departs.", "needs both a Departs line and a status"),
        ("- Status", "- Departs: From pagat.com.\n- Status", "needs both a Departs line"),
        (" The ruling.", "", r"A1: expected \(a\), and the way to play it"),
        ("(c)", "(e)", r"expected \(c\)"),
        (": chips are lost.", ".", r"expected \(d\)"),
        ("- Readings:", "- Readings: Yes or no.", "a list of two readings"),
        ("toml witness", "toml", "malformed witness fence"),
        ("ruling = { stacks = [50, 50] }\n", "", ":20: .* two readings or more"),
        ("{ stacks", "{ stack", "unknown key 'stack'"),
        ("refused = true", "refused = 1", "Expected `bool"),
        ("players = 2", "seats = 2", "unknown key 'seats'"),
        ("## Another group\n", ENTRY, "A1 is repeated"),
    ],
)
def test_a_malformed_entry_is_refused(old, new, problem):
    with pytest.raises(SpecError, match=problem):
        parse_register(ENTRY.replace(old, new))


def test_a_wrong_outcome_is_not_confirmed():
    witness = parse_register(ENTRY.replace("50, 50", "50, 49"))["A1"].witnesses[0]
    assert play_witness(witness, "ruling") == WitnessOutcome(stacks=(50, 50))
    assert play_witness(witness, "ties = split") == WitnessOutcome(refused=False)


def test_the_ids_have_no_gap_and_the_index_lists_each_entry_as_it_is():
    assert set(load_register()) == {f"A{number + 1}" for number in range(len(ENTRIES))}
    assert re.findall(r"^\| \[(A\d+)\]\(#a\d+\) \| (.+) \| (.+) \|$", TEXT, re.MULTILINE) == [
        (entry.id, entry.title, entry.fields["Status"].lower().removesuffix("."))
        for entry in ENTRIES
    ]


@by_id(ENTRIES)
def test_every_reading_can_be_played_or_says_why_not(entry):
    for reading in entry.readings:
        for name in reading.names:
            if reading.way == "option":
                option, value = parse_setting(name)
                assert (
                    value in OPTIONS[option] if OPTIONS[option] is not int else type(value) is int
                )
            else:
                assert name in known_misreadings()
                assert is_declarable(name) == (reading.way == "house rule"), name
    rulings = [each for each in entry.readings if each.markdown.endswith(" The ruling.")]
    assert len(rulings) == (entry.status != "open")


@by_id(ENTRIES)
def test_a_witness_plays_only_readings_of_the_register(entry):
    named = {name for reading in entry.readings for name in reading.names}
    for name in {name for witness in entry.witnesses for name in witness.outcomes} - {RULING}:
        assert entries_naming(name) if "=" in name else name in named, name


def test_a_departure_names_the_reading_that_follows_the_source():
    departing = [entry for entry in ENTRIES if "Departs" in entry.fields]
    assert [e.id for e in departing if not any(reading.source for reading in e.readings)] == []


@by_id([entry for entry in ENTRIES if entry.status in ("settled", "convention")])
def test_an_entry_that_claims_no_rival_has_none_in_a_source_and_calls_none_fair(entry):
    assert [each.letter for each in entry.readings if each.source and each.way != "ruling"] == []
    assert not re.search(r"\bfair", entry.fields["Ruling"])


@by_id([entry for entry in ENTRIES if entry.status == "departs"])
def test_the_rule_that_a_faithful_engine_fails_says_that_it_departs(entry):
    ids = [name for each in entry.readings if each.source in BASE_SOURCES for name in each.names]
    rules = {known_misreadings()[name].rule for name in filter(is_declarable, ids)}
    assert [number for number in rules if not spec_rules()[number].departs] == []


def test_rules_and_entries_link_to_each_other():
    from_entries = {(entry.id, number) for entry in ENTRIES for number in entry.rules}
    from_rules = {(name, rule.number) for rule in spec_rules().values() for name in rule.doubts}
    assert from_entries == from_rules
    assert all(entry.rules for entry in ENTRIES)


def test_every_link_in_the_spec_has_an_anchor_on_github_and_leads_where_it_says():
    texts = {path.name: path.read_text(encoding="utf-8") for path in spec_folder().glob("*.md")}
    headings = {
        name: {slug(heading): heading for heading in re.findall(r"^#+ (.+)", text, re.MULTILINE)}
        for name, text in texts.items()
    }
    for name, text in texts.items():
        for label, file, anchor in re.findall(r"\[([^\]]+)\]\(([\w.-]*)#([^)]+)\)", text):
            heading = headings[file or name][anchor]
            if re.fullmatch(r"A\d+|\d\.\d+", label):
                assert heading.split()[0] == label


def test_a_departure_from_a_source_is_marked_in_the_rule_and_in_the_entry():
    for entry in ENTRIES:
        if "Departs" in entry.fields:
            assert any(spec_rules()[number].departs for number in entry.rules), entry.id
    for rule in spec_rules().values():
        if rule.departs:
            assert any("Departs" in load_register()[name].fields for name in rule.doubts), rule


@by_id([entry for entry in ENTRIES if entry.witnesses])
def test_each_witness_ends_as_stated_under_each_reading(entry):
    for witness in entry.witnesses:
        assert {name: play_witness(witness, name) for name in witness.outcomes} == witness.outcomes
        assert any(part(*pair) for pair in combinations(witness.outcomes.values(), 2))


@by_id([entry for entry in ENTRIES if entry.witnesses])
def test_each_misreading_parts_from_the_ruling(entry):
    for witness in entry.witnesses:
        settings = [name for name in witness.outcomes if "=" in name]
        assert all(parse_setting(name)[0] == entry.option for name in settings)
        for name in witness.outcomes.keys() - {RULING, *settings}:
            ruled = witness.outcomes[settings[0] if settings else RULING]
            assert part(witness.outcomes[name], ruled), name


@pytest.mark.parametrize("option", OPTIONS)
def test_every_two_values_of_an_option_are_parted_by_a_witness(option):
    if isinstance(values := OPTIONS[option], tuple):
        readings = [f"{option} = {str(value).lower()}" for value in values]
    else:
        entry = next(entry for entry in OPEN if entry.option == option)
        readings = [name for name in entry.witnesses[0].outcomes if "=" in name]
    assert len(readings) > 1 and all(map(entries_naming, readings))
    tables = [w.outcomes for entry in OPEN if entry.option == option for w in entry.witnesses]
    for first, second in combinations(readings, 2):
        assert any(
            part(table[first], table[second]) for table in tables if {first, second} <= table.keys()
        ), (first, second)


def test_a_settled_entry_has_a_witness_if_one_of_its_rules_has_a_catalogued_misreading():
    misread = {misreading.rule for misreading in known_misreadings().values()}
    assert [e.id for e in ENTRIES if misread & set(e.rules) and not e.witnesses] == []


def test_an_entry_without_a_witness_says_why():
    assert [e.id for e in ENTRIES if bool(e.witnesses) == ("No witness: " in e.evidence)] == []


@by_id(OPEN)
def test_an_open_entry_has_a_witness_and_says_how_much_it_matters(entry):
    labels = impact.labels(entry.evidence)
    assert entry.witnesses
    assert all(label.startswith(f"`{entry.option} = ") for label in labels)
    cells = re.findall(r"(?<=\| )(?:\d+\.\d%|base|none|refused)(?= \|)", entry.evidence)
    assert len(cells) == len(BASES) * len(labels)
    assert any(cell.endswith("%") for cell in cells)


def test_every_value_has_a_figure_and_the_register_states_the_sample():
    measured = {parse_setting(label.split("`")[1]) for label in impact.labels(TEXT)}
    for option, values in OPTIONS.items():
        wanted = values if isinstance(values, tuple) else [LEAST.get(option, 0)]
        assert {(option, value) for value in wanted} <= measured
    assert f"{impact.ROUNDS:,} simulated rounds" in TEXT


def test_a_printed_figure_is_what_the_simulation_gives():
    assert impact.row("`need_set = false`") in TEXT


def test_only_the_figures_are_rewritten():
    rows = {label: f"| {label} | 1.0% | none | base |" for label in impact.labels(TEXT)}
    before, after = TEXT.splitlines(), impact.with_rows(TEXT, rows).splitlines()
    assert {new for old, new in zip(before, after, strict=True) if old != new} == {*rows.values()}


def test_a_row_tells_the_base_and_a_refusal_from_a_figure():
    assert impact.row("`pack = german-48`", 10).startswith("| `pack = german-48` | refused | base")
    with pytest.raises(ValueError, match="not a value of pack"):
        impact.row("`pack = tarot`", 10)


@pytest.mark.parametrize(
    ("base", "options", "changed"),
    [
        ("modern", {}, 0),
        ("historic", {"ace": "high"}, 0),  # a German pack has no ace
        ("boxed", {"stop_payment": 1}, 0),  # suits has no stops
        ("historic", {"board": "cluny"}, 40),  # two more pools take an ante
        ("modern", {"rounds": 1}, 40),  # each round is the last, or is not played
    ],
)
def test_the_simulation_counts_the_rounds_that_must_change(base, options, changed):
    assert changed_rounds(BASES[base], RuleSet.of(base, **options), 40) == changed


def test_the_simulation_is_seeded_and_plays_whole_games_at_each_table():
    rounds = played_rounds(BASES["boxed"], 60)
    assert rounds == played_rounds.__wrapped__(BASES["boxed"], 60)
    assert {each.before.table.players for each in rounds} == {3, 4, 5, 6}
    assert {each.after.phase for each in rounds} == {"deal", "over"}
