"""Each public decision can be replaced, and a mistake in a reading is the user's."""

import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
import write_decisions_page

from poch_conformance import InputError, check
from poch_conformance.cli.main import main
from poch_conformance.diagnosis.splitting import splitting_games
from poch_conformance.diagnosis.watcher import misreadings_of
from poch_conformance.misreadings.engine import ReferenceAdapter
from poch_conformance.misreadings.misreading import OWN_READINGS, logic_with
from poch_conformance.misreadings.played_rules import logic_of, with_house_rules, with_misreadings
from poch_conformance.readings.loading import readings_in_use
from poch_conformance.readings.public_decisions import PUBLIC_DECISIONS
from poch_conformance.report.terminal import failure_text
from poch_conformance.spec.rules import applicable
from poch_conformance.starter.reading import start_of_readings
from poch_ref import Bet, Call, NameSuit, Pass, Play, RuleSet
from support.runs import EXAMPLES

BOXED, HISTORIC, MODERN = map(RuleSet.of, ("boxed", "historic", "modern"))
IN_TURN = RuleSet.of("modern", play_out="stops-in-turn")
TAX = 'within_means(game, [*usual, pay(game.round.dealer, "ace", 2), pay("king", 0, 1)])'
COVERED = "max(betting.stakes) < game.stacks[betting.turn]"
OTHERWISE = {  # a rule set in which the decision is asked, and another answer to it
    "dealing.antes": (MODERN, 'within_means(game, [*usual, pay(game.round.dealer, "poch", 2)])'),
    "dealing.cards_dealt": (HISTORIC, "len(game.round.seats) * (3 + game.round.number % 2)"),
    "dealing.trump_suit": (MODERN, '"cdhs"[game.round.dealer % 4]'),
    "sweepstake.claims": (BOXED, '[("marriage", "KJ"), *usual]'),
    "sweepstake.prizes": (HISTORIC, TAX),
    "ranking.strength": (MODERN, "(usual[0], -usual[1], usual[2])"),
    "ranking.best_seats": (MODERN, "(*usual, *({game.round.dealer} - {*usual}))"),
    "betting.speaking_order": (MODERN, "usual[::-1]"),
    "betting.due_after_bet": (MODERN, "usual[:1]"),
    "limits.lacks_set": (BOXED, 'all(card[0] != "K" for card in game.hands[seat])'),
    "limits.pass_veto": (MODERN, f"usual or betting.stakes[betting.turn] > 0 and {COVERED}"),
    "limits.call_veto": (MODERN, "usual or betting.turn == 0 and not betting.last_word"),
    "limits.least_bet": (MODERN, "max(usual, 2 * max(betting.stakes))"),
    "limits.highest_bet": (MODERN, 'min(usual, game.pools.get("poch", 0))'),
    "betting.move_payments": (MODERN, TAX),
    "pots.winnings": (BOXED, TAX),
    "pots.no_bet_payments": (MODERN, TAX),
    "play_out.leader": (HISTORIC, "game.round.dealer"),
    "suits.opening_cards": (BOXED, '[card for card in game.hands[seat] if card[0] in "7K"]'),
    "suits.next_in_suit": (BOXED, "usual if isinstance(usual, str) else game.round.dealer"),
    "suits.open_suits": (BOXED, "usual[:2]"),
    "thirty_one.points": (HISTORIC, "usual * (1 + (card[1] == game.round.trump))"),
    "thirty_one.fitting_cards": (HISTORIC, "ref(game, seat, total + 10)"),
    "stops.due_cards": (MODERN, "sorted(usual)[:2]"),
    "stops.next_in_run": (MODERN, 'None if card[0] == "T" else usual'),
    "stops.next_in_turn": (IN_TURN, '(seat, "K") if "K" in str(game.hands[seat]) else usual'),
    "runs.next_leader": (MODERN, "game.round.left_of(seat)"),
    "runs.card_payments": (BOXED, f'{TAX} if card[0] == "9" else []'),
    "runs.stop_payments": (HISTORIC, TAX),
    "runs.going_out_payments": (MODERN, TAX),
    "ending.round_payments": (BOXED, TAX),
    "ending.is_broke": (MODERN, "usual or game.stacks[seat] < 20"),
    "ending.reason_to_end": (MODERN, "usual or max(game.stacks) > 2 * min(game.stacks)"),
    "ending.next_dealer": (MODERN, "max(solvent, key=game.stacks.__getitem__)"),
    "ending.richest_seats": (MODERN, "[game.stacks.index(min(game.stacks))]"),
}  # fmt: skip


def write(name, answer):
    """The start that `poch init` writes, with another answer. Gives its line."""
    rules, text = OTHERWISE[name][0], start_of_readings(name)
    rule = next(each for each in PUBLIC_DECISIONS[name].rules if each in applicable(rules))
    text = text.replace(f'@reading("{PUBLIC_DECISIONS[name].rules[0]}"', f'@reading("{rule}"')
    Path("house.py").write_text(text.replace("    return usual", f"    return {answer}"))
    return len(text.splitlines())


def declaring(rules):
    return with_house_rules(rules, OWN_READINGS)


def checked(name, engine=None, requests=800):
    with readings_in_use("house.py"):
        rules = declaring(OTHERWISE[name][0])
        return check(engine or ReferenceAdapter(), rules, seed=1, requests=requests)


def test_each_decision_has_a_case_here():
    assert OTHERWISE.keys() == PUBLIC_DECISIONS.keys()


@pytest.mark.parametrize("name", OTHERWISE)
def test_another_answer_makes_another_game_which_is_checked(name):
    write(name, OTHERWISE[name][1])
    assert checked(name).passed
    with readings_in_use("house.py"):
        plain = OTHERWISE[name][0]
        assert any(splitting_games(plain, [declaring(plain)], [3, 4]))


@pytest.mark.search
@pytest.mark.parametrize("name", OTHERWISE)
def test_a_fault_in_the_same_chapter_is_found_and_told(name):
    write(name, OTHERWISE[name][1])
    with readings_in_use("house.py"):
        rules = declaring(OTHERWISE[name][0])
        (own,) = OWN_READINGS.values()
        near = [e for e in misreadings_of(rules) if e.rule[0] == own.rule[0] and not e.file]
        Random(name).shuffle(near)
        fault = next(e for e in near if any(splitting_games(rules, [with_misreadings(rules, [e])])))
        engine = ReferenceAdapter([rules], logic_with([fault]))
        result = checked(name, engine, requests=5000)
        assert result.verdict == "fail" and all(map(failure_text, result.failures))


def test_the_starts_are_typed_and_play_as_the_rules_do(capsys):
    for name in OTHERWISE:
        assert main(["init", "reading", name, "--out", name.replace(".", "_")]) == 0
    starts = list(Path().glob("*/house.py"))
    for each in starts:
        each.rename(f"{each.parent}.py")
    files = [f"{each.parent}.py" for each in starts]
    typed = subprocess.run([sys.executable, "-m", "mypy", "--strict", *files], capture_output=True)
    assert typed.returncode == 0, typed.stdout
    with readings_in_use(files):
        for rules in (BOXED, HISTORIC, MODERN):
            assert not any(splitting_games(rules, [declaring(rules)], [3]))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["reading"], "Name the rule"),
        (["reading", "8.1"], "no decision"),
        (["reading", "x"], "no rule"),
    ],
)
def test_init_says_what_it_cannot_start(words, message, capsys):
    assert main(["init", *words]) == 2 and message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("ranking.best_seats", "seats[99]", "raised IndexError"),
        ("ranking.best_seats", "exit()", "raised SystemExit"),
        ("ranking.best_seats", "seats[0]", "must give a list or tuple of seats"),
        ("ranking.best_seats", "()", "at least one seat"),
        ("ranking.best_seats", "(11,)", "must choose among the seats"),
        ("ranking.best_seats", "None", "answered None"),
        ("runs.going_out_payments", '[pay(seat, "floor", 1)]', "the chips are lost (8.1)"),
        ("runs.going_out_payments", '[pay("centre", seat, 999)]', "against the law 8.1"),
        ("runs.going_out_payments", '[pay(seat, "poch", 0.5)]', "whole numbers"),
        ("runs.going_out_payments", '[pay(seat, "poch", 10**12)]', "only rule 7.1 allows a debt"),
        ("limits.highest_bet", "10**12", "can stake only"),
        ("limits.pass_veto", "True", "against the law 8.6"),
        ("betting.due_after_bet", "(betting.turn,) * 2", "none twice"),
        ("stops.due_cards", "[]", "against the law 8.6"),
        ("stops.next_in_run", "card", "no hand holds"),
        ("thirty_one.fitting_cards", "[]", "against the law 8.7"),
        ("dealing.cards_dealt", "99", "cards can be dealt"),
    ],
)
def test_a_mistake_is_the_users_error_with_its_file_and_line(name, answer, message):
    last = write(name, answer)
    with pytest.raises(InputError) as error:
        checked(name, requests=3000)
    assert message in str(error.value)
    assert f"house.py:{last if 'raised' in message else ''}" in str(error.value)


def test_a_reading_for_another_board_is_an_error_only_where_it_is_declared():
    write("runs.going_out_payments", '[*usual, pay(seat, "centre", 0)]')
    assert check(ReferenceAdapter(), HISTORIC, readings="house.py", seed=1, requests=800).passed
    with readings_in_use("house.py"), pytest.raises(InputError, match="no seat or pool 'centre'"):
        check(ReferenceAdapter(), declaring(HISTORIC), seed=1, requests=800)


HEAD = "from poch_conformance.readings import reading\n"
GOOD = '@reading("6.2", replaces="play_out.leader")\ndef ours(ref, game, winner):\n    "Ours."\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no reading"),
        (HEAD + "def f(:", "house.py:2: SyntaxError"),
        (HEAD + GOOD.replace('"6.2"', "6.2"), "house.py:2: ValueError: a reading needs a rule's"),
        (HEAD + GOOD.replace("6.2", "8.1"), "holds under every rule set"),
        (HEAD + GOOD.replace("leader", "leeder"), 'Did you mean "play_out.leader"?'),
        (HEAD + GOOD.replace("play_out.leader", "state.record"), "no decision is called"),
        (HEAD + GOOD.replace(", winner", ""), "has the parameters (ref, game, winner)"),
        (HEAD + GOOD.replace('"Ours."', "pass"), "needs a docstring"),
        (HEAD + GOOD * 2, "house.py:5: the name ours is taken."),
        (HEAD + GOOD.replace("ours", "pot_limit"), "the name pot-limit is taken"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(text, message, capsys):
    Path("house.py").write_text(text)
    assert main(["spec", "--readings", "house.py"]) == 2
    assert message in capsys.readouterr().err


def test_the_manuals_page_is_that_of_the_code():
    assert write_decisions_page.PAGE.read_text() == write_decisions_page.page()


def played(example, *moves):
    """Boxed Poch for two with 50 chips each. Seat 0 takes no pool; seat 1 takes the ace's."""
    hands = tuple(tuple(e.split()) for e in ("7c 8c 9c Tc Jc Qc Kc 9d", "7d 8d Td Jd Qd Kd Ac Ah"))
    with readings_in_use(EXAMPLES / "readings" / f"{example}.py"):
        logic = logic_of(rules := declaring(BOXED))
        assert check(ReferenceAdapter(), rules, seed=1, requests=800).passed
    game = logic.start_round(logic.new_game(rules, 2, dealer=1), hands, "Ah")
    for move in moves:
        game = logic.make_move(game, game.turn, move)
    return game, logic


def test_the_example_of_an_entry():
    game, _ = played("entry_to_the_poch", Bet(3))
    assert (game.stacks, game.pools["poch"], game.pools["centre"]) == ((37, 43), 3, 5)
    game, _ = played("entry_to_the_poch", Bet(3), Call())
    assert game.stacks == (37, 39 + 4 + 8)  # the aces win the poch pool and the centre


def test_the_example_of_a_play_out_for_the_board():
    clubs, diamonds = ([Play(rank + s) for rank in r] for s, r in (("c", "789TJQKA"), ("d", "789")))
    game, _ = played("going_out_takes_the_board", Bet(1), Pass(), *clubs, NameSuit("d"), *diamonds)
    # Seat 0 has won the poch pool and the centre. It gets five cards' worth, and six more pools.
    assert (game.stacks, game.pools) == ((41 + 4 + 5 + 12, 43 - 5), {})


def test_the_example_of_a_suit_from_ones_own_hand():
    diamonds = [Play(f"{rank}d") for rank in "789TJQK"]
    game, logic = played("next_suit_from_own_hand", Bet(1), Call(), *diamonds, NameSuit("c"))
    assert (game.turn, logic.legal_moves(game)) == (1, [Play("Ac")])
