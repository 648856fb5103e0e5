"""The recipes in conformance/examples/recipes."""

import subprocess
import sys
from pathlib import Path

import pytest

from poch_conformance import audit

RECIPES = Path(__file__).parents[1] / "conformance/examples/recipes"


@pytest.mark.parametrize(("score", "broken"), [("53 Blue 35", []), ("46 Blue 42", ["6.26"])])
def test_a_log_is_turned_into_records(score, broken, tmp_path):
    log = (RECIPES / "app-log.txt").read_text().replace("53 Blue 35", score)
    script = [sys.executable, RECIPES / "log_to_records.py"]
    (tmp_path / "games.json").write_bytes(subprocess.check_output(script, input=log.encode()))
    result = audit(tmp_path / "games.json")
    assert ([each.rule for each in result.failures], result.error) == (broken, None)
