"""A long transcript that is judged in parts gets the result of one that is read whole."""

import sys

import pytest
from benchmark.transcripts import write_games

from poch_conformance import audit, workers
from poch_conformance.diagnosis import parts
from poch_conformance.properties.own_laws import NO_LAWS
from poch_conformance.report.json_report import to_json

FAULTY = "conformance/examples/transcripts/trumpcards.jsonl"


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(parts, "_LEAST_BYTES", 100_000)


@pytest.mark.parametrize("ending", ["clean", "faulty", "cut off"])
def test_the_report_does_not_depend_on_the_jobs(ending, tmp_path, pytestconfig):
    write_games(path := tmp_path / "games.jsonl", 500_000)
    games = (pytestconfig.rootpath / FAULTY).read_bytes().split(b"\n", 2)[2]
    games = b"\n".join(games.split(b"\n")[:40]) + b"\n"
    with path.open("ab") as file:
        file.write({"clean": b"", "faulty": games, "cut off": b'{"id":1,"op":"ne'}[ending])
    assert (parts.judge_in_parts(path, None, NO_LAWS, 2) is None) == (ending == "cut off")
    whole = audit(path)
    assert whole.exit_status == {"clean": 0, "faulty": 1, "cut off": 2}[ending]
    assert to_json(audit(path, jobs=2)) == to_json(whole)


@pytest.fixture
def games(tmp_path):
    write_games(path := tmp_path / "games.jsonl", 250_000)
    return path


def test_the_part_of_a_worker_that_dies_is_still_judged(games, monkeypatch):
    monkeypatch.setattr(workers, "_WORKER", "raise SystemExit(1)")
    assert parts.judge_in_parts(games, None, NO_LAWS, 2) is None
    assert to_json(audit(games, jobs=2)) == to_json(audit(games))


def test_ctrl_c_in_the_wait_for_a_worker_keeps_the_first_part(games, monkeypatch):
    def press_ctrl_c(worker, wait=workers._Worker.wait):
        monkeypatch.setattr(workers._Worker, "wait", wait)
        raise KeyboardInterrupt

    monkeypatch.setattr(workers._Worker, "wait", press_ctrl_c)
    result = audit(games, jobs=2)
    assert (result.exit_status, result.partial) == (2, "interrupted")
    assert 0 < result.requests < audit(games).requests


@pytest.mark.skipif(sys.platform != "linux", reason="only there is /dev/fd made of links")
def test_a_worker_finds_a_file_that_is_named_by_its_descriptor(games):
    with games.open("rb") as file:
        judged = parts.judge_in_parts(f"/dev/fd/{file.fileno()}", None, NO_LAWS, 2)
    assert judged.requests == audit(games).requests
