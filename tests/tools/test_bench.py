import sys
from itertools import islice

import pytest
from bench import Figure, by_turns
from benchmark import rates
from benchmark.commands import Run, judged, timed
from benchmark.transcripts import write_games, write_records

from poch_ref import make_move
from poch_ref.options import BASES


@pytest.mark.parametrize("base", BASES)
def test_only_moves_count_as_decisions(base, monkeypatch):
    made = []
    monkeypatch.setattr(rates, "make_move", lambda *move: made.append(move) or make_move(*move))
    assert len(list(islice(rates.reference_decisions(BASES[base]), 300))) == len(made) == 300
    assert made[-1][0].table.players == 4


def test_the_peer_plays():
    pytest.importorskip("rlcard", reason="needs the `measure` extra")
    assert rates.per_second(rates.rlcard_decisions(), 0) > 0


def test_a_generated_transcript_passes_the_audit_with_every_request_counted(tmp_path):
    write_games(path := tmp_path / "games.jsonl", 100_000)
    assert 100_000 <= path.stat().st_size < 500_000
    assert judged(tmp_path, "audit", path.name).requests * 2 == path.read_bytes().count(b"\n")


def test_peak_memory_is_the_childs_own(tmp_path):
    ballast = b"x" * 80_000_000
    small = timed(tmp_path, sys.executable, "-c", "pass")
    large = timed(tmp_path, sys.executable, "-c", "b'x' * 60_000_000")
    assert small.megabytes < 40 < 60 < large.megabytes < len(ballast) / 1e6 + 20


def test_a_command_that_fails_is_not_timed(tmp_path):
    with pytest.raises(RuntimeError, match="failed"):
        timed(tmp_path, sys.executable, "-c", "raise SystemExit(1)")


@pytest.mark.parametrize(
    ("ours", "bounds", "outcome"),
    [
        (20, {"least": 2}, "met"),
        (19, {"least": 2}, "MISSED"),
        (50, {"most": 5}, "met"),
        (51, {"most": 5}, "MISSED"),
        (1, {}, ""),
    ],
)
def test_a_row_says_whether_its_target_is_met(ours, bounds, outcome):
    assert str(Figure("ours", ours, "theirs", 10, **bounds)).endswith(f"| {outcome} |")


def test_commands_take_turns_and_the_median_run_counts():
    order, seconds = [], iter([9, 1, 2, 4, 3, 7])

    def command(name):
        return lambda: order.append(name) or Run(next(seconds), 0)

    runs = by_turns({name: command(name) for name in "ab"})
    assert "".join(order) == "abbaab" and (runs["a"].seconds, runs["b"].seconds) == (4, 2)


def test_generated_records_pass_the_audit(tmp_path):
    write_records(path := tmp_path / "games.jsonl", 20_000)
    assert judged(tmp_path, "audit", path.name).requests > 1000
