"""An explanation is given as a fact only if it is proved."""

import json
from pathlib import Path

import attrs
import pytest

from poch_conformance import audit, check
from poch_conformance.misreadings.misreading import Misreading, known_misreadings
from poch_conformance.misreadings.played_rules import with_house_rules
from poch_conformance.report.json_report import to_json
from poch_conformance.report.terminal import failure_text
from poch_ref import betting
from poch_ref.options import BASES
from support.computer_players import app_log, write_records
from support.engines import Engine
from support.faults import Faulty

TRANSCRIPTS = Path(__file__).parents[2] / "conformance/examples/transcripts"
BOXED = BASES["boxed"]


def misreadings(*names):
    return [known_misreadings()[name] for name in names]


def faults(result):
    return [fault for failure in result.failures for fault in failure.faults]


def test_two_replies_prove_nothing_but_twenty_do():
    result = audit(TRANSCRIPTS / "trumpcards.jsonl")
    deal, tie = json.loads(to_json(result))["failures"]
    assert (deal["house_rule"], deal["fits"]) == ("deal-starts-at-seat-0", [])
    assert tie["rule"] == "4.6" and not {"explanation", "option", "house_rule"} & tie.keys()
    assert "2 of the 2 wrong replies" in tie["fits"][0]
    assert tie["candidates"] and all(result.rules[e].status != "pass" for e in tie["candidates"])
    text = " ".join(failure_text(result.failures[1]).split())
    assert "not proved" in text and "do not single out this rule" in text


def test_one_mistyped_card_gets_no_house_rule(tmp_path):
    hands = ["7c 8c 9c 10c Jc Qc Kc Ac", "7d 8d 9d 10d Jd Qd Kd Ah"]
    steps = [{"hands": hands, "turned": "Ah"}, "0: bet 2", "1: pass", "0: play 9c"]
    steps += [{"expect": {"stacks": [53, 35]}}]
    record = {"base": "boxed", "players": 2, "dealer": 1, "steps": steps}
    (fault,) = faults(audit(write_records(tmp_path / "game.jsonl", [record])))
    assert (fault.explanation, fault.option, fault.house_rule) == (None, None, None)


def test_many_rounds_of_a_record_prove_a_house_rule(tmp_path):
    games = app_log(BOXED, misreadings("one-chip-from-each-seat"))
    (fault,) = faults(audit(write_records(tmp_path / "games.jsonl", games)))
    assert (fault.house_rule, fault.fits, fault.candidates) == ("one-chip-from-each-seat", (), ())


def test_one_chip_too_many_is_one_fault_and_its_closest_rule_set_passes():
    plays = attrs.evolve(BOXED, card_payment=2)
    engine = Faulty(BOXED, misreadings("further-cards-cost-one-chip"), plays=plays)
    result = check(engine, seed=2, requests=3000)
    assert [(each.rule, each.option) for each in faults(result)] == [("6.26", None)]
    assert result.closest[0].unexplained == ()
    assert check(engine, result.closest[0].rules, seed=3, requests=1500).passed


@pytest.mark.parametrize("seed", [1, 2])
def test_a_difference_that_a_later_reply_contradicts_is_withdrawn(seed):
    def at_three_seats(ref, game):
        wrong = known_misreadings()["dealer-speaks-first"].replacement
        return wrong(ref, game) if game.table.players == 3 else ref(game)

    fault = Misreading("new", "", "", BOXED, betting.start_betting, at_three_seats)
    result = check(Faulty(BOXED, [fault]), seed=seed, requests=3000)
    assert [(each.rule, each.explanation) for each in faults(result)] == [("5.1", None)]
    assert (result.closest[0].rules, result.closest[0].unexplained) == (BOXED, ("5.1",))


def test_the_closest_rule_set_drops_a_house_rule_that_is_not_played():
    declared = with_house_rules(BOXED, ["marriage-in-any-suit"])
    (closest,) = check(Faulty(BOXED, plays=BOXED), declared, seed=1, requests=2500).closest
    assert (closest.rules, closest.unexplained) == (BOXED, ())


def test_the_closest_rule_set_owns_up_to_a_misreading_that_cannot_be_declared():
    result = check(Engine(BOXED, misreadings("any-seat-may-bet")), seed=1, requests=2000)
    assert result.closest[0].unexplained == tuple(each.rule for each in result.failures) != ()
