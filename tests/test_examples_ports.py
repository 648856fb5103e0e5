"""The example engines conform."""

import json
import shutil
import subprocess
import sys

import pytest

from support.runs import EXAMPLES, POCH


def check(folder, *command):
    words = [*POCH, "check", "--seed", "1", "--requests", "5000", "--json", "-", "--", *command]
    run = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_the_javascript_engine_conforms(tmp_path):
    report = check(tmp_path, "node", EXAMPLES / "javascript" / "adapter.js")
    assert sum(rule["status"] == "pass" for rule in report["rules"].values()) > 70


def test_the_python_engine_passes_its_own_test(tmp_path):
    shutil.copytree(EXAMPLES / "python", tmp_path, dirs_exist_ok=True)
    words = [sys.executable, "-m", "pytest", "-q", "--poch-seed=1", "--poch-requests=5000"]
    run = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    assert int(run.stdout.splitlines()[-1].split(" passed")[0]) > 70


def test_the_python_adapter_also_runs_as_a_program(tmp_path):
    words = [*POCH, "smoke", "--", sys.executable, EXAMPLES / "python" / "modern_adapter.py"]
    assert subprocess.run(words, cwd=tmp_path, capture_output=True).returncode == 0


def test_the_python_example_owes_nothing_to_the_reference_and_its_test_is_five_lines():
    folder = EXAMPLES / "python"
    assert not any("poch_ref" in path.read_text() for path in folder.glob("*.py"))
    assert len((folder / "test_conformance.py").read_text().splitlines()) <= 5
