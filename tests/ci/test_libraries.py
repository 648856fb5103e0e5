"""What leans on a library's ways. `make lowest` runs these on the oldest releases allowed."""

import json
import platform
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import hypothesis

from poch_conformance.ci.baseline_writer import write_baseline
from poch_conformance.cli.main import main
from poch_conformance.referee.result import Known
from support import moody_adapter
from support.runs import EXAMPLES, TIE_FAULT, broken, poch
from support.servers import serving

# What junit-10.xsd, the schema of Jenkins's xUnit plugin, allows of what we could write.
TOTALS = {"name", "time", "tests", "failures", "errors"}
ATTRIBUTES = {
    "testsuites": TOTALS,
    "testsuite": TOTALS | {"skipped"},
    "testcase": {"name", "classname", "time"},
    "property": {"name", "value"},
    **dict.fromkeys(["failure", "error", "skipped"], frozenset(["message", "type"])),
    **dict.fromkeys(["properties", "system-out"], frozenset()),
}
IN_A_USERS_TEST = """
import os
from hypothesis import given, settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine

settings.register_profile("own", backend="hypothesis-urandom", database=None, stateful_step_count=1)
settings.load_profile("own")
from poch_conformance import check
from poch_conformance.misreadings.engine import ReferenceAdapter

def games():
    said = []
    class Listener(ReferenceAdapter):
        def move(self, request):
            said.append(request.move)
            return super().move(request)
    assert not check(Listener(), "modern", seed=1, requests=300, search="hypothesis").failures
    return said

alone = games()
assert len(alone) > 100 and not os.listdir()

@settings(max_examples=1, deadline=None)
@given(st.none())
def test(_):
    assert games() == alone

test()

settings.register_profile("later", settings.get_profile("default"), max_examples=7)
settings.load_profile("later")
class Own(RuleBasedStateMachine): ...
effort = Own.TestCase.settings
assert (effort.max_examples, effort.phases) == (7, settings.default.phases), effort
"""
BASELINE_BEFORE = """\
# Ask the team before you add one.
format = 1  # ours

# Goes with 2.1.
[[known]]
rule = "2.1"
reason = "mended"  # goes too
game = "a"
# So does this.

# Showdowns

# Stays with 4.6.
[[known]]  # urgent
rule = '4.6'
reason = "ties"  # ticket 7
game = "b"  # the shortest
# Stays too.

# The end.
"""
BASELINE_AFTER = """\
# Ask the team before you add one.
format = 3  # ours

# Showdowns

[[known]]
rule = "4.1"
reason = "new"
game = "d"
repeatable = false

# Stays with 4.6.
[[known]]  # urgent
rule = '4.6'
reason = "ties"  # ticket 7
game = "c"  # the shortest
# Stays too.

# The end.
"""


def readable_junit(name):
    root = ElementTree.parse(name).getroot()
    for element in root.iter():
        assert element.attrib.keys() <= ATTRIBUTES[element.tag]
        assert ("time" in element.attrib) == element.tag.startswith("test")
    assert all(outcome.text for outcome in root.findall(".//testcase/*"))
    return {each.get("name"): each.get("value") for each in root.iter("property")}


def test_a_check_and_its_reports():
    flags = ("--seed", 1, "--requests", 1000, "--html", "a.html", "--junit", "a.xml")
    status, report = poch("check", *flags, command=moody_adapter.command(TIE_FAULT))
    assert (status, broken(report)) == (1, ["4.6"])
    page = Path("a.html").read_text(encoding="utf-8")
    assert "poch replay" in page and "&lt;a " not in page and "&lt;p&gt;" not in page
    properties = readable_junit("a.xml")
    assert properties["hypothesis_version"] == hypothesis.__version__
    assert properties["python_version"] == platform.python_version()


def test_a_baseline_keeps_its_comments():
    Path("known.toml").write_text(BASELINE_BEFORE)
    entries = [Known("4.6", "ties", "c"), Known("4.1", "new", "d", repeatable=False)]
    for _ in range(2):
        write_baseline("known.toml", entries)
        assert Path("known.toml").read_text() == BASELINE_AFTER


def test_an_engine_behind_a_url():
    with serving(lambda call: call.number == 3 and call.hang_up()) as site:
        assert main(["smoke", "--url", f"{site.url}/../a"]) == 0
    assert {path for path, *_ in site.seen} == {"/poch/../a"}


def test_the_junit_file_of_a_run_that_was_not_made():
    assert poch("check", "--junit", "a.xml")[0] == 2
    assert readable_junit("a.xml")["verdict"] == "error"


def test_an_audit():
    status, report = poch("audit", EXAMPLES / "transcripts" / "poch1441.jsonl")
    assert (status, [failure["line"] for failure in report["failures"]]) == (1, [500])


def test_a_malformed_reply_is_named_by_its_field():
    request = {"id": 1, "op": "new", "players": 3, "rules": {"base": "boxed"}}
    reply = {"id": 1, "state": {"phase": "deal", "stacks": [1, True, 1], "pools": {}}}
    Path("games.jsonl").write_text(f"{json.dumps(request)}\n{json.dumps(reply)}\n")
    assert "`state.stacks[1]` is true, not an integer" in str(poch("audit", "games.jsonl")[1])


def test_the_spec_page_shows_no_raw_tags():
    assert main(["spec", "--html", "spec.html"]) == 0
    page = Path("spec.html").read_text(encoding="utf-8")
    assert '<a href="#4.6">' in page
    assert [tag for tag in ("p", "/p", "li", "td", "code") if f"&lt;{tag}&gt;" in page] == []


def test_the_plugin(pytester):
    test = "test_poch = conformance_tests(ReferenceAdapter, rules='modern', seed=1)"
    pytester.makepyfile(
        "from poch_conformance.misreadings.engine import ReferenceAdapter\n"
        f"from poch_conformance.pytest_plugin import conformance_tests\n{test}"
    )
    result = pytester.runpytest_subprocess("--poch-requests=600")
    assert result.ret == 0 and result.parseoutcomes()["passed"] > 40
    assert not Path(".hypothesis").exists()


def test_a_check_keeps_apart_from_the_users_hypothesis():
    done = subprocess.run([sys.executable, "-c", IN_A_USERS_TEST], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
