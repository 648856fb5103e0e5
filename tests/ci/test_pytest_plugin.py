import os
import subprocess
import sys
from pathlib import Path

import pytest

from poch_conformance.ci import in_pytest
from poch_conformance.errors import InputError
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.spec.rules import spec_rules
from support import moody_adapter
from support.runs import ROOT, TIE_FAULT, checked, engine

known_misreadings()  # pytester would unload the modules that this imports, and leave its cache

IN_PROCESS = f"""
from poch_conformance.misreadings.misreading import known_misreadings
from support.faults import Faulty
from support.runs import MODERN
def adapter(): return Faulty(MODERN, [known_misreadings()[{TIE_FAULT!r}]], legal=False)
"""


@pytest.fixture
def run(pytester, monkeypatch):
    """Write a user's test with these arguments, and run pytest on it."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)

    def run(arguments, *flags, runner=pytester.runpytest):
        pytester.makepyfile(
            test_port="from poch_conformance.pytest_plugin import conformance_tests\n"
            f"{IN_PROCESS}\ntest_poch = conformance_tests({arguments})\n"
        )
        return runner("-rsx", *flags)

    return run


def test_each_rule_is_a_test_and_a_skip_has_its_reason(run):
    result = run("adapter, seed=1, requests=1200")
    outcomes = result.parseoutcomes()
    assert outcomes["failed"] == 1
    assert outcomes["passed"] > 50
    assert outcomes["failed"] + outcomes["passed"] + outcomes["skipped"] == len(spec_rules())
    result.stdout.fnmatch_lines(
        ["*test_poch[[]4.6-the-trump*", "FAIL 4.6 *", "*poch replay *", "seed: 1"]
    )
    result.stdout.fnmatch_lines(["SKIPPED*not reached: needs `legal` in the states"])


def test_k_picks_rules_and_flags_win(run):
    result = run("adapter(), seed=1", "-k", "4.6 or 4.2", "--poch-seed=2", "--poch-requests=1200")
    result.assert_outcomes(failed=1, passed=1)
    result.stdout.fnmatch_lines(["seed: 2", "requests: 1,???"])


def test_the_settings_and_the_baseline_are_honoured(run):
    checked(engine(TIE_FAULT), baseline="known.toml", rewrite=True)
    Path("poch.toml").write_text('baseline = "known.toml"\nrequests = 600\nskip = "4.2"\nseed = 1')
    run("adapter", "-k", "4.6 or 4.2").assert_outcomes(xfailed=1, skipped=1)
    mended = run(repr(moody_adapter.command()), "-k", "4.6")
    mended.assert_outcomes(failed=1)
    mended.stdout.fnmatch_lines(["*its game now passes*"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("['no-such-program']", "*no-such-program*"),
        ("", "*set `command` or `url` in poch.toml*"),
        ("adapter, reqests=5", '*Did you mean "requests"?*'),
        ("lambda: 1 / 0", "*could not be made: ZeroDivisionError*"),
    ],
)
def test_a_run_that_cannot_be_made_fails_whichever_rule_is_picked(run, arguments, message):
    result = run(arguments, "-k", "6.13")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines([message])


def test_under_xdist_the_check_runs_once(run, pytester):
    pytest.importorskip("xdist")
    command = moody_adapter.command(log=pytester.path / "log")
    result = run(f"{command!r}, requests=600", "-n2", runner=pytester.runpytest_subprocess)
    assert result.ret == 0
    assert result.parseoutcomes()["passed"] > 40
    assert sum(map(str.isdigit, Path("log").read_text().splitlines())) == 1


ABORTS = """
import pytest
from poch_conformance.misreadings.engine import ReferenceAdapter
from poch_conformance.pytest_plugin import conformance_tests

class Adapter(ReferenceAdapter):
    def move(self, request):
        with open("aborts", "a") as file:
            file.write("!")
        pytest.fail("Timeout")  # as pytest-timeout does

test_poch = conformance_tests(Adapter, rules="modern", search="hypothesis", seed=1)
"""


@pytest.mark.parametrize("flags", [(), ("-n2",)])
def test_a_check_that_is_aborted_is_not_begun_again(pytester, flags):
    if flags:
        pytest.importorskip("xdist")
    pytester.makepyfile(ABORTS)
    result = pytester.runpytest_subprocess("-k", "4.6- or 4.2- or 4.3-", "--tb=line", "-rs", *flags)
    result.assert_outcomes(failed=1, skipped=2)
    result.stdout.fnmatch_lines(["*not judged: test_poch* says why"])
    assert Path("aborts").read_text() == "!"


def test_a_forecast_gets_past_the_capture(run, monkeypatch):
    def run_check(*_, say):
        say("it will be long.")
        raise InputError("enough")

    monkeypatch.setattr(in_pytest, "run_check", run_check)
    lines = run("adapter", "-k", "4.6-", "--show-capture=no").stdout
    lines.fnmatch_lines(["poch: it will be long.*"])


def test_the_plugin_loads_under_a_pytest_that_is_too_old_for_its_tests():
    code = (
        "import pytest; del pytest.Parser, pytest.Config, pytest.FixtureRequest, pytest.StashKey\n"
        "from poch_conformance.pytest_plugin import conformance_tests\n"
        "print('loaded'); conformance_tests()"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "loaded\n" and "need pytest 8" in done.stderr


def test_the_plugin_imports_nothing_of_the_suite():
    code = (
        "import sys, pytest; before = set(sys.modules); import poch_conformance.pytest_plugin;"
        " print(*sorted(set(sys.modules) - before))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert loaded == ["poch_conformance", "poch_conformance.pytest_plugin"]
