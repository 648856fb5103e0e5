"""The terminal, JSON, JUnit and badge reports, and the flags that write them."""

import argparse
import io
import json
from xml.etree import ElementTree

import attrs
import pytest

from poch_conformance.auditing import audit_exchanges
from poch_conformance.cli.outputs import add_output_flags, publish, require_writable_outputs
from poch_conformance.errors import InputError
from poch_conformance.referee.result import Failure, Result
from poch_conformance.report.badge import to_badge
from poch_conformance.report.json_report import to_json
from poch_conformance.report.junit import to_junit
from poch_conformance.report.progress import progress
from poch_conformance.report.terminal import print_result
from poch_conformance.spec.rules import spec_rules
from poch_conformance.version import SPEC_VERSION, SUITE_VERSION
from poch_ref import RuleSet
from support.engines import Engine
from support.results import HOSTILE, Terminal, hostile, misread, random_game

ERROR = Result(verdict="error", rules={}, error="No valid hello.")


@pytest.fixture(scope="module")
def passed():
    return audit_exchanges(random_game(Engine(RuleSet.of("modern", rounds=2))))


@pytest.fixture(scope="module")
def failed():
    return misread("marriage-is-never-paid")


def printed(result, stream=None, **options):
    stream = stream or io.StringIO()
    print_result(result, stream, **options)
    return stream.getvalue()


def arguments(*words, **others):
    parser = argparse.ArgumentParser()
    add_output_flags(parser)
    return parser.parse_args([str(word) for word in words], argparse.Namespace(**others))


def test_a_failure_gives_the_rule_the_game_and_both_sides(failed):
    failure, rule, text = failed.failures[0], spec_rules()["3.3"], printed(failed)
    flowing = " ".join(text.split())
    assert text.startswith(f"FAIL 3.3 {rule.title} (spec/3-sweepstake.md:{rule.line})\n")
    for part in (rule.summary, f"expected {failure.expected}", f"got {failure.got}"):
        assert part in flowing
    assert f"in the file line {failure.line}" in flowing
    assert all(card in text for hand in failure.game[-1].reply.hands for card in hand)
    assert text.endswith("FAIL Does not conform: 1 rule broken.\n")


def test_what_should_have_happened_stands_under_expected_only(failed):
    game, rest = printed(failed).split("\n  expected ")
    assert "from the marriage pool" in rest and "from the marriage pool" not in game


def test_the_replay_line_is_quoted_and_never_wrapped(failed):
    failure = attrs.evolve(failed.failures[0], transcript="my games/3.3.jsonl")
    text = printed(
        attrs.evolve(failed, failures=(failure,)), command=["--", "node", "x" * 90, "a b"]
    )
    assert f"poch replay 'my games/3.3.jsonl' -- node {'x' * 90} 'a b'\n" in text


def test_a_long_round_is_cut_to_a_screenful():
    game = tuple(random_game(Engine(RuleSet.of("historic")), players=8, rounds=1))
    text = printed(
        Result(verdict="fail", rules={}, failures=(Failure(rule="6.26", message="m", game=game),))
    )
    assert "earlier moves)" in text
    assert text[: text.index("\nNOT REACHED")].count("\n") < 35


def test_partial_and_error_are_marked(passed):
    text = printed(attrs.evolve(passed, partial="out of time"))
    assert "PARTIAL out of time" in text and "Conforms" not in text
    assert "ERROR No valid hello.\nNothing could be judged.\n" in printed(ERROR)


def test_colour_only_on_a_terminal_that_wants_it(failed, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in printed(failed, Terminal()) and "\x1b" not in printed(failed)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in printed(failed, Terminal())


def test_an_engines_text_cannot_drive_or_break_an_ascii_terminal(failed):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    print_result(hostile(failed), stream)
    written = stream.buffer.getvalue().decode()
    assert "\\x1b[2J" in written and "\\xfc" in written
    assert written.replace("\n", "").isprintable()


def test_progress_shows_on_a_terminal_only_and_is_erased(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    streams = Terminal(), io.StringIO()
    for stream in streams:
        with progress(stream) as update:
            update("boxed", 1, 4, 2)
    assert streams[0].getvalue() == f"\r\x1b[K[{'#' * 5:<20}]  25%  2 failures  boxed\r\x1b[K"
    assert streams[1].getvalue() == ""


def test_json_has_the_fields_that_the_protocol_promises(failed):
    report = json.loads(to_json(failed))
    assert (report["format"], report["verdict"]) == (1, "fail")
    assert (report["spec_version"], report["suite_version"]) == (SPEC_VERSION, SUITE_VERSION)
    assert report["requests"] == failed.requests and list(report["rules"]) == list(spec_rules())
    assert report["rules"]["3.3"]["status"] == "fail" and report["rules"]["8.1"]["checks"] > 0
    (failure,) = report["failures"]
    assert (failure["rule"], failure["line"]) == ("3.3", failed.failures[0].line)
    assert "marriage" not in failure["expected_state"]["pools"] and "transcript" not in failure


def test_json_keeps_an_engines_text_as_it_is(failed):
    assert json.loads(to_json(hostile(failed)).encode("ascii"))["engine"] == HOSTILE


def test_junit_has_a_case_for_each_rule_whatever_the_engine_says(failed):
    suite = ElementTree.fromstring(to_junit(hostile(failed)).encode())[0]
    cases = {case.get("name").split()[0]: case for case in suite.iter("testcase")}
    assert [*spec_rules(), "the"] == list(cases)  # the last says that the run was partial
    assert (suite.get("tests"), suite.get("failures")) == (str(len(cases)), "1")
    assert "<script>" in cases["3.3"].find("failure").get("message")
    assert cases["2.12"].find("skipped").get("message").startswith("not reached: ")
    assert len(cases["8.1"]) == 0


def test_junit_is_red_exactly_if_the_verdict_is_not_pass(passed, failed):
    excused, mended = attrs.evolve(failed, verdict="pass"), attrs.evolve(passed, verdict="fail")
    for result in (passed, failed, ERROR, excused, mended):
        root = ElementTree.fromstring(to_junit(result).encode())
        assert (root.get("failures") == root.get("errors") == "0") == result.passed


def test_the_badge_names_the_spec_the_rule_set_and_the_verdict(passed, failed):
    def texts(result):
        return [
            each.text for each in ElementTree.fromstring(to_badge(result)).findall(".//{*}text")
        ]

    reached = sum(rule.status == "pass" for rule in passed.rules.values())
    assert texts(passed) == [f"Poch {SPEC_VERSION}", "modern + 1 option", f"{reached} rules passed"]
    assert texts(failed)[2] == "1 rule broken" and texts(ERROR)[2] == "not judged"
    assert texts(attrs.evolve(passed, partial="interrupted"))[2] == "partial run"


def test_publish_writes_each_file_and_gives_the_exit_status(failed, tmp_path, capsys):
    starts = {"json": "{", "junit": "<?xml", "html": "<!doctype html>", "badge": "<svg"}
    args = arguments(*(word for name in starts for word in (f"--{name}", tmp_path / name)))
    require_writable_outputs(args)
    assert publish(failed, args) == 1 and "FAIL 3.3" in capsys.readouterr().out
    for name, start in starts.items():
        assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


def test_a_report_on_standard_output_has_it_to_itself(passed, capsys):
    assert publish(passed, arguments("--json", "-")) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["verdict"] == "pass" and "PASS" in err


def test_one_file_that_fails_does_not_cost_the_others(passed, tmp_path):
    with pytest.raises(InputError, match="there is no folder"):
        publish(passed, arguments("--json", tmp_path / "gone/a", "--badge", tmp_path / "b"))
    assert (tmp_path / "b").exists()


def test_outputs_that_would_lose_something_are_refused_first(tmp_path):
    (game := tmp_path / "game.jsonl").write_text("kept")
    for args, problem in [
        (arguments("--json", game, file=str(game)), "which this run reads"),
        (arguments("--html", game, command=["node", "x" * 999, str(game)]), "which this run reads"),
        (arguments("--json", tmp_path / "a", "--junit", tmp_path / "a"), "cannot both"),
        (arguments("--badge", tmp_path), "it is a folder"),
    ]:
        with pytest.raises(InputError, match=problem):
            require_writable_outputs(args)
    assert game.read_text() == "kept"
