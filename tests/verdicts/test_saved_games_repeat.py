"""A saved game holds the earlier games that its fault needs, and says truly whether it repeats."""

import sys
from pathlib import Path

import pytest

from poch_conformance import check
from poch_conformance.cli.main import main
from support.far_faults import FAR_FAULTS
from support.runs import poch
from support.trials import try_fault

TESTS = str(Path(__file__).parents[1])
pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def program(text):
    Path("engine.py").write_text(
        f"import sys; sys.path.insert(0, {TESTS!r})\n"
        "from poch_conformance import serve\nfrom support.far_faults import *\n" + text
    )
    return [sys.executable, "engine.py"]


def run(command, requests, *flags):
    flags = ("--seed", 1, "--requests", requests, "--search", "directed", *flags)
    return poch("check", "--rules", "modern", *flags, command=command)[1]


@pytest.mark.parametrize(
    ("name", "requests"), [("SuppliedPoolsBecomeTheDefault", 400), ("AnteOfTheRuleSetBefore", 2500)]
)
def test_a_leak_is_saved_with_the_game_before_and_replays(name, requests):
    command = program(f"serve(FAR_FAULTS[{name!r}]())")
    (failure,) = run(command, requests, "--html", "report.html")["failures"]
    assert "only after an earlier game" in failure["message"] and "repeatable" not in failure
    assert Path(failure["transcript"]).read_text().count('"op":"new"') == 2
    assert main(["replay", failure["transcript"], "--", *command]) == 1


@pytest.mark.parametrize(
    "name",
    [
        "SuppliedPoolsBecomeTheDefault",
        "FirstSuppliedStacksStayWithTheTable",
        "StakesOfABrokenOffBettingStay",
    ],
)
def test_in_the_suites_process_a_leak_is_saved_with_the_games_before(name):
    (failure,) = check(FAR_FAULTS[name](), seed=1, requests=1200, search="directed").failures
    assert "only after an earlier game" in failure.message and failure.repeatable
    fresh = FAR_FAULTS[name]()
    replies = [
        getattr(fresh, request.__struct_config__.tag)(request) for request, *_ in failure.game
    ]
    shown = failure.game[-1].reply
    assert (replies[-1].stacks, replies[-1].pools) == (shown.stacks, shown.pools)


FAILS_ONCE = """
from pathlib import Path
class Once(Faulty):
    def move(self, request):
        if not Path("failed").exists():
            Path("failed").touch()
            raise RuntimeError("once")
        return super().move(request)
serve(Once(BASES["modern"]))
"""


def test_a_game_that_does_not_fail_again_gets_no_replay_command(capsys):
    (failure,) = run(program(FAILS_ONCE), 150)["failures"]
    said = capsys.readouterr().out
    assert failure["repeatable"] is False and "poch replay" not in said
    assert "  not repeatable\n" in said and Path(failure["transcript"]).name in said


FAILS_LATE = """
class Late(Faulty):
    def deal(self, request):
        assert self.game.round.number < 2
        return super().deal(request)
serve(Late(BASES["modern"], seeded=False))
"""


def test_a_game_longer_than_the_requests_kept_for_shrinking_is_still_played_again():
    command = program(FAILS_LATE)
    report = run(command, 250)
    (failure,) = report["failures"]
    assert "repeatable" not in failure and report["requests"] <= 250
    assert "repeatable" not in Path(failure["transcript"]).read_text()
    assert main(["replay", failure["transcript"], "--", *command]) == 1


@pytest.mark.search
def test_the_replay_of_a_round_that_never_ends_comes_to_an_end():
    trial = try_fault("count-stops-only-at-31", 1, None, cut=1200)
    assert "6.16" in trial.blamed and trial.replayed == trial.blamed
