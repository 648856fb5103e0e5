"""`poch identify` and `poch diff` as a user runs them."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from poch_conformance.cli.main import main
from poch_conformance.protocol.rulesets import read_rule_set, rules_from_json
from poch_ref import RuleSet

ROOT = Path(__file__).parents[2]
ADAPTER = ROOT / "tests/independent/adapter.js"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")

DIES = """
import os
from poch_conformance.protocol.adapter import serve
from poch_conformance.misreadings.engine import ReferenceAdapter
class Dies(ReferenceAdapter):
    def move(self, request):
        open({flag!r}, "w").close()
        os._exit(3)
if not os.path.exists({flag!r}):
    serve(Dies())
"""


def identify_unnamed(name, tmp_path):
    """Identify a recording with its `rules` removed. Gives the status, report and named sets."""
    text = (ROOT / f"conformance/examples/transcripts/{name}.jsonl").read_text(encoding="utf-8")
    messages = [json.loads(line) for line in text.splitlines()]
    named = {rules_from_json(m.pop("rules")) for m in messages if "op" in m and "rules" in m}
    messages = [{**m, "rules": []} if "can" in m else m for m in messages]
    games, report = tmp_path / "games.jsonl", tmp_path / "report.json"
    games.write_text("".join(json.dumps(message) + "\n" for message in messages))
    flags = ["--out", str(tmp_path / "rules.toml"), "--json", str(report)]
    status = main(["identify", "--transcript", str(games), *flags])
    options = json.loads(report.read_text())["options"]
    decided = {name: each["value"] for name, each in options.items() if each["status"] == "decided"}
    assert len(decided) >= 12
    for rules in named:
        assert decided == {name: getattr(rules, name) for name in decided}
    return status, options


def with_status(options, status):
    return [name for name, each in options.items() if each["status"] == status]


def test_papergames_passes_an_audit_under_the_result(tmp_path):
    status, options = identify_unnamed("papergames", tmp_path)
    assert status == 0
    assert with_status(options, "undecided") == ["tie_break", "ties", "walkover", "short_stack"]
    assert options["max_stake"]["shown_by"][0]["line"] > 0
    rules = str(tmp_path / "rules.toml")
    assert main(["audit", str(tmp_path / "games.jsonl"), "--rules", rules]) == 0


@pytest.mark.search
def test_trumpcards_plays_no_tie_break(tmp_path, capsys):
    status, options = identify_unnamed("trumpcards", tmp_path)
    assert (status, with_status(options, "fits-no-value")) == (0, ["deal", "tie_break"])
    assert "deal-starts-at-seat-0" in (tmp_path / "rules.toml").read_text()
    assert "Line 448" in capsys.readouterr().out
    assert read_rule_set(tmp_path / "rules.toml").debt


def test_the_games_of_poch1441_differ_in_their_rounds(tmp_path):
    status, options = identify_unnamed("poch1441", tmp_path)
    assert (status, with_status(options, "fits-no-value")) == (1, ["rounds"])
    assert len(options["rounds"]["shown_by"]) == 2


@pytest.mark.search
@needs_node
def test_the_independent_engine_is_identified(tmp_path):
    options = {"board": "gleich", "ties": "eldest", "rounds": 3, "max_stake": 6}
    claim, out = json.dumps({"base": "historic", "options": options}), tmp_path / "rules.toml"
    command = ["node", str(ADAPTER), "--rules", claim, "--forced", "makes", "--ignore-seed"]
    assert main(["identify", "--out", str(out), "--seed", "1", "--", *command]) == 0
    assert read_rule_set(out) == RuleSet.of("historic", **options)


def test_an_adapter_that_dies_for_good_gives_a_partial_result(tmp_path, capsys):
    script = DIES.format(flag=str(tmp_path / "died"))
    assert main(["identify", "--seed", "1", "--", sys.executable, "-c", script]) == 1
    out = capsys.readouterr().out
    assert "PARTIAL" in out and "rule 9.1" in out and 'base = "' in out


def test_diff_tells_the_game_and_both_outcomes(tmp_path, capsys):
    rules, report = tmp_path / "five rounds.toml", tmp_path / "report.json"
    rules.write_text('base = "modern"\n[options]\nrounds = 1\n')
    assert main(["diff", "modern", str(rules), "--seed", "1", "--json", str(report)]) == 1
    out = capsys.readouterr().out
    assert "rounds: 0 in A, 1 in B" in out and "A deal is due" in out and "game is over" in out
    found = json.loads(report.read_text())
    assert (found["format"], [each["kind"] for each in found["differences"]]) == (1, ["rounds"])


def test_diff_of_rule_sets_opens_with_a_table(tmp_path, capsys):
    rules, report = tmp_path / "ours.toml", tmp_path / "report.json"
    rules.write_text('base = "modern"\n[options]\nties = "split"\n')
    assert main(["diff", "modern", str(rules), "--requests", "100", "--json", str(report)]) == 0
    out = " ".join(capsys.readouterr().out.split())
    assert "ties tied hands go by seat order (4.9) tied hands share the pot (4.10)" in out
    assert "No game was found that shows ties" in out
    (row,) = json.loads(report.read_text())["summary"]
    assert (row["what"], [side["rule"] for side in row["sides"]]) == ("ties", ["4.9", "4.10"])


@needs_node
def test_diff_takes_an_engine_in_quotes_and_one_after_the_dashes():
    bare = f"node '{ADAPTER}' --can none --no-legal --forced makes --ignore-seed"
    assert main(["diff", bare, "--requests", "600", "--seed", "1", "--", "node", str(ADAPTER)]) == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["identify"], "No adapter was given"),
        (["identify", "--transcript", "a", "--", "node"], "Give either"),
        (["identify", "node", "adapter.js"], "after `--`"),
        (["identify", "--transcript", "missing.jsonl"], "missing.jsonl"),
        (["identify", "--requests", "0", "--", "node"], "at least"),
        (["identify", "--out", "-", "--json", "-", "--", "node"], "same place"),
        (["diff", "modern"], "Two sides"),
        (["diff", "modern", "boxd"], 'Did you mean "boxed"'),
        (["diff", "modern", "node 'adapter.js"], "cannot be read"),
    ],
)
def test_bad_usage_is_named(words, cause, capsys):
    assert main(words) == 2
    assert cause in capsys.readouterr().err


def test_out_never_replaces_the_transcript(tmp_path):
    games = tmp_path / "games.jsonl"
    games.write_text("kept")
    assert main(["identify", "--transcript", str(games), "--out", str(games)]) == 2
    assert games.read_text() == "kept"
