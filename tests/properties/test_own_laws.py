"""A user's own law gets all that a rule of the spec gets."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from poch_conformance import InputError, Refused, audit, check
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.properties import law
from poch_ref.options import BASES
from support.engines import Engine

POCH = [sys.executable, "-m", "poch_conformance"]
SERVE = ["--", *POCH, "serve", "--rules", "modern"]
QUICK = ["--seed", "1", "--requests", "2500"]
RECORDED = Path(__file__).parents[2] / "conformance/examples/transcripts/papergames.jsonl"
HEAD = "from poch_conformance.properties import law\n\n"
NO_BIG_POT = f"""{HEAD}@law("no-big-pot")
def no_big_pot(before, request, after):
    assert after.pools.get("poch", 0) < 40
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("laws.py").write_text(NO_BIG_POT)


def poch(*words, python=()):
    done = subprocess.run([POCH[0], *python, *POCH[1:], *words], capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout + done.stderr


def test_a_law_is_searched_shrunk_saved_reported_and_replayed():
    reports = ["--json", "r.json", "--junit", "r.xml", "--html", "r.html"]
    status, text = poch("check", *QUICK, "--properties", "laws.py", *reports, *SERVE)
    report = json.loads(Path("r.json").read_text())
    (failure,) = report["failures"]
    assert (status, failure["rule"], failure["title"]) == (1, "no-big-pot", "no-big-pot")
    assert failure["message"] == '`assert after.pools.get("poch", 0) < 40` fails (laws.py:5)'
    assert report["rules"]["no-big-pot"]["status"] == "fail" and report["partial"] is None
    assert report["laws"]["no-big-pot"] == report["laws"]["legal moves"] > 1000
    assert len(Path(failure["transcript"]).read_text().splitlines()) <= 2 * 4
    failed = ElementTree.parse("r.xml").findall(".//testcase[failure]")
    assert [case.get("name") for case in failed] == ["no-big-pot"]
    assert 'id="failure-no-big-pot"' in Path("r.html").read_text()
    assert "--properties laws.py --" in text

    replay = "replay", failure["transcript"]
    assert poch(*replay, "--properties", "laws.py", *SERVE)[0] == 1
    status, text = poch(*replay, *SERVE)
    assert status == 2 and "Give its file with --properties" in text
    Path("laws.py").write_text(NO_BIG_POT.replace("40", "4000"))
    assert poch(*replay, "--properties", "laws.py", *SERVE)[0] == 0


def test_a_law_has_a_baseline_entry_and_comes_from_the_settings():
    Path("poch.toml").write_text('properties = "laws.py"\nbaseline = "known.toml"\n')
    assert poch("check", *QUICK, "--write-baseline", *SERVE)[0] == 0
    assert 'rule = "no-big-pot"' in Path("known.toml").read_text()
    assert poch("check", *QUICK, *SERVE)[0] == 0
    status, text = poch(
        "check", *QUICK, "--baseline", "known.toml", "--config", "/dev/null", *SERVE
    )
    assert status == 2 and "give --properties" in text
    Path("laws.py").write_text(NO_BIG_POT.replace("40", "10**9"))
    status, text = poch("check", *QUICK, *SERVE)
    assert status == 1 and "its game now passes" in text


@pytest.mark.search
@pytest.mark.parametrize(
    ("flags", "status"),
    [(["--only", "no-big-pot"], 1), (["--skip", "no-big-pot"], 0), (["--jobs", "2"], 1)],
)
def test_a_law_goes_with_the_other_flags(flags, status):
    assert poch("check", *QUICK, *flags, "--properties", "laws.py", *SERVE)[0] == status


def test_an_audit_takes_laws_from_a_flag_the_settings_or_a_keyword():
    Path("laws.py").write_text(NO_BIG_POT.replace("40", "5"))
    Path("poch.toml").write_text("an audit does not mind this")
    assert poch("audit", str(RECORDED))[0] == 0
    assert poch("audit", str(RECORDED), "--properties", "laws.py", python=["-O"])[0] == 1
    Path("poch.toml").write_text('properties = ["laws.py"]')
    assert poch("audit", str(RECORDED))[0] == 1
    (failure,) = audit(RECORDED, properties=Path("laws.py")).failures
    assert (failure.rule, failure.line > 0) == ("no-big-pot", True)


def test_a_law_has_a_pytest_test(pytester):
    pytester.makepyfile(laws=NO_BIG_POT)
    pytester.makefile(".toml", poch='properties = "laws.py"\nrequests = 2000\nseed = 1')
    pytester.makepyfile(
        "from poch_conformance.pytest_plugin import conformance_tests\n"
        f"test_poch = conformance_tests({SERVE[1:]!r})"
    )
    run = pytester.runpytest_subprocess("-rf")
    assert run.parseoutcomes()["failed"] == 1
    run.stdout.fnmatch_lines(["FAILED *test_poch?no-big-pot?*"])


def test_a_law_sees_each_deal_and_move_with_its_states_refusals_too():
    seen = []

    @law("watch")
    def watch(before, request, after, reply):
        seen.append((type(request).__name__, isinstance(reply, Refused), before == after))
        before.pools["king"] = after.pools["king"] = 999  # only copies

    result = check(Engine(BASES["boxed"]), seed=1, requests=1500, properties=[watch])
    assert result.passed and result.rules["watch"].checks == len(seen)
    kinds = {(kind, refused) for kind, refused, _ in seen}
    assert kinds == {(k, r) for k in ("DealRequest", "MoveRequest") for r in (False, True)}
    assert all(same for _, refused, same in seen if refused)


@pytest.mark.search
def test_a_law_that_always_fails_hides_no_fault_and_gets_a_safe_file_name():
    Path("laws.py").write_text(f"{HEAD}@law('../<b>')\ndef f(*_):\n    assert False, '\\x1b[2J'")
    engine = Engine(BASES["modern"], [known_misreadings()["cards-are-paid-by-pips"]])
    result = check(engine, seed=1, requests=3000, properties="laws.py")
    assert ([each.rule for each in result.failures], result.partial) == (["6.26", "../<b>"], None)
    _, text = poch("check", *QUICK, "--properties", "laws.py", "--html", "r.html", *SERVE)
    assert "\x1b" not in text and "../<b>" not in Path("r.html").read_text()
    assert len(list(Path("poch-failures").iterdir())) == 1


def test_two_functions_of_one_name_are_two_laws():
    Path("laws.py").write_text(
        NO_BIG_POT.replace("40", "5") + NO_BIG_POT.replace("no-big", "other")
    )
    assert {"no-big-pot", "other-pot"} <= set(audit(RECORDED, properties="laws.py").rules)


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        (
            "@law('a')\ndef f(b, r, a):\n    a.pools['nope']",
            r"laws.py:5: the law a raised KeyError",
        ),
        ("@law('a')\ndef f(b, r, a):\n    raise SystemExit", r"laws.py:5: the law a raised"),
        ("@law('a')\ndef f(a):\n    pass", r"laws.py:3: the law a raised TypeError"),
        ("@law('a')\ndef f(b, r, a):\n    return 1 > 2", r"laws.py:3: .*returned False.*`assert`"),
        ("@law('a')\ndef f(b, r, a):\n    yield", r"laws.py:3: .*returned <generator"),
        ("@law\ndef f(b, r, a):\n    pass", r"laws.py:3: .*needs a name"),
        ("@law('8.1')\ndef f(b, r, a):\n    pass", r"laws.py:3: a law cannot be called `8.1`"),
        ("@law('')\ndef f(b, r, a):\n    pass", r"laws.py:3: a law cannot be called"),
        ("def f(b, r, a):\n    pass", r"laws.py: the file has no law"),
        ("def f(:", r"laws.py:3: SyntaxError"),
        ("import nowhere", r"laws.py:3: ModuleNotFoundError"),
    ],
)
def test_a_mistake_in_a_law_is_named_with_its_line(code, problem):
    Path("laws.py").write_text(HEAD + code)
    with pytest.raises(InputError, match=problem):
        check(Engine(BASES["boxed"]), seed=1, requests=500, properties="laws.py")


@pytest.mark.parametrize("flags", [[], ["--search", "hypothesis"], ["--jobs", "2"]])
def test_a_mistake_in_a_law_is_exit_status_2(flags):
    Path("laws.py").write_text(f"{HEAD}@law('a')\ndef f(b, r, a):\n    1 / 0")
    status, text = poch("check", *QUICK, *flags, "--properties", "laws.py", *SERVE)
    assert (status, text) == (
        2,
        "poch: laws.py:5: the law a raised ZeroDivisionError: division by zero\n",
    )


def test_a_rule_set_may_be_a_path():
    Path("rules.toml").write_text('base = "boxed"')
    assert check(Engine(BASES["boxed"]), Path("rules.toml"), seed=1, requests=500).passed
    assert audit(RECORDED, Path("rules.toml")).rule_sets == (BASES["boxed"],)
