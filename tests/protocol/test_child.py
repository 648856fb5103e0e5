import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from poch_conformance.errors import InputError
from poch_conformance.protocol import child
from poch_conformance.protocol.child import ChildLink
from poch_conformance.protocol.link import LinkDown
from poch_conformance.protocol.messages import (
    MoveRequest,
    NewRequest,
    RankRequest,
    State,
    Unsupported,
)
from support.broken_adapter import command
from support.processes import WINDOWS, WINE, is_alive, posix_only, press_ctrl_c, start, wait_for

SHORT = 0.2


def move(link):
    assert link.ask(NewRequest(3)).phase == "deal"
    return link.ask(MoveRequest(0, "bet 1"))


def move_impatiently(link):
    """Shorten the time-out for the move alone: on a busy machine a start takes longer."""
    assert link.ask(NewRequest(3)).phase == "deal"
    link.timeout = SHORT
    try:
        return link.ask(MoveRequest(0, "bet 1"))
    finally:
        link.timeout = 10


def living(pid_file):
    pids = [int(pid) for pid in pid_file.read_text().split()]
    assert len(pids) >= 3
    return [pid for pid in pids if is_alive(pid)]


@pytest.mark.parametrize(
    "mode", ["fine", "crlf", "extra-fields", "pauses", "in-pieces", "noisy", "closes-log"]
)
def test_harmless_habits_pass(mode):
    with ChildLink(command(mode)) as link:
        assert link.hello.name == "stand-in"
        assert move(link).phase == "bet"
        assert link.sent == 3


def test_unsupported_is_passed_on():
    with ChildLink(command("unsupported")) as link:
        assert move(link) == Unsupported("no")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["no-such-poch-adapter"], "was not found"),
        (["node adapter.js"], "separate words"),
        ([__file__], "not executable"),
        ([], "after `--`"),
        (command("exits", "hello"), "exited with status 0 before it answered `hello`"),
        (command("dies", "hello"), "out of cards"),
        (command("banner", "hello"), "Welcome to \\x1b[1mPoch\nStandard output is for replies"),
        (command("npm", "hello"), "> x@1.0.0 start"),
        (command("npm", "hello"), "--silent"),
        (["bin\node"], "single quotes"),
        ("node adapter.js", "a list of words"),
        ([sys.executable, "a\0"], "cannot be started"),
        (command("error", "hello"), "boom"),
        (command("no-id", "hello"), "rule 9.2"),
    ],
)
def test_without_a_valid_hello_the_cause_is_named(words, expected):
    with pytest.raises(InputError) as raised:
        ChildLink(words)
    assert expected in str(raised.value)


@posix_only
def test_a_script_whose_interpreter_is_missing_is_explained(tmp_path):
    script = tmp_path / "adapter"
    script.write_text("#!/no/such/python\n")
    script.chmod(0o755)
    with pytest.raises(InputError, match="#! line"):
        ChildLink([str(script)])


def test_a_slow_start_is_told_of_the_flag():
    with pytest.raises(InputError, match="--timeout"):
        ChildLink(command("hangs", "hello"), timeout=SHORT)


def test_a_hello_that_is_never_flushed_says_so():
    with pytest.raises(InputError, match="flush"):
        ChildLink(command("no-flush", "hello"), timeout=SHORT)


@pytest.mark.parametrize(
    ("mode", "rule", "words", "restarts"),
    [
        ("dies", "9.1", ["exited with status 3", "standard error:\n  out of cards \\x1b[31m"], 1),
        ("raises", "9.1", ["KeyError: 'no such key'"], 1),
        ("killed", "9.1", ["an access violation (0xC0000005)" if WINDOWS else "SIGKILL"], 1),
        ("exits-134", "9.1", ["exited with status 134"], 1),
        ("exits", "9.1", ["until its input ends"], 1),
        ("closes-output", "9.1", ["closed its standard output"], 1),
        ("banner", "9.1", ["Welcome"], 1),
        ("pretty", "9.1", ["one line"], 1),
        ("two-replies", "9.1", ["Two replies"], 1),
        ("endless-line", "9.1", ["8 MiB"], 1),
        ("deep", "9.1", ["nested"], 1),
        ("bad-utf8", "9.1", ["UTF-8"], 1),
        ("wrong-id", "9.2", ["has the `id` 2, but must repeat the request's, 3"], 1),
        ("no-id", "9.2", ["no `id`"], 1),
        ("true-for-number", "9.4", ["`state.stacks[1]`"], 0),
        ("short-list", "9.4", ["`state.stacks`"], 0),
        ("unknown-card", "9.4", ["`state.hands[0][0]`"], 0),
        ("error", "9.5", ["boom", "Traceback"], 0),
    ],
)
def test_a_fault_in_mid_run_is_named_and_the_run_goes_on(mode, rule, words, restarts):
    if WINE and mode == "closes-output":
        pytest.skip("Wine's console host inherits the pipe, and keeps it open")
    with ChildLink(command(mode)) as link:
        reply = move(link)
        assert reply.rule == rule
        for expected in ["`move` (seat 0: bet 1)", *words]:
            assert expected in reply.message
        assert isinstance(link.ask(NewRequest(3)), State)
        assert link.sent == 4 + restarts


@pytest.mark.parametrize(
    ("mode", "words"),
    [
        ("hangs", "hangs"),
        ("hangs-logging", "still thinking"),
        ("no-flush", "flush"),
        ("no-line-end", "End the line"),
    ],
)
def test_silence_is_named_and_the_run_goes_on(mode, words):
    with ChildLink(command(mode)) as link:
        reply = move_impatiently(link)
        assert reply.rule == "9.1"
        assert "No reply to `move` (seat 0: bet 1) came within 0.2 s" in reply.message
        assert words in reply.message
        assert isinstance(link.ask(NewRequest(3)), State)


def test_a_second_reply_that_comes_late_is_not_taken_for_a_wrong_id():
    with ChildLink(command("late-second")) as link:
        move(link)
        reply = link.ask(NewRequest(3))
    assert reply.rule == "9.1"
    assert "more than one line in reply to `move`" in reply.message


def test_two_hellos_are_a_fault_of_the_run_and_not_of_the_start():
    with ChildLink(command("two-replies", "hello")) as link:
        assert "more than one line in reply to `hello`" in link.ask(NewRequest(3)).message


def test_a_request_longer_than_the_pipe_arrives_or_times_out():
    pairs = ((("Ah", "Ad"), ("Kh", "Kd")),) * 20_000
    with ChildLink(command("fine")) as link:
        assert len(link.ask(RankRequest("h", pairs)).order) == len(pairs)
    with ChildLink(command("stops-reading", "hello")) as link:
        link.timeout = SHORT
        assert "No reply to `rank`" in link.ask(RankRequest("h", pairs)).message


def test_time_outs_are_bounded():
    with ChildLink(command("hangs")) as link:
        assert [move_impatiently(link).rule for _ in range(3)] == ["9.1"] * 3
        with pytest.raises(LinkDown, match="3 requests"):
            move(link)


@pytest.mark.parametrize(("bound", "value", "deaths"), [("LOSSES", 3, 3), ("SECONDS_LOST", 0, 1)])
def test_deaths_are_bounded_in_count_and_in_time(monkeypatch, bound, value, deaths):
    monkeypatch.setattr(child, f"MAX_{bound}", value)
    with ChildLink(command("dies")) as link:
        assert [move(link).rule for _ in range(deaths)] == ["9.1"] * deaths
        with pytest.raises(LinkDown, match=f"{deaths} times"):
            move(link)


def test_errors_and_restarts_on_request_are_not_bounded(monkeypatch):
    monkeypatch.setattr(child, "MAX_LOSSES", 1)
    with ChildLink(command("error")) as link:
        link.restart()
        assert {move(link).rule for _ in range(100)} == {"9.5"}
        assert link.sent == 202


def test_an_adapter_that_does_not_come_back_ends_the_run(tmp_path):
    python, flag, original, *words = command("dies")
    script = Path(shutil.copy(original, tmp_path))
    with ChildLink([python, flag, str(script), *words]) as link:
        script.unlink()
        move(link)
        with pytest.raises(LinkDown, match="could not be started again"):
            move(link)


@pytest.mark.parametrize("mode", ["fine", "dies", "stops-reading"])
def test_no_process_outlives_the_link(tmp_path, mode):
    pids = tmp_path / "pids"
    with ChildLink(command(mode, "move", pids)) as link:
        assert len(living(pids)) == 3
        move(link)
    assert living(pids) == []
    with pytest.raises(LinkDown, match="closed"):
        move(link)


SUITE = """
import sys
from poch_conformance.protocol.child import ChildLink
from poch_conformance.protocol.messages import NewRequest
with ChildLink(sys.argv[1:], timeout=60) as link:
    print(flush=True)
    link.ask(NewRequest(3))
"""


@pytest.mark.parametrize("end", [press_ctrl_c, subprocess.Popen.terminate, subprocess.Popen.kill])
def test_no_process_outlives_the_suite(tmp_path, end):
    pids = tmp_path / "pids"
    with start([sys.executable, "-c", SUITE, *command("hangs", "new", pids)]) as suite:
        suite.stdout.readline()
        assert len(living(pids)) == 3
        end(suite)
        errors = suite.communicate(timeout=50)[1]
    assert ("KeyboardInterrupt" in errors) == (end is press_ctrl_c)
    wait_for(lambda: not living(pids))


def test_the_time_out_starts_when_the_reply_is_waited_for():
    with ChildLink(command("pauses", "new")) as link:
        link.timeout = 0.9
        link.send(request := NewRequest(3))
        time.sleep(2)
        assert isinstance(link.receive(request), State)


def test_a_restart_drops_the_replies_that_are_still_to_come(tmp_path):
    pids = tmp_path / "pids"
    with ChildLink(command("fine", "move", pids)) as link:
        link.send(NewRequest(3))
        link.restart()
        assert living(pids) == []
        assert move(link).phase == "bet"
