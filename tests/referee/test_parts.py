"""A long transcript that is judged in parts gets the result of one that is read whole."""

import pytest
from benchmark.transcripts import write_games

from poch_conformance import audit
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
