import json
import shutil
import subprocess

import pytest

from poch_conformance.cli import init, smoke
from poch_conformance.errors import InputError
from poch_conformance.starter.languages import LANGUAGES
from support.commands import run_module
from support.wire import SAMPLES, line

# Fields that a careless reader would take for the request's own.
DECOYS = {"x": {"id": 1, "op": "hello"}, "y": 'a\\", "id": 2, {[\u00e9', "z": [{"id": 3}]}


@pytest.mark.parametrize("name", LANGUAGES)
def test_a_template_builds_says_hello_and_declines_the_rest(name, tmp_path, monkeypatch, capsys):
    language = LANGUAGES[name]
    tool = (language.build or language.run)[0]
    if not shutil.which(tool):
        pytest.skip(f"the {name} template was not run: `{tool}` is not installed")
    monkeypatch.chdir(tmp_path)
    assert run_module(init, name) == 0
    assert f"poch smoke -- {' '.join(language.run)}" in capsys.readouterr().out
    if language.build:
        built = subprocess.run(language.build, capture_output=True, text=True)
        assert (built.returncode, built.stderr) == (0, "")

    requests = [request for request, _ in SAMPLES.values()] + [{"op": "later"}]
    lines = [line(DECOYS | request | {"id": 10 + n}) + b"\n" for n, request in enumerate(requests)]
    done = subprocess.run(language.run, input=b"".join(lines), capture_output=True, timeout=60)
    replies = [json.loads(reply) for reply in done.stdout.splitlines()]
    assert done.returncode == 0
    assert [reply["id"] for reply in replies] == list(range(10, 10 + len(requests)))
    assert all("unsupported" in reply for reply in replies[1:])

    assert run_module(smoke, command=language.run) == 2
    said = capsys.readouterr().out
    assert "ok    hello       my-poch 0.1" in said
    assert "Write `new` next" in said


def test_nothing_is_overwritten(tmp_path):
    folder = tmp_path / "new" / "port"
    assert run_module(init, "JS", "--out", folder) == 0
    (folder / "adapter.js").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        run_module(init, "JavaScript", "--out", folder)
    assert (folder / "adapter.js").read_text() == "mine"


def test_an_unknown_language_gets_a_suggestion():
    with pytest.raises(InputError, match='Did you mean "python"'):
        run_module(init, "pyhton")
