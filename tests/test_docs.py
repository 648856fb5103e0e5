"""The manual's commands and code run, and its links lead somewhere. The guide has its own test."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from poch_conformance.cli.main import COMMANDS
from poch_conformance.starter.languages import write_examples

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
ALL_PAGES = [*PAGES, *sorted((ROOT / "spec").glob("*.md")), *ROOT.glob("conformance/**/*.md")]
FILES = {
    "poch.toml": "requests = 1200\nseed = 1\n",
    "my-rules.toml": 'base = "modern"\n[options]\nrounds = 3\n',
}


def blocks(page, *languages):
    found = re.findall(
        r"^```(\w+)\n(.*?)^```$", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL
    )
    return [text for language, text in found if language in languages]


def commands(page):
    shell = [line for block in blocks(page, "sh") for line in block.splitlines()]
    prompts = [line for block in blocks(page, "console") for line in block.splitlines()]
    return shell + [line[2:] for line in prompts if line.startswith("$ ")]


@pytest.fixture
def run(tmp_path):
    """Runs a line in a folder that has the examples, with a small budget."""
    write_examples(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(line, typed=""):
        options = {"capture_output": True, "text": True, "env": os.environ | {"PATH": path}}
        return subprocess.run(line, shell=True, cwd=tmp_path, input=typed, **options)

    return run


@pytest.fixture
def url():
    command = ["node", ROOT / "conformance/examples/javascript/server.js", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.kill()


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
@pytest.mark.parametrize(
    "page", ["README.md", "docs/looking-up.md", "docs/commands.md", "docs/ci.md"]
)
def test_the_commands_run(page, run, url):
    assert commands(page)
    for line in commands(page):
        line = line.replace("http://localhost:8000/poch", url)
        line = line.replace("| less", "").replace("poch diff", "poch diff --requests 1500")
        done = run(line, typed="\n" * 400)
        assert done.returncode == (1 if "poch diff" in line else 0), f"{line}\n{done.stderr}"
        assert "Traceback" not in done.stderr


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/properties.md"])
def test_the_code_runs(page, monkeypatch, tmp_path):
    write_examples(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert blocks(page, "python")
    for code in blocks(page, "python"):
        exec(code, {"__name__": "manual"})


def test_the_readmes_failure_is_what_its_command_reports(run):
    command, *shown = blocks("README.md", "text")[1].splitlines()
    printed = run(command.removeprefix("$ ")).stdout
    assert shown[0].partition(" (")[0] in printed
    assert all(line in printed for line in shown if line.startswith(("  plays as", "  rule says")))


def test_every_command_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    assert [name for name in COMMANDS if f"poch {name}" not in manual] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", ALL_PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"
