"""Runs that take long say so, and runs that write one baseline take turns."""

import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import Queue
from threading import Event

import pytest

from poch_conformance.ci.baseline import read_baseline
from poch_conformance.ci.run import run_check
from poch_conformance.ci.settings import Settings
from poch_conformance.files import locked
from poch_conformance.report import progress
from poch_conformance.report.progress import Milestone, Workload
from support import moody_adapter
from support.results import Terminal
from support.runs import ANTE_FAULT, TIE_FAULT, engine, poch


@pytest.fixture
def impatient(monkeypatch):
    for name, seconds in (("_FIRST_LOOK", 0), ("_BETWEEN_MILESTONES", 0.01), ("_LONG_RUN", 0)):
        monkeypatch.setattr(progress, name, seconds)


def work(seconds=math.inf, parts=1, warm_up=0):
    return Workload(50_000, seconds, parts, "--requests {requests} would do.", warm_up)


def milestones(*requests):
    return [Milestone(3 * place, each) for place, each in enumerate(requests)]


@pytest.mark.parametrize(
    ("work", "words"),
    [
        (work(parts=3), "at 20 requests a second, this run will take about 2 hours"),
        (work(parts=3), "--requests 400 would"),
        (work(100, parts=3), "about 5 minutes"),
    ],
)
def test_a_forecast_follows_from_the_pace(work, words):
    assert words in work.forecast(milestones(0, 60, 120))


@pytest.mark.parametrize(
    ("work", "requests"),
    [
        (work(), (0, 3000, 6000)),  # it is soon over
        (work(30), (0, 60, 120)),
        (work(), (0, 20, 120)),  # the engine is warming up
        (work(), (0, 120, 120)),  # it stands still
        (work(), (0, 1, 2)),
        (work(warm_up=1000), (0, 60, 120)),
    ],
)
def test_no_forecast_is_made_of_a_short_run_or_from_an_unsteady_pace(work, requests):
    assert work.forecast(milestones(*requests)) is None


@pytest.mark.usefixtures("impatient")
def test_a_run_says_that_it_goes_on_while_the_engine_is_still_over_its_first_game():
    said, heard = [], Event()

    def connect():
        def receive(request):
            assert heard.wait(50)
            raise KeyboardInterrupt

        link = engine()()
        link.receive = receive
        return link

    run_check(connect, Settings(), say=lambda text: (said.append(text), heard.set()))
    assert len(said) == 1 and "still at work" in said[0]


@pytest.mark.usefixtures("impatient")
def test_a_check_forecasts_off_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(Workload, "forecast", lambda work, *_: f"{work.requests} to go")
    poch("check", "--requests", 20, command=moody_adapter.command(pause=0.03))
    assert "poch: 20 to go\n" in capsys.readouterr().err


@pytest.mark.usefixtures("impatient")
def test_no_forecast_follows_a_failure(monkeypatch):
    monkeypatch.setattr(progress, "_BETWEEN_WORDS", 0)
    monkeypatch.setattr(Workload, "forecast", lambda *_: "soon")
    said = Queue()
    with progress.forecasting(lambda: 0, work(), said.put) as tell:
        assert said.get(timeout=50) == "soon"
        tell("wrong")
        while "still at work" not in said.get(timeout=50):
            pass
        assert "still at work" in said.get(timeout=50)


def test_on_a_terminal_a_forecast_replaces_the_progress_line(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    progress.announce("soon")
    assert terminal.getvalue() == "\r\x1b[Kpoch: soon\n"


def test_two_runs_that_write_one_baseline_both_get_their_entry_in():
    waiting = {TIE_FAULT: Event(), ANTE_FAULT: Event()}

    def write(fault, chapter):
        settings = Settings(seed=1, requests=1200, baseline="known.toml", only=(chapter,))
        return run_check(engine(fault), settings, rewrite=True, say=lambda _: waiting[fault].set())

    with ThreadPoolExecutor() as pool, locked("known.toml"):
        runs = [pool.submit(write, TIE_FAULT, "4"), pool.submit(write, ANTE_FAULT, "2")]
        assert all(each.wait(50) for each in waiting.values())
    assert all(run.result().passed for run in runs)
    assert [entry.rule for entry in read_baseline("known.toml")] == ["2.1", "4.6"]
    assert sorted(path.name for path in Path().iterdir()) == ["known-games", "known.toml"]
