import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from poch_conformance.ci.baseline import read_baseline
from poch_conformance.ci.baseline_writer import write_baseline
from poch_conformance.errors import InputError
from poch_conformance.referee.result import Known
from poch_conformance.report.junit import to_junit
from poch_conformance.report.summary import headline, run_facts
from support.engines import BARE
from support.runs import ANTE_FAULT, TIE_FAULT, checked, engine
from support.saving import SAVED

FILE = "known.toml"


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("baseline")
    result = checked(engine(TIE_FAULT), baseline=str(folder / FILE), rewrite=True)
    assert result.passed
    return folder


@pytest.fixture
def baseline(written):
    """A copy in the current folder, which shows that a baseline can move."""
    shutil.copytree(written, ".", dirs_exist_ok=True)
    return Path(FILE)


def statuses(result):
    return {entry.rule: entry.status for entry in result.known}


def junit_failures(result):
    return [each.get("type") for each in ElementTree.fromstring(to_junit(result)).iter("failure")]


@pytest.mark.parametrize("seed", range(2, 6))
def test_a_known_failure_passes_on_any_seed(baseline, seed):
    result = checked(engine(TIE_FAULT), baseline=FILE, seed=seed)
    assert (result.exit_status, statuses(result)) == (0, {"4.6": "failing"})
    assert [Path(failure.transcript).parent for failure in result.failures] == [Path("known-games")]
    assert junit_failures(result) == []
    assert not Path("poch-failures").exists()


def test_a_known_failure_is_confirmed_by_its_game_where_the_search_misses_it(baseline):
    result = checked(engine(TIE_FAULT, players=(2,), can=("rank",)), baseline=FILE, requests=150)
    assert (result.rules["4.6"].status, statuses(result)) == ("fail", {"4.6": "failing"})


def test_a_second_fault_fails_the_run(baseline):
    result = checked(engine(TIE_FAULT, ANTE_FAULT), baseline=FILE)
    assert (result.exit_status, junit_failures(result)) == (1, ["2.1"])
    assert headline(result) == "Does not conform: 1 rule broken, besides 1 known."
    assert [path.name[:4] for path in Path("poch-failures").iterdir()] == ["2.1-"]


def test_a_mended_fault_fails_the_run_until_the_baseline_is_written_again(baseline):
    result = checked(engine(), baseline=FILE)
    assert (result.exit_status, junit_failures(result)) == (1, ["4.6"])
    assert "now passes" in result.objections["4.6"]
    assert "out of date" in headline(result)
    assert checked(engine(), baseline=FILE, rewrite=True).passed
    assert read_baseline(FILE) == []


@pytest.mark.parametrize("faults", [(), (TIE_FAULT,)])
def test_a_game_that_cannot_be_had_again_excuses_its_rule_and_is_never_mended(baseline, faults):
    before = baseline.read_text()
    result = checked(engine(*faults, **BARE), baseline=FILE, rewrite=True)
    assert (result.exit_status, statuses(result)) == (0, {"4.6": "unconfirmed"})
    assert result.rules["4.6"].status != "pass"
    assert "unconfirmed" in run_facts(result)["baseline"][0]
    assert baseline.read_text() == before


def test_a_setup_error_is_not_excused_and_writes_no_baseline(baseline):
    before = baseline.read_text()
    result = checked(engine(TIE_FAULT, players=(9,)), baseline=FILE, rewrite=True)
    assert result.exit_status == 2
    assert "was not written" in result.notes[0]
    assert baseline.read_text() == before


def test_writing_keeps_reasons_and_the_entries_of_rules_left_out(baseline):
    write_baseline(FILE, [Known("4.6", 'Ties: "later" \\ \xe4', read_baseline(FILE)[0].game)])
    assert checked(engine(ANTE_FAULT), baseline=FILE, skip=("4",), rewrite=True).passed
    ante, tie = read_baseline(FILE)
    assert (ante.rule, tie.rule, tie.reason) == ("2.1", "4.6", 'Ties: "later" \\ \xe4')


@pytest.mark.parametrize("way", SAVED)
def test_a_baseline_is_read_however_it_was_saved(baseline, way):
    entries = read_baseline(FILE)
    text = baseline.read_text().replace("reason =", "Reason =").replace("s/", "s\\\\")
    baseline.write_bytes(SAVED[way](text))
    assert read_baseline(FILE) == entries
    write_baseline(FILE, entries)
    assert read_baseline(FILE) == entries


ENTRY = '[[known]]\nrule = "4.6"\nreason = "why"\ngame = "known.toml"\n'
HEAD = "format = 1\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "begins with `format = 3`"),
        ("format = 4", "a later release"),
        (HEAD + ENTRY * 2, "entry 2 repeats rule 4.6"),
        (HEAD + ENTRY + ENTRY.replace("4.6", "4.99"), 'known.toml:7: the spec has no rule "4.99"'),
        (HEAD + ENTRY.replace('"4.6"', "4.6"), "known.toml:3: rule must be text in quotes"),
        (HEAD + ENTRY.replace("reason", "reasn"), 'Did you mean "reason"?'),
        (HEAD + ENTRY.replace('reason = "why"', ""), "entry 1 has no `reason`"),
        (HEAD + ENTRY.replace("known.toml", "gone.jsonl"), "gone.jsonl is missing"),
        (HEAD + ENTRY.replace("known.toml", "\\u0000"), "is missing"),
        (HEAD + ENTRY.replace("[[known]]", "[known]"), "double brackets"),
        (HEAD + "known = [3]", "expected a table"),
    ],
)
def test_a_bad_baseline_is_refused_with_the_cause(text, message):
    Path(FILE).write_text(text)
    with pytest.raises(InputError) as error:
        checked(engine(), baseline=FILE, rewrite=True)
    assert message in str(error.value)
    assert Path(FILE).read_text() == text


@pytest.mark.parametrize(
    "text",
    [
        'format = 1\nknown = [{rule = "4.6", reason = "why", game = "known.toml"}]',
        HEAD.title() + ENTRY.replace("known]", "Known]") + "Repeatable\xa0= False",
        HEAD + ENTRY.replace('"why"', "'''a\n[[known]]\n# b'''"),
    ],
)
def test_a_baseline_is_written_again_however_it_was_typed(text):
    Path(FILE).write_text(text, encoding="utf-8")
    entries = [*read_baseline(FILE), Known("5.1", "new\nand long", FILE, repeatable=False)]
    write_baseline(FILE, entries)
    assert read_baseline(FILE) == entries


def test_a_baseline_that_is_damaged_during_the_run_is_left_alone():
    Path(FILE).write_text("format =")
    with pytest.raises(InputError, match="not valid TOML"):
        write_baseline(FILE, [])
    assert Path(FILE).read_text() == "format ="


def test_a_missing_baseline_is_an_error():
    with pytest.raises(InputError, match="--write-baseline makes one"):
        checked(engine(), baseline=FILE)
    with pytest.raises(InputError, match="needs a file"):
        checked(engine(), rewrite=True)
