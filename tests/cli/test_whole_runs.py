"""Adapters that break in the middle of a run, and runs that are stopped."""

import json
import os
import signal
import time
from pathlib import Path

import pytest

from support import broken_adapter, moody_adapter
from support.runs import TIE_FAULT, broken, poch, start_poch

CHECK = ("check", "--seed", 1, "--requests")


def message(report, rule):
    return next(failure["message"] for failure in report["failures"] if failure["rule"] == rule)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def logged(name="log"):
    return Path(name).read_text().splitlines() if Path(name).exists() else []


def is_alive(pid):
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return False
    return True


@pytest.mark.parametrize("mode", ["exits", "banner", "no-id", "error", "unsupported"])
def test_no_valid_hello_is_status_2(mode):
    assert poch(*CHECK, 100, command=broken_adapter.command(mode, "hello"))[0] == 2


@pytest.mark.parametrize(
    ("mode", "rule"),
    [
        ("dies", "9.1"),
        ("banner", "9.1"),
        ("two-replies", "9.1"),
        ("wrong-id", "9.2"),
        ("true-for-number", "9.4"),
        ("error", "9.5"),
    ],
)
def test_a_fault_after_hello_is_status_1(mode, rule):
    status, report = poch(*CHECK, 12, command=broken_adapter.command(mode, "new"))
    assert (status, broken(report)) == (1, [rule])
    assert Path(report["failures"][0]["transcript"]).is_file()


def test_findings_are_kept_across_a_death():
    status, report = poch(*CHECK, 1200, command=moody_adapter.command(TIE_FAULT, dies=700))
    assert (status, broken(report), report["partial"]) == (1, ["4.6", "9.1"], None)
    assert "out of memory" in message(report, "9.1")
    assert report["requests"] > 1000


def test_findings_are_kept_across_a_hang():
    command = moody_adapter.command(TIE_FAULT, hangs=700)
    status, report = poch(*CHECK, 1200, "--timeout", 6, command=command)
    assert (status, broken(report)) == (1, ["4.6", "9.1"])
    assert "No reply" in message(report, "9.1")


def test_an_adapter_that_always_dies_is_given_up_and_no_selection_excuses_it():
    command = broken_adapter.command("dies", "new")
    status, report = poch(*CHECK, 50_000, "--skip", "9", command=command)
    assert status == 2
    assert "50 times" in report["partial"]


def test_unsupported_to_every_game_is_status_2():
    status, report = poch(*CHECK, 50_000, command=broken_adapter.command("unsupported", "new"))
    assert (status, report["verdict"]) == (2, "error")
    assert "unsupported" in report["error"]
    assert report["requests"] < 100


@pytest.mark.search
def test_a_round_that_never_ends_does_not_hold_up_the_run():
    status, report = poch(*CHECK, 600, command=broken_adapter.command("fine"))
    assert status == 1
    assert report["requests"] <= 600
    command = moody_adapter.command("checks-go-round-for-ever")
    status, report = poch(*CHECK, 1500, "--rules", "historic", command=command)
    assert (status, broken(report)) == (1, ["8.7"])


def test_a_slow_engine_that_is_wrong_everywhere_stays_within_its_time():
    """At 20 ms a reply, a second has room for 50 requests; shrinking adds a quarter."""
    command = moody_adapter.command("ante-is-paid-twice", "folding-returns-the-stake", pause=0.02)
    status, report = poch("check", "--seed", 1, "--time", 1, command=command)
    assert status != 0
    assert 1 < report["requests"] <= 65


@pytest.mark.parametrize(("ending", "jobs"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_a_stopped_run_keeps_its_findings_and_leaves_no_process(ending, jobs):
    command = moody_adapter.command(TIE_FAULT, log="log")
    with start_poch("check", "--seed", 1, "--long", "--jobs", jobs, command=command) as run:
        wait_for(lambda: len(logged()) > 2000 and sum(map(str.isdigit, logged())) >= jobs)
        run.send_signal(ending)
        said, errors = run.communicate(timeout=60)
    report = json.loads(Path("report.json").read_text())
    assert (run.returncode, report["partial"], broken(report)) == (1, "interrupted", ["4.6"])
    assert "PARTIAL interrupted" in said
    assert all(line.startswith(("poch: a failure", "poch: at ")) for line in errors.splitlines())
    wait_for(lambda: not any(map(is_alive, filter(str.isdigit, logged()))))


SIGNALS_IN_A_COLLECTION = """
import gc, signal
from poch_conformance.properties import law

def press_ctrl_c(phase, info):
    gc.callbacks.remove(press_ctrl_c)
    signal.raise_signal(signal.SIGINT)

pressed = []

@law("collects")
def collects(before, request, after):
    if not pressed:
        pressed.append(True)
        gc.callbacks.append(press_ctrl_c)
        gc.collect()
"""


def test_ctrl_c_during_a_garbage_collection_is_not_lost():
    Path("laws.py").write_text(SIGNALS_IN_A_COLLECTION)
    flags = "--requests", 5000, "--properties", "laws.py"
    with start_poch("check", *flags, command=moody_adapter.command()) as run:
        _, errors = run.communicate(timeout=60)
    assert json.loads(Path("report.json").read_text())["partial"] == "interrupted"
    assert "Traceback" not in errors


def test_ctrl_c_before_hello_writes_a_report_and_leaves_no_grandchild():
    with start_poch("check", command=broken_adapter.command("hangs", "hello", "pids")) as run:
        wait_for(lambda: logged("pids"))
        run.send_signal(signal.SIGINT)
        run.communicate(timeout=60)
    report = json.loads(Path("report.json").read_text())
    assert (run.returncode, report["verdict"], report["partial"]) == (2, "error", "interrupted")
    assert not any(map(is_alive, logged("pids")[0].split()))


@pytest.mark.parametrize(("faults", "expected"), [((), []), ((TIE_FAULT,), ["4.6"])])
def test_jobs_give_the_same_verdict(faults, expected):
    command = moody_adapter.command(*faults, log="log")
    status, report = poch(*CHECK, 1200, "--jobs", 2, command=command)
    assert (status, broken(report)) == (len(expected), expected)
    assert len(set(filter(str.isdigit, logged()))) >= 2
    assert 1000 < report["requests"] <= 1200


def test_a_seed_sends_the_same_requests_whatever_the_hash_seed():
    sent = []
    for hash_seed in ("1", "2"):
        command = moody_adapter.command(TIE_FAULT, log=hash_seed)
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        with start_poch(*CHECK, 1500, command=command, env=environment) as run:
            run.communicate()
        sent.append([line for line in logged(hash_seed) if not line.isdigit()])
    assert len(sent[0]) > 1000
    assert sent[0] == sent[1]
