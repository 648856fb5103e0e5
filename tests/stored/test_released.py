"""What release 1.0.0 wrote still opens, and what it named still exists. Never edit those files."""

import gzip
import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from poch_conformance import audit
from poch_conformance.cli.main import COMMANDS, main
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.protocol.rulesets import read_rule_set
from poch_conformance.spec.register import load_register
from poch_conformance.spec.rules import spec_rules
from poch_ref import RuleSet
from support.engines import Engine
from support.vector_runner import Runner

STORED = Path(__file__).with_name("1.0.0")
NAMES = json.loads((STORED / "names.json").read_text())
FAULTY = ["--", "poch", "serve", "--misread", "cards-are-paid-by-pips"]


@pytest.fixture(autouse=True)
def copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "copy"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def fields(value, path=""):
    """Where a JSON value has what type. The keys of tables of chips are data, not fields."""
    if isinstance(value, dict) and not path.endswith("pools"):
        return {each for key, item in value.items() for each in fields(item, f"{path}.{key}")}
    if isinstance(value, list) and not path.endswith(("game", "games")):
        return {each for item in value for each in fields(item, path)}
    return {(path, type(value).__name__)}


def assert_has_every_field(name):
    assert fields(json.loads((STORED / name).read_text())) <= fields(
        json.loads(Path(name).read_text())
    )


def test_a_transcript_and_a_rule_set_file():
    result = audit("transcript.jsonl")
    assert result.passed and result.requests * 2 == Path("transcript.jsonl").read_text().count("\n")
    assert read_rule_set("rules.toml") == RuleSet.of("modern", rounds=4)


def test_a_saved_failure():
    assert main(["replay", "baseline-games", *FAULTY]) == 1
    assert main(["replay", "baseline-games", "--", "poch", "serve"]) == 0


def test_settings_a_baseline_and_a_report():
    Path("report.json").unlink()
    assert main(["check"]) == 0
    report = json.loads(Path("report.json").read_text())
    assert [(each["rule"], each["status"]) for each in report["known"]] == [("6.26", "failing")]
    old = json.loads((STORED / "report.json").read_text())
    for name in ("format", "rule_sets", "seed", "selection", "known"):
        assert report[name] == old[name]
    assert old.keys() <= report.keys() and old["rules"].keys() <= report["rules"].keys()
    counted = {*report["properties"], *report["laws"]}
    assert old["properties"].keys() - counted == {"agreement over several rounds"}
    assert old["failures"][0].keys() - {"explanation"} <= report["failures"][0].keys()
    assert old["failures"][0]["explanation"] in report["failures"][0]["fits"][0]  # from one game
    assert main(["check", "--", "poch", "serve"]) == 1  # the entry is mended


def test_the_reports_of_identify_and_diff():
    serve = ["--", "poch", "serve", "--rules", "rules.toml"]
    assert main(["identify", "--seed", "1", "--json", "identify.json", *serve]) == 0
    assert_has_every_field("identify.json")
    assert main(["diff", "--seed", "1", "--json", "diff.json", "modern", "rules.toml"]) == 1
    assert_has_every_field("diff.json")


def test_vectors():
    vectors, modern = (
        json.loads(gzip.decompress(Path("vectors.json.gz").read_bytes())),
        RuleSet.of("modern"),
    )
    assert Runner(vectors, Engine(modern)).first_failure() is None
    misread = Engine(modern, [known_misreadings()["cards-are-paid-by-pips"]])
    assert Runner(vectors, misread).first_failure()


def test_every_rule_number_and_id():
    assert set(NAMES["rules"].split()) <= spec_rules().keys()
    assert set(NAMES["register"].split()) <= load_register().keys()
    assert set(NAMES["misreadings"].split()) <= known_misreadings().keys()


@pytest.mark.parametrize("command", NAMES["flags"])
def test_every_command_and_flag(command, capsys):
    assert command in COMMANDS
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert set(NAMES["flags"][command].split()) <= set(
        capsys.readouterr().out.replace(",", " ").split()
    )
