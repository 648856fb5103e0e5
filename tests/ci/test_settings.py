from pathlib import Path

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poch_conformance.ci.selection import rules_named, selected
from poch_conformance.ci.settings import Settings, load_settings
from poch_conformance.errors import InputError
from poch_conformance.protocol.address import Address
from poch_ref import RuleSet
from support.processes import windows_only
from support.runs import ROOT
from support.saving import SAVED

TEXT = """\
command = ["node", "adapter.js"]

Rules = ["Boxed", { base = "modern", options = { need_set = false } }]
REQUESTS = 2_000
require-reached = True
skip = [2, "4.10"]
"""


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


@pytest.mark.parametrize("way", SAVED)
def test_settings_are_read_however_they_were_saved(way):
    Path("poch.toml").write_bytes(SAVED[way](TEXT))
    assert load_settings({}) == Settings(
        file="poch.toml",
        address=Address(command=("node", "adapter.js"), arguments=("--", "node", "adapter.js")),
        rules=(RuleSet.of("boxed"), RuleSet.of("modern", need_set=False)),
        requests=2000,
        require_reached=True,
        skip=("2", "4.10"),
    )


def test_flags_win_and_any_flag_of_effort_replaces_all_the_effort_set():
    write("poch.toml", TEXT)
    found = load_settings({"long": True, "require_reached": False, "skip": ["5"], "seed": None})
    assert (found.long, found.requests, found.require_reached) == (True, None, False)
    assert (found.skip, found.address.command) == (("5",), ("node", "adapter.js"))


def test_poch_toml_comes_before_pyproject_and_a_foreign_pyproject_is_not_parsed():
    write("pyproject.toml", "[project\n")
    assert load_settings({}) == Settings()
    write("pyproject.toml", '[project]\nname = "x"\n[tool.poch]\nseed = 4\n')
    assert load_settings({}).seed == 4
    write("poch.toml", "seed = 5")
    assert load_settings({}).seed == 5


def test_paths_and_the_command_are_relative_to_the_file(monkeypatch):
    write("poch.toml", 'command = "cat house.toml"\nrules = "house.toml"\nbaseline = "known.toml"')
    write("house.toml", 'base = "historic"')
    Path("src").mkdir()
    monkeypatch.chdir("src")
    found = load_settings({"failures": "here"})
    assert (found.baseline, found.failures) == (str(Path("../known.toml")), "here")
    assert found.rules == (RuleSet.of("historic"),)
    assert (found.address.command, found.address.command.folder) == (
        ("cat", "house.toml"),
        str(Path.cwd().parent),
    )
    assert not hasattr(load_settings({"command": ["node"]}).address.command, "folder")


@windows_only
@pytest.mark.parametrize("line", [r'command = "bin\node.exe a.js"', r'junit = "out\report.xml"'])
def test_a_backslash_that_toml_took_for_an_escape_is_explained(line):
    write("poch.toml", line)
    with pytest.raises(InputError, match="single quotes"):
        load_settings({})


@windows_only
def test_settings_may_lie_on_another_drive(monkeypatch):
    write("poch.toml", "seed = 5")
    here = Path.cwd()
    if here.drive == ROOT.drive:
        pytest.skip("the tests and their temporary folder share a drive")
    monkeypatch.chdir(ROOT)
    assert load_settings({}, start=here).seed == 5


def test_the_search_for_settings_ends_at_the_top_of_the_repository():
    write("poch.toml", "seed = 5")
    write("project/.git/HEAD", "")
    assert load_settings({}, start=Path("project").resolve()) == Settings()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("reqests = 5", 'poch.toml:2: unknown key "reqests". Did you mean "requests"?'),
        ("requests = 0", "poch.toml:2: requests: expected at least 1, not 0."),
        ('requests = "5"', 'expected a whole number, not "5"'),
        ("jobs = true", "expected a whole number, not true"),
        ("jobs = 9999", "at most 256"),
        ("time = nan", "more than 0"),
        ("timeout = -1", "more than 0"),
        ("long = 1", "true or false"),
        ("long = true\nrequests = 5", "give one"),
        ("only = [4.10]", "a rule in quotes"),
        ('only = "4.99"', "Chapter 4 ends with rule 4.12."),
        ('skip = "beting"', 'Did you mean "betting"?'),
        ('rules = "modren"', 'Did you mean "modern"?'),
        ("command = []", "a list of words"),
        ('command = "node \'a"', "cannot be split"),
        (r'command = "node src\adapter.js"', "single quotes"),
        (r'command = ["C:\Users\me\adapter.exe"]', "single quotes"),
        ('baseline = ""', "expected a path"),
        ("seed = 1\nSeed = 2", "poch.toml:3: seed is given twice."),
    ],
)
def test_a_bad_setting_is_named(line, message):
    write("poch.toml", f"# settings\n{line}")
    with pytest.raises(InputError) as error:
        load_settings({})
    assert message in str(error.value)


def test_an_error_in_pyproject_has_the_line_of_our_table():
    write("pyproject.toml", "[tool.other]\njobs = 1\n[tool.poch]\njobs = 0\n")
    with pytest.raises(InputError, match=r"pyproject\.toml:4: jobs"):
        load_settings({})


VALUES = ["0", "-1", "1e400", "1.5", "true", '""', '"\\u0000"', '"5"', "[]", "[[]]", "{}", "[{}]"]


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.sampled_from(list(attrs.fields_dict(Settings))), st.sampled_from(VALUES))
def test_any_value_is_taken_or_refused_with_a_message(key, value):
    write("poch.toml", f"{key} = {value}")
    try:
        assert load_settings({}).file == "poch.toml"
    except InputError as error:
        assert str(error).startswith("poch.toml:1: ")


def test_rules_are_named_by_number_range_or_chapter():
    assert rules_named(["4.10, 5.9-5.11"]) == {"4.10", "5.9", "5.10", "5.11"}
    assert rules_named(["4"]) == rules_named(["Ranking"]) == {f"4.{n}" for n in range(1, 13)}
    assert selected(["4"], ["4.2-4.12"]) == {"4.1"}
    with pytest.raises(InputError, match="no rule to check"):
        selected(["4.1"], ["4"])
