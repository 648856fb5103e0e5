"""The commands and code in the docs for port authors do what the docs say."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from poch_conformance.ci.settings import load_settings
from support.runs import ROOT

QUICK = "requests = 1500\nseed = 1\n"


def blocks(page):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(r"^```(\w+)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def run(line):
    """A comment may give the exit status, and words that the output must have."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"SUITE": str(ROOT), "PATH": path}
    line = line.replace("--require-reached", "--require-reached --only 3")  # for so few requests
    done = subprocess.run(line, shell=True, env=environment, capture_output=True, text=True)
    promise = re.search(r"# exit status (\d): (.*)", line)
    status, words = promise.groups() if promise else (0, "")
    assert done.returncode == int(status), f"{line}\n{done.stdout}{done.stderr}"
    assert words.lower() in done.stdout.lower()


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_the_guide_leads_to_a_green_job():
    install, *steps = blocks("guide.md")
    assert "pip install" in install[1]
    Path("poch.toml").write_text(QUICK)
    for language, text in steps:
        if language == "sh":
            for line in text.splitlines():
                run(line)
        elif language == "json":
            Path("one.jsonl").write_text(text)
            run("poch audit one.jsonl")
        elif language != "console":  # those need a server, and the README's test has one
            Path(text.split()[1]).write_text(text + (QUICK if language == "toml" else ""))
    job = Path(".github/workflows/poch.yml").read_text()
    assert re.search(r"run: (poch check.*)", job)[1] in steps[-1][1]
    assert 'failures="0"' in Path("poch.xml").read_text()


def test_the_sample_settings_are_valid():
    Path("poch.toml").write_text(next(text for kind, text in blocks("ci.md") if kind == "toml"))
    Path("house-rules.toml").write_text('base = "modern"')
    assert [rules.base for rules in load_settings({}).rules] == ["boxed", "modern"]
