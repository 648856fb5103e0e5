"""An independent engine with a family's rule passes under its reading, and a bug in it does not."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from support.runs import ROOT, poch

ENGINE = ["node", str(ROOT / "tests/independent/adapter.js")]
READINGS = Path(__file__).with_name("families.py")

pytestmark = [pytest.mark.search, pytest.mark.skipif(not shutil.which("node"), reason="no node")]


@pytest.mark.parametrize("number", range(12))
def test_the_family_rule_passes_and_a_bug_in_its_chapter_is_found(number):
    family = json.loads(subprocess.check_output([*ENGINE, "--list-families"]))[number]
    Path("rules.json").write_text(json.dumps(family["rules"] | {"house_rules": [family["name"]]}))
    flags = ["--readings", READINGS, "--rules", "rules.json", "--seed", 3, "--requests", 8000]
    engine = [*ENGINE, "--family", family["id"]]
    assert poch("check", *flags, command=engine)[0] == 0
    status, report = poch("check", *flags, command=[*engine, "--family-bug"])
    assert status == 1 and report["failures"]
