import sys
from collections import defaultdict
from itertools import islice

import pytest
from bench import FULL, Figure, medians, rows
from benchmark import rates
from benchmark.commands import judged, timed
from benchmark.transcripts import write_games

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


def test_the_bare_child_answers():
    assert rates.per_second(rates.round_trips(), 0) > 0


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


def test_each_row_compares_medians():
    figures = medians(iter([("help", 900), ("help", 40), ("help", 30), ("python", 10)]))
    table = rows(defaultdict(lambda: 1, figures), FULL)
    assert [row.ratio for row in table if "--help" in row.what] == [4]
