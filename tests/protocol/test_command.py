"""Finding an adapter's program, and commands as text."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from poch_conformance.ci.settings import load_settings
from poch_conformance.errors import InputError
from poch_conformance.protocol.child import ChildLink
from poch_conformance.protocol.command import Command
from poch_conformance.protocol.shell import pasteable, replay_line, split_words
from support import broken_adapter
from support.processes import WINDOWS, WINE, posix_only, windows_only

ODD_WORDS = ["a b", "", "C:\\my dir\\", "a&b|c>d^e", "(x),y=z;", "it's", "-Da.b"]
ODD_WORDS += ["$HOME", "!OS!", "Mail\u00e4nder", 'say "hi" & \\"bye\\"']
ODD_WORDS += [] if WINE else ["%OS%", "5%"]  # Wine's cmd.exe expands what it has expanded
ECHO = "import json, sys; open('words.json', 'w').write(json.dumps(sys.argv[1:]))"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("echo.py").write_text(ECHO)


def echoed(folder="."):
    return json.loads(Path(folder, "words.json").read_text())


def script(path, words):
    """A script of this system that runs the words, and passes on its own."""
    path = Path(f"{path}.cmd" if WINDOWS else path)
    path.parent.mkdir(parents=True, exist_ok=True)
    line = pasteable(map(str, words))
    path.write_text(f"@{line} %*\n" if WINDOWS else f'#!/bin/sh\nexec {line} "$@"\n')
    path.chmod(0o755)


def test_a_pasted_line_gives_the_same_words():
    subprocess.run(pasteable([sys.executable, "echo.py", *ODD_WORDS]), shell=True, check=True)
    assert echoed() == ODD_WORDS


def test_a_script_gets_its_words_as_they_are():
    script("my tools/echo", [sys.executable, Path("echo.py").resolve()])
    with pytest.raises(InputError, match="exited with status 0"):
        ChildLink(["my tools/echo", *ODD_WORDS])
    assert echoed() == ODD_WORDS


def test_a_command_from_settings_is_found_and_run_in_their_folder():
    script("my port/bin/adapter", broken_adapter.command("fine", "move", "pids"))
    command = Command([str(Path("bin/adapter"))], "my port/poch.toml")
    with ChildLink(pickle.loads(pickle.dumps(command))) as link:  # as --jobs passes it on
        assert link.hello.name == "stand-in"
    assert Path("my port/pids").exists()
    with pytest.raises(InputError, match=r"`gone` was not found from .*my port"):
        ChildLink(Command(["gone"], "my port/poch.toml"))


def test_a_replay_line_names_the_settings_if_the_command_needs_their_folder():
    settings = Path("port/poch.toml")
    settings.parent.mkdir()
    settings.write_text('command = "node a.js"')
    typed, read = (load_settings(e, str(settings)).address for e in ({"command": "node a.js"}, {}))
    assert replay_line(["g"], typed.arguments) == "poch replay g -- node a.js"
    assert replay_line(["g"], ()) == "poch replay g -- COMMAND"
    assert replay_line(["g"], read.arguments) == f"poch replay g --config {settings}"


def test_a_path_that_was_cut_at_a_space_is_explained():
    Path("my adapter").touch()
    with pytest.raises(InputError, match="spaces in quotes"):
        ChildLink(split_words("my adapter --fast"))


@pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")
def test_npm_runs_an_adapter_and_its_banner_is_named(monkeypatch):
    monkeypatch.setenv("npm_config_update_notifier", "false")
    scripts = {"start": pasteable(broken_adapter.command("fine"))}
    Path("package.json").write_text(
        json.dumps({"name": "x", "version": "1.0.0", "scripts": scripts})
    )
    with pytest.raises(InputError, match=r"(?s)> x@1\.0\.0 start.*npm start --silent"):
        ChildLink(["npm", "start"], timeout=60)
    with ChildLink(["npm", "start", "--silent"], timeout=60) as link:
        assert link.hello.name == "stand-in"


@posix_only
def test_a_backslash_escapes_as_in_sh():
    assert split_words(r"my\ adapter 'a b' c") == ["my adapter", "a b", "c"]


@windows_only
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"bin\adapter.exe --fast", [r"bin\adapter.exe", "--fast"]),
        (r'"C:\Program Files\x.exe" "D:\a b\" ""', [r"C:\Program Files\x.exe", "D:\\a b\\", ""]),
        (r"""node 'my dir\a.js' --to="a b" """, ["node", r"my dir\a.js", "--to=a b"]),
        (r"C:\Users\O'Brien\x \\host\share", [r"C:\Users\O'Brien\x", r"\\host\share"]),
    ],
)
def test_on_windows_a_backslash_is_part_of_a_path(text, words):
    assert split_words(text) == words


@pytest.mark.parametrize("text", ['node "a', "node 'a", 'node a"b'])
def test_an_open_quote_is_refused(text):
    with pytest.raises(ValueError, match="No closing quotation"):
        split_words(text)


@windows_only
def test_a_batch_file_is_not_given_a_line_break():
    script("echo", [sys.executable, "echo.py"])
    with pytest.raises(InputError, match="line break"):
        ChildLink(["echo", "a\nb"])
