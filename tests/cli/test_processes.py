"""Whole commands as processes: Ctrl-C, --jobs, failing streams, and settings in another folder."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from poch_conformance.protocol.child import ChildLink
from poch_conformance.protocol.shell import pasteable
from support import broken_adapter, moody_adapter
from support.processes import is_alive, lines_of, posix_only, press_ctrl_c, start, wait_for
from support.runs import POCH, TIE_FAULT, broken, poch

# A law's file is read by each worker as it starts, and this one holds the workers there.
HOLDS_WORKERS = """
import os, sys, time
from poch_conformance.properties import law

if sys.argv[0] == "-c":
    open(f"worker-{os.getpid()}", "w").close()
    while True:
        time.sleep(0.01)

@law("holds")
def holds(before, request, after): pass
"""
# Each adapter has a log of its own: on Windows, two that append to one file lose lines.
OWN_LOG = """
import json, os, runpy, sys
sys.argv = [sys.argv[1], json.dumps({"log": f"log-{os.getpid()}"}), *sys.argv[2:]]
runpy.run_path(sys.argv[0], run_name="__main__")
"""
LOGGING = [sys.executable, "-c", OWN_LOG, moody_adapter.__file__, TIE_FAULT]


def check(*flags, command):
    return start([*POCH, "check", "--seed", 1, *flags, "--json", "report.json", "--", *command])


def report():
    return json.loads(Path("report.json").read_text())


def ids(prefix):
    return [path.name.removeprefix(prefix) for path in Path().glob(f"{prefix}*")]


def requests_logged():
    return [len(lines_of(f"log-{pid}")) for pid in ids("log-")]


def test_ctrl_c_keeps_the_findings_of_all_jobs_and_leaves_no_process():
    with check("--long", "--jobs", 2, command=LOGGING) as run:
        wait_for(lambda: sum(count > 700 for count in requests_logged()) >= 2)
        press_ctrl_c(run)
        said, errors = run.communicate(timeout=60)
    assert (run.returncode, report()["partial"], broken(report())) == (1, "interrupted", ["4.6"])
    assert report()["requests"] > sum(requests_logged()) - 10
    assert "PARTIAL interrupted" in said and "Traceback" not in errors
    assert not any(map(is_alive, ids("log-")))


def test_ctrl_c_while_the_workers_start_gives_a_report_and_no_traceback():
    Path("laws.py").write_text(HOLDS_WORKERS)
    with check("--jobs", 2, "--properties", "laws.py", command=moody_adapter.command()) as run:
        wait_for(lambda: ids("worker-"))
        press_ctrl_c(run)
        _, errors = run.communicate(timeout=60)
    assert (run.returncode, report()["partial"]) == (2, "interrupted")
    assert "Traceback" not in errors
    assert not any(map(is_alive, ids("worker-")))


def test_the_adapters_of_all_jobs_end_with_a_suite_that_is_killed():
    with check("--long", "--jobs", 2, command=LOGGING) as run:
        wait_for(lambda: len(ids("log-")) >= 2)
        run.kill()
        _, errors = run.communicate(timeout=60)  # the worker holds this pipe until it ends
    assert "Traceback" not in errors
    wait_for(lambda: not any(map(is_alive, ids("log-"))))


def test_a_hang_is_a_failure_with_advice_and_leaves_no_process(monkeypatch):
    def impatient(link, request, ask=ChildLink.ask):
        link.timeout = 10 if link._process is None else 0.2  # a start may take longer
        return ask(link, request)

    monkeypatch.setattr(ChildLink, "ask", impatient)
    command = broken_adapter.command("hangs", "new", "pids")
    status, found = poch("check", "--requests", 3, command=command)
    assert (status, broken(found)) == (1, ["9.1"])
    assert "needs a longer --timeout" in found["failures"][0]["message"]
    assert not any(map(is_alive, Path("pids").read_text().split()))


def test_settings_in_another_folder_run_their_jobs_there(monkeypatch):
    folder = Path("my port")
    (folder / "the adapter").mkdir(parents=True)
    (folder / "the adapter/main.py").write_text(OWN_LOG)
    line = pasteable([sys.executable, str(Path("the adapter/main.py")), *LOGGING[3:]])
    (folder / "poch.toml").write_text(f"command = '''{line} '''\njobs = 2\nseed = 1")
    monkeypatch.chdir(folder / "the adapter")
    status, found = poch("check", "--requests", 1200)
    assert (status, broken(found)) == (1, ["4.6"])
    assert len(list(Path("..").glob("log-*"))) >= 2
    assert "To repeat this run, the seed needs --requests 1200 --jobs 2." in found["notes"]


@pytest.mark.parametrize("folder", [".", "my port"])
def test_the_replay_line_can_be_pasted(folder, capsys, monkeypatch):
    Path("my port/the adapter.py").parent.mkdir()
    Path("my port/the adapter.py").write_text(Path(broken_adapter.__file__).read_text())
    command = [sys.executable, "-S", "the adapter.py", "dies", "new"]
    Path("my port/poch.toml").write_text(f"command = {json.dumps(command)}")
    settings = Path("my port/poch.toml").resolve()
    monkeypatch.chdir(folder)
    assert poch("check", "--config", settings, "--requests", 12)[0] == 1
    line = capsys.readouterr().out.partition("poch replay")[2].partition("\n")[0]
    done = subprocess.run(f"{pasteable(POCH)} replay{line}", shell=True, capture_output=True)
    assert done.returncode == 1 and b"out of cards" in done.stdout


def test_a_reader_that_has_gone_is_no_error_to_tell_of():
    with start([*POCH, "spec"]) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == ("", 2)


def test_reports_may_share_the_null_device():
    flags = ("--html", os.devnull, "--junit", os.devnull)
    assert "No adapter" in poch("check", *flags)[1]["error"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("words", ["spec", "check --json - --junit poch.xml"])
def test_a_full_disk_under_standard_output_is_named(words):
    done = subprocess.run(f"{pasteable(POCH)} {words} >/dev/full", shell=True, capture_output=True)
    message = b"poch: the output cannot be written: No space left on device.\n"
    assert (done.returncode, done.stderr) == (2, message)
    assert Path("poch.xml").exists() == ("poch.xml" in words)


@posix_only
@pytest.mark.parametrize(
    ("words", "status"), [("explain 4.6 >&-", 0), ("audit - <&-", 2), ("audit gone 2</dev/null", 2)]
)
def test_a_stream_that_is_closed_or_unusable_gives_no_traceback(words, status):
    done = subprocess.run(f"{pasteable(POCH)} {words}", shell=True, capture_output=True)
    assert done.returncode == status and b"Traceback" not in done.stderr
