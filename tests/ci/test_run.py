import tempfile
from pathlib import Path

import pytest

from poch_conformance.ci.replays import replay_all, saved_games
from poch_conformance.diagnosis import inquiry
from poch_conformance.errors import InputError
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.report.summary import run_facts
from support.engines import BARE, Engine
from support.runs import ANTE_FAULT, MODERN, TIE_FAULT, checked, engine


def test_skipped_rules_do_not_count_but_are_shown():
    result = checked(engine(TIE_FAULT), skip=("4.6",))
    assert (result.passed, result.failures) == (True, ())
    assert "Broken, but left out by --only or --skip: 4.6." in result.notes
    assert run_facts(result)["skip"] == ["4.6"]
    assert not Path("poch-failures").exists()


def test_only_keeps_the_failures_of_its_rules():
    result = checked(engine(TIE_FAULT, ANTE_FAULT), only=("ranking",))
    assert [failure.rule for failure in result.failures] == ["4.6"]
    assert result.rules["5.1"].status == "not-applicable"


class NeverDeals(Engine):
    def deal(self, request):
        raise NotImplementedError


@pytest.mark.parametrize(
    ("connect", "selection"),
    [
        (lambda: LocalLink(NeverDeals(MODERN)), {"skip": ("9",)}),
        (lambda: LocalLink(NeverDeals(MODERN)), {"only": ("4",)}),
        (engine(players=(9,)), {"only": ("9",)}),
        (engine(), {"only": ("6.13",)}),
    ],
)
def test_a_selection_never_excuses_a_run_that_judged_nothing(connect, selection):
    assert checked(connect, requests=400, **selection).verdict == "error"


def test_require_reached_fails_for_selected_rules_alone():
    result = checked(engine(**BARE), require_reached=True, requests=400)
    assert (result.verdict, result.failures) == ("fail", ())
    assert "`rank`" in result.objections["9.9"]
    assert checked(engine(**BARE), require_reached=True, requests=400, only=("8.1",)).passed


def test_a_folder_for_failures_that_cannot_be_written_is_refused_before_the_run():
    Path("file").touch()
    with pytest.raises(InputError, match="is not a folder"):
        checked(pytest.fail, failures="file/games")


def test_a_default_folder_that_cannot_be_written_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    Path("poch-failures").touch()
    result = checked(engine(TIE_FAULT))
    game = Path(result.failures[0].transcript)
    assert game.is_file()
    assert str(game.parent) in result.notes[0]


def test_ctrl_c_while_faults_are_blamed_keeps_them(monkeypatch):
    blame = inquiry.blame

    def interrupted(*_):
        monkeypatch.setattr(inquiry, "blame", blame)
        raise KeyboardInterrupt

    monkeypatch.setattr(inquiry, "blame", interrupted)
    try:
        result = checked(engine(TIE_FAULT))
    except KeyboardInterrupt:
        pytest.fail("the findings were lost")
    assert (result.partial, [each.rule for each in result.failures]) == ("interrupted", ["4.6"])


def test_ctrl_c_while_the_adapter_exits_keeps_the_result(monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(LocalLink, "close", interrupted)
    try:
        assert checked(engine(), requests=200).passed
    except KeyboardInterrupt:
        pytest.fail("the result was lost")


def test_a_folder_fails_if_any_game_fails_and_passes_only_if_all_were_played():
    checked(engine(TIE_FAULT, ANTE_FAULT), failures="games/deep")
    games = saved_games(["games"])
    assert len(games) == 2
    assert replay_all(engine(), games).exit_status == 0
    half = replay_all(engine(TIE_FAULT), games)
    assert [note.rpartition(": ")[2] for note in half.notes] == ["passes", "fails 4.6"]
    assert half.exit_status == 1
    lost = replay_all(engine(**BARE), games)
    assert (lost.exit_status, lost.notes[1]) == (2, f"{games[1]}: not reproduced")
    Path("games/1-bad.jsonl").write_text("nonsense\n")
    assert replay_all(engine(), saved_games(["games"])).exit_status == 2
    assert replay_all(engine(TIE_FAULT), saved_games(["games"])).exit_status == 1


@pytest.mark.parametrize(("path", "message"), [(".", "no saved game"), ("gone", "no such file")])
def test_nothing_to_replay_is_an_error(path, message):
    with pytest.raises(InputError, match=message):
        saved_games([path])
