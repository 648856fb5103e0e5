"""The flags and exit statuses of `poch check`, `poch audit` and `poch replay`."""

import json
import sys
from pathlib import Path

import pytest

from poch_conformance.cli.main import main
from support import broken_adapter, moody_adapter
from support.runs import EXAMPLES, POCH, TIE_FAULT, broken, poch

REFERENCE = moody_adapter.command()
FAULTY = moody_adapter.command(TIE_FAULT)
QUICK = ("check", "--seed", 1, "--requests", 1000)


def test_a_failure_is_saved_and_replayed_until_it_is_mended(capsys):
    status, report = poch(*QUICK, command=FAULTY)
    assert (status, broken(report), report["seed"]) == (1, ["4.6"], 1)
    assert report["requests"] <= 1000
    game = report["failures"][0]["transcript"]
    assert Path(game).parent == Path("poch-failures").resolve()
    status, report = poch("replay", game, command=FAULTY)
    assert (status, broken(report)) == (1, ["4.6"])
    assert poch("replay", "poch-failures", command=REFERENCE)[0] == 0
    capsys.readouterr()
    assert poch("replay", game, command=broken_adapter.command("unsupported", "new"))[0] == 2
    said = capsys.readouterr().out
    assert "not reproduced" in said
    assert "fixed" not in said
    assert "\x1b" not in said


def test_each_rule_set_is_checked_and_a_pass_leaves_no_folder():
    rules = ("--rules", "Boxed", "--rules", "historic")
    status, report = poch("check", "--requests", 300, *rules, command=[*POCH, "serve"])
    assert (status, report["rule_sets"]) == (0, [{"base": "boxed"}, {"base": "historic"}])
    assert [path.name for path in Path().iterdir()] == ["report.json"]


def test_time_alone_ends_the_search():
    """There is then no limit on requests. A busy machine may not get as far as a verdict."""
    _, report = poch("check", "--time", 0.3, command=REFERENCE)
    assert (report["failures"], report["partial"]) == ([], None)
    assert 1 < report["requests"] < 50_000


def test_the_settings_hold_the_command_the_baseline_and_the_reports(capsys):
    settings = {"command": FAULTY, "requests": 1000, "baseline": "known.toml", "junit": "poch.xml"}
    Path("poch.toml").write_text("\n".join(f"{k} = {json.dumps(v)}" for k, v in settings.items()))
    assert poch("check", "--seed", 1, "--write-baseline")[0] == 0
    assert "known failure" in Path("poch.xml").read_text()
    assert poch("replay", "known-games")[0] == 1
    capsys.readouterr()
    status, report = poch("check", "--seed", 1, "--only", "4", command=REFERENCE)
    assert (status, report["known"][0]["status"]) == (1, "mended")
    assert report["selection"] == {"only": ["4"]}
    assert "4.6: listed as a known failure, but its game now passes" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["poch.toml", "known.toml"])
def test_a_report_never_replaces_the_settings_or_the_baseline(name):
    files = {"poch.toml": 'baseline = "known.toml"', "known.toml": "format = 1"}
    for path, text in files.items():
        Path(path).write_text(text)
    assert main(["check", "--json", name, "--", *REFERENCE]) == 2
    assert Path(name).read_text() == files[name]


def test_a_report_and_a_new_baseline_cannot_share_a_file():
    words = ["--json", "new", "--baseline", "new", "--write-baseline"]
    assert main(["check", *words, "--", *REFERENCE]) == 2
    assert not Path("new").exists()


NO_CLAIM = (
    "input(); import json;"
    "print(json.dumps(dict(id=1, protocol=1, name='x', version='1', rules=[], players=[3])))"
)


@pytest.mark.parametrize(
    ("words", "command", "message"),
    [
        (["check"], [], "No adapter was given"),
        (["check", "node", "adapter.js"], [], "poch check -- node adapter.js"),
        (["check"], ["no-such-program"], "no-such-program"),
        (["check"], broken_adapter.command("exits", "hello"), "No valid `hello`"),
        (["check"], [sys.executable, "-c", NO_CLAIM], "claims no rule set"),
        (["check", "--rules", "modren"], REFERENCE, 'Did you mean "modern"?'),
        (["check", "--requests", "0"], REFERENCE, "--requests: expected at least 1"),
        (["check", "--jobs", "-1"], REFERENCE, "--jobs: expected at least 1"),
        (["check", "--time", "nan"], REFERENCE, "--time: expected more than 0"),
        (["check", "--timeout", "inf"], REFERENCE, "--timeout: expected more than 0"),
        (["check", "--long", "--requests", "5"], REFERENCE, "give one"),
        (["check", "--only", "10"], REFERENCE, '--only: "10" is no rule'),
        (["check", "--config", "gone.toml"], REFERENCE, "gone.toml: cannot be read"),
        (["replay", "gone.jsonl"], REFERENCE, "no such file"),
        (["audit", "gone.jsonl"], [], "cannot be read"),
        (["audit", __file__], [], "test_check.py:1"),
    ],
)
def test_a_run_that_cannot_be_made_still_writes_its_report(words, command, message, capsys):
    status, report = poch(*words, command=command)
    assert (status, report["verdict"], report["failures"]) == (2, "error", [])
    assert message in report["error"]
    assert message in capsys.readouterr().err


def test_every_report_can_tell_of_a_run_that_was_not_made():
    flags = ("--junit", "a.xml", "--html", "a.html", "--badge", "a.svg")
    assert poch("check", *flags)[0] == 2
    assert "No adapter was given" in Path("a.xml").read_text()
    assert "No adapter was given" in Path("a.html").read_text()
    assert "not judged" in Path("a.svg").read_text()


def test_a_report_that_cannot_be_written_is_refused_before_the_run():
    command = moody_adapter.command(log="log")
    assert main(["check", "--json", "no/folder.json", "--", *command]) == 2
    assert not Path("log").exists()


def test_audit_gives_the_line_of_each_failure():
    status, report = poch("audit", EXAMPLES / "transcripts" / "poch1441.jsonl")
    assert (status, [failure["line"] for failure in report["failures"]]) == (1, [500])
