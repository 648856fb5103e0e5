"""An engine's words never pass for a verdict, and a CI server finds nothing to obey in them."""

import json
import re
import sys
from pathlib import Path

import pytest

from poch_conformance.cli.main import main

LINES = ["::error::spoof", "  ::stop-commands::spoof", "##[error]spoof", "PASS spoof", "FITS spoof"]
# The padding makes each line wrap just before a word that must not start a row.
TEXT = "\n".join(["boom", *LINES, "a\r::error::spoof", *(f"{'x' * 99} {each}" for each in LINES)])
ENGINE = f"""
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    reply = {{"error": {TEXT!r}}}
    if request["op"] == "hello":
        rules = [{{"base": "boxed"}}]
        reply = dict(protocol=1, name=sys.argv[1], version="##[group]", rules=rules, players=[2])
    elif request["op"] == "new" and sys.argv[2] == "deal":
        reply = {{"state": {{"phase": "deal", "stacks": [50, 50], "pools": {{}}}}}}
    print({TEXT[:140]!r}, file=sys.stderr, flush=True)
    if sys.argv[2] == "dies":
        sys.exit(1)
    print(json.dumps({{"id": request["id"], **reply}}), flush=True)
"""


def command(name="PASS spoof", fails_at="deal"):
    return [sys.executable, "engine.py", name, fails_at]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("engine.py").write_text(ENGINE)
    game = [
        {"id": 1, "op": "new", "players": 2, "rules": {"base": "boxed"}},
        {"id": 1, "state": {"phase": "deal", "stacks": [50, 50], "pools": {}}},
        {"id": 2, "op": "deal"},
        {"id": 2, "error": TEXT},
    ]
    Path("game.jsonl").write_text("".join(json.dumps(each) + "\n" for each in game))


def assert_harmless(said):
    assert "spoof" in said and "##[" not in said
    assert not re.findall(r"^\s*(?:::.*|(?:PASS|FITS) spoof)", said, re.MULTILINE)


CHECK = ["check", "--seed", "1", "--requests", "40"]


@pytest.mark.parametrize(
    "words",
    [
        [*CHECK, "--", *command()],
        [*CHECK, "--json", "-", "--", *command("::error::spoof", "new")],
        [*CHECK, "--junit", "-", "--", *command()],
        [*CHECK, "--", *command(fails_at="dies")],
        ["smoke", "--", *command()],
        ["replay", "game.jsonl", "--", *command()],
        ["identify", "--seed", "1", "--requests", "40", "--", *command()],
        ["identify", "--transcript", "game.jsonl"],
        ["audit", "game.jsonl"],
        ["narrate", "game.jsonl"],
        ["diff", "--seed", "1", "--requests", "40", "boxed", "--", *command()],
    ],
    ids=lambda words: words[0],
)
def test_a_command_shows_the_text_as_text(words, capsys):
    main(words)
    assert_harmless("\n".join(capsys.readouterr()))


@pytest.mark.parametrize("fails_at", ["deal", "dies"])
def test_pytest_shows_the_text_as_text(pytester, fails_at):
    Path("engine.py").write_text(ENGINE)
    pytester.makepyfile(
        "from poch_conformance.pytest_plugin import conformance_tests\n"
        f"test_poch = conformance_tests({command('poch', fails_at)!r}, seed=1, requests=40)"
    )
    assert_harmless(pytester.runpytest("-rA").stdout.str())
