"""No report or other output replaces a file that the run reads."""

import json
import os
import sys
from pathlib import Path

import pytest

from poch_conformance.cli.main import main

GAME = (
    '{"id":1,"op":"new","rules":{"base":"boxed"},"players":2}\n'
    '{"id":1,"state":{"phase":"deal","stacks":[50,50],"pools":{}}}\n'
)
SETTINGS = f"""\
command = {json.dumps([sys.executable, "adapter.py"])}
rules = ["house.json"]
properties = "laws.py"
baseline = "known.toml"
"""
FILES = {
    "app/poch.toml": SETTINGS,
    "app/house.json": '{"base": "boxed"}',
    "app/laws.py": "from poch_conformance.properties import law\n@law('a')\ndef a(b, r, a): pass\n",
    "app/adapter.py": "open('started', 'w')",
    "app/known.toml": 'format = 1\n[[known]]\nrule = "1.7"\nreason = "a"\ngame = "games/g.jsonl"\n',
    "app/games/g.jsonl": GAME,
}
CONFIG = ["--config", "app/poch.toml"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("app/games").mkdir(parents=True)
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.fixture
def refused(capsys):
    def run(*words):
        before = {name: Path(name).read_text() for name in FILES}
        assert main(list(words)) == 2
        assert "which this run reads" in capsys.readouterr().err
        assert before == {name: Path(name).read_text() for name in FILES}
        assert not list(Path().rglob("started"))

    return run


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("flag", ["--json", "--junit", "--html", "--badge"])
def test_whatever_the_settings_lead_to_is_spared(file, flag, refused):
    refused("check", *CONFIG, flag, file)


@pytest.mark.parametrize("file", FILES)
def test_and_also_if_the_run_would_stop_before_it_reads_the_file(file, refused):
    refused("check", *CONFIG, "--requests", "0", "--json", file)
    Path("app/poch.toml").write_text(SETTINGS.replace('"laws.py"', '"laws.py'))
    Path("app/known.toml").write_text(FILES["app/known.toml"] + "oops")
    refused("check", *CONFIG, "--json", file)


@pytest.mark.parametrize("file", FILES)
def test_a_report_that_the_settings_ask_for_is_refused_too(file, refused):
    Path("app/poch.toml").write_text(f'{SETTINGS}html = "{file.removeprefix("app/")}"\n')
    refused("check", *CONFIG)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_to_an_input_is_that_input(link, refused):
    link(Path("app/house.json").resolve(), "other.json")
    refused("check", *CONFIG, "--json", "other.json")


@pytest.mark.parametrize(
    "words",
    [
        "replay app/games --json app/games/g.jsonl -- poch serve",
        "replay missing app/games --html app/games/g.jsonl -- poch serve",
        "audit app/games/g.jsonl --config app/poch.toml --json app/laws.py",
        "identify --config app/poch.toml --out app/adapter.py",
        "identify --config app/poch.toml --json app/poch.toml",
        "identify --transcript app/games/g.jsonl --out app/games/g.jsonl",
        "check --json app/adapter.py -- python -m app.adapter",
        "check --json app/house.json -- python app/adapter.py --rules=app/house.json",
        "check --baseline new.toml --write-baseline --json new.toml -- python app/adapter.py",
        "diff boxed app/house.json --json app/house.json",
        "play --rules app/house.json --save app/house.json",
        "spec --rules app/house.json --html app/house.json",
        "vectors --rules app/house.json --out app",
    ],
)
def test_every_command_spares_its_inputs(words, refused):
    refused(*words.split())


def test_an_earlier_report_is_replaced_even_beside_the_games():
    Path("poch.toml").write_text('json = "app/games/report.json"\n')
    for words in (["replay", "app/games"], ["replay", "app/games"], ["check"]):
        main([*words, "--json", "app/games/report.json", "--", "no-such-program"])
        assert "no-such-program" in Path("app/games/report.json").read_text()
        Path("app/games/report.json").write_text("{}")
