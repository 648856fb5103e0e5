"""Each law, on the smallest step that keeps it and the smallest that breaks it."""

import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

import pytest
from msgspec.structs import replace

from poch_conformance import (
    DealRequest,
    Dealt,
    MoveRequest,
    NewRequest,
    Refused,
    State,
    audit,
    check,
)
from poch_conformance.auditing import audit_exchanges
from poch_conformance.properties import moves, ranking
from poch_conformance.properties.built_in import LAWS
from poch_conformance.properties.laws import Violation, apply_laws
from poch_conformance.protocol.messages import Exchange
from poch_conformance.referee.result import GIVEN, MACHINE
from poch_conformance.report.summary import law_lines
from poch_ref import RuleSet
from support.engines import Engine

HANDS = (("7c", "8c"), ("7d", "8d"))
BETTING = State("bet", (10, 10), {"poch": 2}, 0, HANDS, ("pass", "bet 1..10"))
AFTER_BET = State("bet", (9, 10), {"poch": 3}, 1, HANDS, ("pass", "call"))
PLAYING = State("play", (10, 10), {}, 0, HANDS, ("play 7c",))
AFTER_PLAY = State("play", (10, 10), {}, 1, (("8c",), HANDS[1]), ("play 8d",))
BET, PLAY, WAITING = MoveRequest(0, "bet 1"), MoveRequest(0, "play 7c"), State("deal", (11, 11), {})
TWICE = (("7c", "8c"), ("7c", "8d"))


@pytest.mark.parametrize(
    ("before", "asked", "reply", "broken"),
    [
        (BETTING, BET, AFTER_BET, []),
        (BETTING, BET, replace(AFTER_BET, stacks=(8, 10)), ["8.1"]),
        (BETTING, BET, replace(AFTER_BET, stacks=(-1, 20)), []),  # a debt
        (BETTING, BET, replace(AFTER_BET, pools={"poch": 8, "king": -5}), ["8.1"]),
        (BETTING, BET, replace(AFTER_BET, hands=(("8c", "7c"), HANDS[1])), []),
        (BETTING, BET, replace(AFTER_BET, hands=(("7c",), HANDS[1])), ["8.2"]),
        (BETTING, BET, replace(AFTER_BET, hands=(("7c", "7c"), HANDS[1])), ["8.2"]),
        (BETTING, BET, replace(AFTER_BET, hands=HANDS[::-1]), ["8.2"]),
        (PLAYING, PLAY, AFTER_PLAY, []),
        (PLAYING, PLAY, replace(AFTER_PLAY, hands=HANDS), ["8.2"]),
        (WAITING, DealRequest(), Dealt(1, HANDS, "9c", BETTING), []),
        (WAITING, DealRequest(), Dealt(1, TWICE, "9c", replace(BETTING, hands=TWICE)), ["8.2"]),
        (WAITING, DealRequest(), Dealt(1, HANDS[::-1], "9c", BETTING), ["8.2"]),
        (BETTING, MoveRequest(0, "call"), Refused("", BETTING), []),
        (BETTING, MoveRequest(1, "bet 1"), Refused("", BETTING), []),
        (BETTING, MoveRequest(0, "call"), Refused("", replace(BETTING, turn=1)), ["8.3"]),
        (BETTING, BET, Refused("", BETTING), ["8.4"]),
        (BETTING, MoveRequest(0, "bet 11"), AFTER_BET, ["8.5"]),
        (replace(BETTING, legal=None), MoveRequest(0, "bet 11"), AFTER_BET, []),
        (BETTING, BET, replace(AFTER_BET, legal=()), ["8.6"]),
    ],
)
def test_a_step_breaks_just_these_laws(before, asked, reply, broken):
    assert [law.name for law, _ in apply_laws(LAWS, before, asked, reply)[1]] == broken


def test_a_round_ends():
    moves.a_round_ends(moves.LONGEST_ROUND - 1)
    with pytest.raises(Violation, match="still goes on"):
        moves.a_round_ends(moves.LONGEST_ROUND)


def test_three_answers_are_transitive_just_if_three_numbers_could_give_them():
    def order(a, b):
        return (a > b) - (a < b)

    real = {(order(a, b), order(b, c), order(a, c)) for a, b, c in product(range(3), repeat=3)}
    answers = product((-1, 0, 1), repeat=3)
    assert {each for each in answers if ranking.the_order_is_transitive(*each)} == real


def test_a_negative_pool_is_blamed_on_the_law():
    engine = Engine(RuleSet.of("modern"))
    new = NewRequest(3, {"base": "modern"}, seed=1, dealer=0)
    start, dealt = engine.new(new), engine.deal(DealRequest())
    pools = dealt.state.pools
    dealt.state.pools = {**pools, "king": -5, "centre": pools["centre"] + pools.get("king", 0) + 5}
    result = audit_exchanges([Exchange(new, start), Exchange(DealRequest(), dealt)])
    assert [(each.rule, each.got) for each in result.failures] == [("8.1", "king holds -5")]


def test_the_laws_hold_their_ground_when_python_drops_assertions():
    code = (
        "from poch_conformance.cli.main import main; import sys\n"
        "serve = [sys.executable, '-m', 'poch_conformance', 'serve', '--misread', sys.argv[1]]\n"
        "main(['check', '--seed=1', '--requests=500', '--failures', sys.argv[2], '--', *serve])"
    )
    with tempfile.TemporaryDirectory() as folder:
        words = [sys.executable, "-O", "-c", code, "pools-vanish-between-rounds", folder]
        assert subprocess.check_output(words, text=True).startswith("FAIL 8.1 ")


def test_a_result_counts_the_replies_that_each_property_judged():
    class Counting(Engine):
        accepted = refused = ranked = 0

        def count(self, reply):
            self.accepted += not isinstance(reply, Refused)
            self.refused += isinstance(reply, Refused)
            return reply

        def deal(self, request):
            return self.count(super().deal(request))

        def move(self, request):
            return self.count(super().move(request))

        def rank(self, request):
            self.ranked += len(request.pairs) > 1
            return super().rank(request)

    engine = Counting(RuleSet.of("historic"))
    result = check(engine, seed=1, requests=2000)
    assert result.laws == {
        "chip conservation": engine.accepted,
        "card conservation": engine.accepted,
        "legal moves": engine.accepted + engine.refused,
        "hand-ranking order": engine.ranked,
    }
    assert min(engine.refused, engine.ranked) > 0
    assert min(*result.laws.values(), result.cases[MACHINE], result.cases[GIVEN]) > 0


def test_a_property_that_game_records_bear_out_is_not_said_to_have_judged_nothing():
    result = audit(Path(__file__).parents[2] / "conformance/examples/javascript/games.jsonl")
    assert [result.rules[each].status for each in ("8.1", "8.2")] == ["not-reached", "pass"]
    lines = law_lines(result)
    assert lines["chip conservation (8.1)"] == "0 replies judged"
    assert "card conservation (8.2)" not in lines
