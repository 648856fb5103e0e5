"""What release 1.1.0 wrote or read still opens. Never edit those files."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from poch_conformance import audit
from poch_conformance.cli.main import main
from poch_conformance.misreadings.played_rules import house_rules_in
from poch_conformance.protocol.rulesets import read_rule_set
from support.leaks import ADAPTER

SERVE = ["--", sys.executable, "-m", "poch_conformance", "serve"]
FAULTS = ["king-or-queen-takes-marriage", "ten-is-no-honour", "queen-and-jack-pools-are-swapped"]
QUICKLY = ["--seed", "1", "--requests", "3000"]


@pytest.fixture(autouse=True)
def copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("1.1.0"), tmp_path / "copy"))


@pytest.mark.parametrize("name", ["record.toml", "records.jsonl"])
def test_game_records(name):
    assert audit(name).passed


def test_a_rule_set_file_with_house_rules():
    rules = read_rule_set("rules.toml")
    assert (rules.ante_chips, rules.ties) == (2, "split")
    assert list(house_rules_in(rules)) == ["marriage-in-any-suit"]


def test_a_baseline_with_two_faults_of_one_rule():
    check = ["check", "--rules", "boxed", "--baseline", "baseline.toml", "--json", "report.json"]
    assert main([*check, *QUICKLY, *SERVE, *(f"--misread={each}" for each in FAULTS)]) == 0
    known = json.loads(Path("report.json").read_text())["known"]
    assert {each["rule"] for each in known} == {"3.1", "3.3"}
    assert {each["status"] for each in known} == {"failing"}


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_a_saved_leak():
    assert main(["replay", "leak.jsonl", "--", *ADAPTER, "--leak", "l02"]) == 1
    assert main(["replay", "leak.jsonl", "--", *ADAPTER]) == 0
