"""An explanation is given as a fact only if it is proved."""

import json
from pathlib import Path

import attrs
import pytest

from poch_conformance import audit, check
from poch_conformance.misreadings.misreading import Misreading, known_misreadings
from poch_conformance.misreadings.played_rules import with_house_rules
from poch_conformance.report.case import Case
from poch_conformance.report.frames import blamed_frame, frames_of
from poch_conformance.report.json_report import to_json
from poch_conformance.report.terminal import failure_text
from poch_ref import RuleSet, betting, dealing, runs, setup, suits, sweepstake
from poch_ref.events import Paid
from poch_ref.options import BASES
from poch_ref.state import take_pool
from support.computer_players import app_log, write_records
from support.engines import Engine
from support.faults import Faulty

TRANSCRIPTS = Path(__file__).parents[2] / "conformance/examples/transcripts"
BOXED, HISTORIC, MODERN = (BASES[name] for name in ("boxed", "historic", "modern"))
ON_CREDIT = RuleSet.of("historic", debt=True)
PAPERGAMES = {
    "opening": "pass-checks",
    "walkover": True,
    "raise_step": "one",
    "max_stake": 4,
    "short_stack": "must-pass",
}


def misreadings(*names):
    return [known_misreadings()[name] for name in names]


def uncatalogued(function, replacement):
    return [Misreading("new", "", "", BOXED, function, replacement)]


def faults(result):
    return [fault for failure in result.failures for fault in failure.faults]


def test_two_replies_prove_nothing_but_twenty_do():
    result = audit(TRANSCRIPTS / "trumpcards.jsonl")
    deal, tie = json.loads(to_json(result))["failures"]
    assert (deal["house_rule"], deal["fits"]) == ("deal-starts-at-seat-0", [])
    assert tie["rule"] == "4.6" and not {"explanation", "option", "house_rule"} & tie.keys()
    assert "all 2 wrong replies" in tie["fits"][0]
    assert tie["does"]["question"] == "whose hand wins the showdown"
    assert [(e["rule"], e["engine"]) for e in tie["does"]["rows"]] == [
        ("seat 3", "seat 1"),
        ("seat 3", "seat 0"),
    ]
    text = " ".join(failure_text(result.failures[1]).split())
    assert "not proved" in text and "plays as if" not in text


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

    engine = Faulty(BOXED, uncatalogued(betting.start_betting, at_three_seats))
    result = check(engine, seed=seed, requests=3000)
    assert [(each.rule, each.explanation) for each in faults(result)] == [("5.1", None)]
    assert result.closest[0].rules == BOXED
    assert {*result.closest[0].unexplained} == {"5.1", *result.failures[0].candidates}


def test_the_closest_rule_set_drops_a_house_rule_that_is_not_played():
    declared = with_house_rules(BOXED, ["marriage-in-any-suit"])
    (closest,) = check(Faulty(BOXED, plays=BOXED), declared, seed=1, requests=2500).closest
    assert (closest.rules, closest.unexplained) == (BOXED, ())


def test_the_closest_rule_set_owns_up_to_a_misreading_that_cannot_be_declared():
    result = check(Engine(BOXED, misreadings("any-seat-may-bet")), seed=1, requests=2000)
    assert result.closest[0].unexplained == tuple(each.rule for each in result.failures) != ()


def test_raises_of_one_chip_are_not_taken_for_a_limit_of_one_chip():
    plays = RuleSet.of("modern", **PAPERGAMES)
    result = check(Faulty(MODERN, plays=plays), seed=1, requests=6000)
    assert result.closest[0].rules == plays
    (walkover,) = (each for each in faults(result) if each.option == "walkover = true")
    assert "ante" not in walkover.message


def test_taking_all_the_pools_is_one_fault_and_is_told_pool_by_pool():
    def takes_all_pools(ref, game, seat):
        return [*ref(game, seat), *(take_pool(game, "", pool, seat) for pool in game.pools)]

    engine = Faulty(BOXED, uncatalogued(runs.going_out_payments, takes_all_pools))
    (fault,) = faults(check(engine, seed=1, requests=3000))
    assert (fault.rule, fault.house_rule, fault.judged_by) == ("6.26", None, None)
    assert fault.does.question == "what is given to the seat that goes out"
    assert all("pool holds" in row.when and row.rule == "gives 0" for row in fault.does.rows)


def test_a_payment_that_no_reading_gives_is_shown_in_rows():
    def squared(ref, game, seat):
        others = game.round.clockwise_from(seat)[1:]
        return [Paid("6.26", s, seat, len(game.hands[s]) ** 2) for s in others]

    engine = Faulty(ON_CREDIT, uncatalogued(runs.going_out_payments, squared))
    (fault,) = faults(check(engine, seed=1, requests=2000))
    assert fault.rule == "6.26" and len(fault.does.rows) > 2
    for row in fault.does.rows:
        cards = int(row.when.split()[3])  # "seat 1 has 3 cards"
        assert (row.rule, row.engine) == (f"gives {cards}", f"gives {cards**2}")


def test_a_wrong_pack_at_one_table_is_not_taken_for_an_option():
    def too_large_at_seven(ref, rules, players):
        return "french-52" if players == 7 else ref(rules, players)

    rules = RuleSet.of("historic", pack="smallest-french")
    engine = Faulty(rules, uncatalogued(setup.pack_name, too_large_at_seven), players=(4, 7))
    result = check(engine, seed=1, requests=4000)
    assert [(each.rule, each.option) for each in faults(result)] == [("1.4", None)]
    assert (result.closest[0].rules.pack, result.closest[0].unexplained) == (rules.pack, ())


def test_an_option_that_fits_only_with_house_rules_is_proposed_with_them():
    plays = with_house_rules(ON_CREDIT, ["no-bet-on-credit", "no-call-on-credit"])
    engine = Faulty(HISTORIC, plays=plays)
    (closest,) = check(engine, seed=1, requests=8000).closest
    assert closest.unexplained == ()
    assert check(engine, closest.rules, seed=2, requests=2000).passed


def test_a_declared_house_rule_is_not_blamed_for_another_fault():
    def the_dealer_names(ref, game, seat, order, suit):
        due = ref(game, seat, order, suit)
        return due if due.due else attrs.evolve(due, turn=game.round.dealer)

    declared = with_house_rules(BOXED, ["deal-never-passes"])
    engine = Faulty(declared, uncatalogued(suits.next_in_suit, the_dealer_names))
    assert [each.rule for each in faults(check(engine, seed=1, requests=3000))] == ["6.10"]


def test_swapped_pools_are_blamed_on_the_rule_that_gives_them():
    def swapped(ref, pack):
        swap = {"jack": "ten", "ten": "jack"}
        return [(rule, swap.get(pool, pool), rank) for rule, pool, rank in ref(pack)]

    engine = Faulty(MODERN, uncatalogued(sweepstake.honours, swapped))
    assert [each.rule for each in faults(check(engine, seed=1, requests=3000))] == ["3.1"]


def test_a_wrong_prize_for_the_turned_card_is_blamed_on_the_rule_of_that_prize():
    def not_at_four(ref, game):
        return None if game.table.players == 4 else ref(game)

    rules = RuleSet.of("modern", turned_card="next")
    engine = Faulty(rules, uncatalogued(sweepstake.turned_card_owner, not_at_four))
    (fault,) = faults(check(engine, seed=1, requests=3000))
    assert fault.rule == "3.11" and "2.10" not in fault.candidates


def test_a_wrong_trump_is_one_fault_although_it_shows_in_two_parts_of_the_round():
    def of_the_dealers_first_card(ref, game, hands, turned):
        return ref(game, hands, turned[0] + hands[game.round.dealer][0][1])

    engine = Faulty(MODERN, uncatalogued(dealing.start_round, of_the_dealers_first_card))
    (fault,) = faults(check(engine, seed=1, requests=3000))
    assert (fault.rule, fault.does.question) == ("2.11", "which suit is trump")


def test_records_with_three_faults_blame_no_other_rule(tmp_path):
    broken = misreadings("marriage-in-any-suit", "outbid-seat-is-out", "one-chip-from-each-seat")
    games = app_log(BOXED, broken, games=16)
    result = audit(write_records(tmp_path / "games.jsonl", games))
    assert [each.rule for each in faults(result)] == ["3.3", "5.13", "6.26"]


def test_a_record_is_told_from_the_step_that_is_blamed(tmp_path):
    def no_ten(ref, pack):
        return ref(pack)[:-1]

    games = app_log(BOXED, uncatalogued(sweepstake.honours, no_ten))
    (fault,) = faults(audit(write_records(tmp_path / "games.jsonl", games)))
    assert (fault.rule, fault.message) == ("3.1", "chips go astray in the sweepstake")
    case = Case(fault)
    frames = frames_of(case)
    for lines in (case.due, frames[blamed_frame(case, frames)].lines):
        assert any(line.rule == "3.1" and "ten" in line.text for line in lines)


def test_a_boxed_game_is_not_told_with_a_rule_that_does_not_apply():
    result = check(Engine(BOXED, misreadings("one-chip-from-each-seat")), seed=1, requests=1000)
    assert result.rules["7.11"].status == "not-applicable"
    assert "7.11" not in failure_text(result.failures[0])
