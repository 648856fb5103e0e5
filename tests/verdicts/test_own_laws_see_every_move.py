"""A user's law is called for every move: in records, and for computer players."""

import json
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from poch_conformance import DealRequest, MoveRequest, Refused, audit, check
from poch_conformance.cli.main import main
from poch_conformance.properties import law
from poch_ref.options import BASES
from support.computer_players import App

SERVE = ["--", sys.executable, "-m", "poch_conformance", "serve"]
DEAL = {"hands": ["7c 8c 9c Tc Jc", "7d 8d 9d Td Jd"], "turned": "7h"}
STEPS = [DEAL, {"refused": "1: pass"}, "0: bet 1", "1: pass", "0: play 7c"]
RECORD = {"base": "boxed", "options": {"deal": "five"}, "players": 2, "steps": STEPS}
LAWS = """\
from poch_conformance.properties import law

@law("no-jack")
def no_jack(before, request, after):
    assert getattr(request, "move", "") != "play Jc"

@law("idle", when=lambda before, request: False)
def idle(before, request, after):
    assert False
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.jsonl").write_text(json.dumps(RECORD))
    Path("laws.py").write_text(LAWS)


def listening(calls):
    return law("listens")(lambda *step, reply: calls.append((*step, reply)))


def test_a_law_gets_each_state_that_a_record_implies():
    calls = []
    assert audit("game.jsonl", properties=listening(calls)).passed
    moves = [getattr(request, "move", "deal") for _, request, _, _ in calls]
    assert moves == ["deal", "pass", "bet 1", "pass", *(f"play {rank}c" for rank in "789TJ")]
    assert isinstance(calls[1][3], Refused) and calls[1][0] == calls[1][2]
    assert all(one[2] == other[0] for one, other in pairwise(calls))
    assert (calls[0][0].stacks, calls[-1][2].stacks) == ((50, 50), (50, 36))


def test_a_forced_move_of_a_record_breaks_a_law(capsys):
    words = ["--properties", "laws.py", "--html", "r.html", "--json", "r.json"]
    assert main(["audit", "game.jsonl", *words]) == 1
    told = json.loads(Path("r.json").read_text())
    (failure,) = told["failures"]
    assert (failure["rule"], failure["step"]) == ("no-jack", 5) and "play Jc" in failure["message"]
    assert [each["law"] for each in told["unjudged"]] == ["idle"]


@pytest.mark.parametrize("tells", ["all", "choices"])
def test_a_law_gets_each_move_of_a_computer_player(tells):
    calls, app = [], App(BASES["boxed"], tells=tells)
    assert not check(app, "boxed", seed=1, requests=300, properties=listening(calls)).failures
    theirs = set()
    for before, request, after, reply in calls:
        if isinstance(reply, Refused):
            assert after == before
        elif isinstance(request, DealRequest):
            assert reply.state.stacks == after.stacks
        elif request.seat:
            assert request.seat == before.turn
            verb, _, card = request.move.partition(" ")
            theirs.add(verb)
            if verb == "play" and after.hands:
                assert {*before.hands[request.seat]} - {*after.hands[request.seat]} == {card}
    assert theirs >= {"bet", "call", "pass", "play"}


def test_a_computer_player_breaks_a_law():
    @law("seat-1-never-bets")
    def never(before, request, after, reply):
        if isinstance(request, MoveRequest) and not isinstance(reply, Refused):
            assert request.seat != 1 or not request.move.startswith("bet")

    result = check(App(BASES["boxed"]), "boxed", seed=1, requests=400, properties=never)
    assert [each.rule for each in result.failures] == ["seat-1-never-bets"]


@pytest.mark.parametrize(
    ("flags", "status"),
    [("--skip no-jack", 2), ("--only 2,idle", 2), ("--skip no-jack,idle", 0), ("--only 2", 0)],
)
def test_a_law_that_judged_nothing_is_no_pass_unless_it_is_left_out(flags, status):
    words = "check --rules boxed --seed 1 --requests 400 --properties laws.py"
    assert main([*words.split(), *flags.split(), *SERVE]) == status


def test_in_pytest_such_a_law_fails_its_own_test(pytester):
    pytester.makepyfile(
        laws=LAWS.replace("play Jc", "").replace('"move", ""', '"move", "deal"'),
        test_it=f"""
        from poch_conformance.pytest_plugin import conformance_tests
        test = conformance_tests({SERVE[1:]}, rules="boxed", seed=1, requests=400,
                                 properties="laws.py")
        """,
    )
    run = pytester.runpytest()
    assert run.parseoutcomes()["failed"] == 1
    run.stdout.fnmatch_lines(["*the law idle judged no reply*"])
