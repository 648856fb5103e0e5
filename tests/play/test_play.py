"""Whole games through `poch play`."""

import io
import re
import signal
import subprocess
import sys

import attrs
import pytest

from poch_conformance.auditing import audit
from poch_conformance.cli import play
from poch_conformance.errors import InputError
from poch_conformance.play.computer import choose_move
from poch_conformance.play.view import view_of
from poch_conformance.protocol.account import Account
from poch_conformance.protocol.rulesets import rules_to_toml
from poch_conformance.protocol.transcript import read_transcript
from poch_conformance.report.words import SUIT_SIGNS
from poch_ref import Bet, Pass, RuleSet, deal, make_move, new_game
from poch_ref.dealing import start_round
from support.commands import run_module
from support.results import Terminal

ALWAYS_ENTER = "\n" * 5000


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "game.jsonl"


@pytest.fixture
def play_game(saved, tmp_path, monkeypatch):
    """Types at `poch play`, and gives what it printed and the exchanges that it saved."""

    def run(typed, *flags, rules=None, stream=io.StringIO):
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(sys, "stdin", stream(typed))
        monkeypatch.setattr(sys, "stdout", stream())
        if rules:
            (tmp_path / "rules.toml").write_text(rules_to_toml(rules))
            flags += ("--rules", tmp_path / "rules.toml")
        assert run_module(play, "--seed", 3, "--save", saved, *flags) == 0
        return sys.stdout.getvalue(), list(read_transcript(Account(saved)))

    return run


def cards_in(text):
    suits = {sign: suit for suit, sign in SUIT_SIGNS.items()}
    found = re.findall(f"(10|[2-9JQKA])([{''.join(suits)}])", text)
    return {rank.replace("10", "T") + suits[sign] for rank, sign in found}


@pytest.mark.parametrize(
    "rules",
    [
        *map(RuleSet.of, ("boxed", "historic", "modern")),
        RuleSet.of("historic", ante="chosen", play_out="stops-in-turn", rounds=6, leftover="split"),
        RuleSet.of("historic", board="cluny", broke="sits-out", leftover="house-each-round"),
        RuleSet.of("modern", board="gleich", walkover=True, debt=True, rounds=5, max_stake=2),
    ],
    ids=lambda rules: rules.board + ("" if rules.ante == "all" else "-chosen"),
)
def test_a_whole_game_passes_the_audit(play_game, saved, rules):
    text, exchanges = play_game(ALWAYS_ENTER, rules=rules)
    assert exchanges[-1].reply.phase == "over" and "Seat 0 [" in text
    assert "The game is over" in text and "unfinished" not in text
    result = audit(saved)
    assert (result.verdict, result.rule_sets) == ("pass", (rules,))
    assert result.rules["7.16"].status == "pass"


def test_a_refused_move_is_explained_by_its_rule_and_asked_again(play_game):
    text, exchanges = play_game("fold\nraise 999\nxyzzy\nhelp\nrule 4.6\nraise 3\nKaro 8\n")
    for rule in ("5.4", "5.21", "4.6", "6.5"):
        assert f"Rule {rule} " in text
    assert '"xyzzy" is not a move' in text and "raise by 3" in text
    assert (exchanges[2].request.seat, exchanges[2].request.move) == (0, "bet 3")


@pytest.mark.parametrize("typed", ["", "bet 1\nquit\n\n\n"])
def test_leaving_saves_the_game_so_far(play_game, saved, typed):
    text, exchanges = play_game(typed)
    assert "unfinished" in text and "game is over" not in text
    assert len(exchanges) < 10 and audit(saved).verdict == "pass"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_game_and_leaves_cleanly(saved, ending):
    start = (
        "import signal, sys; from poch_conformance.cli.main import main; "
        "signal.signal(signal.SIGINT, signal.default_int_handler); sys.exit(main())"
    )
    command = [sys.executable, "-c", start, "play", "--save", saved]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as child:
        assert any(b"you may" in line for line in child.stdout)
        child.send_signal(ending)
        assert child.wait(30) == 0 and child.stderr.read() == b""
    assert audit(saved).verdict == "pass"


def test_a_person_sees_no_other_hand(play_game):
    text, (_, deal, *_) = play_game(ALWAYS_ENTER, "--rounds", 1, "--rules", "historic")
    assert cards_in(text) == {*deal.reply.hands[0], deal.reply.turned}
    assert "holds" not in text.replace("set holds the trump", "")


def test_no_card_is_seen_while_the_pools_are_chosen(play_game):
    text, _ = play_game("", rules=RuleSet.of("historic", ante="chosen"))
    assert "pay into any pools" in text and not cards_in(text) and "trump" not in text


def test_people_at_one_terminal_never_have_two_hands_on_the_screen(play_game):
    flags = ("--humans", 3, "--rounds", 1, "--rules", "historic")
    text, (_, deal, *_) = play_game(ALWAYS_ENTER, *flags, stream=Terminal)
    screens, hands = text.split("\x1b[2J\x1b[3J"), deal.reply.hands
    assert len(screens) > 3
    for screen in screens:
        before, after = screen.split("when nobody else is looking")
        seat = int(re.findall(r"Seat (\d): press", before)[-1])
        assert not cards_in(before) and cards_in(after) <= {*hands[seat], deal.reply.turned}
    assert "deals and turns" in screens[1]  # what a person missed is told again


def test_german_names(play_game):
    text, _ = play_game("", "--german")
    assert "trump is Karo" in text and "Herz König" in text


def test_a_seed_repeats_a_game(play_game):
    games = [play_game("", "--humans", 0, "--rounds", 2, "--seed", seed) for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


@pytest.mark.parametrize(
    ("flags", "problem"),
    [
        (("--players", 9), "--players is 9, but must be 2 to 8"),
        (("--humans", 5), "--humans is 5, but must be 0 to 4"),
        (("--rules", "modern", "--chips", 3), "a seat is broke"),
        (("--rules", "historic", "--players", 10), "cannot deal five each"),
        (("--rules", "modren"), 'Did you mean "modern"'),
        (("--save", "."), "it is a folder"),
    ],
)
def test_a_game_that_cannot_be_played_is_refused_first(play_game, flags, problem):
    with pytest.raises(InputError, match=problem):
        play_game("", *flags)
    assert sys.stdout.getvalue() == ""


def test_computers_alone_get_no_endless_game(play_game):
    with pytest.raises(InputError, match="give --rounds"):
        play_game("", "--humans", 0, rules=RuleSet.of("modern", debt=True))


def test_a_view_is_the_same_whatever_the_others_hold():
    game = new_game(RuleSet.of("historic"), 3, dealer=2)
    game = deal(game, game.pack)
    swapped = attrs.evolve(game, hands=(game.hands[0], game.hands[2], game.hands[1]))
    assert view_of(game, 0) == view_of(swapped, 0) and view_of(game, 1) != view_of(swapped, 1)


def test_the_computer_bets_a_good_hand_and_folds_a_bad_one():
    hands = ("Kc Kd Kh Ks 3c", "2c 3d 4h 5s 7c", "Jc Td 8s 6c 4c")
    hands = tuple(tuple(hand.split()) for hand in hands)
    game = start_round(new_game(RuleSet.of("historic"), 3, dealer=2), hands, "5h")
    opening = choose_move(view_of(game, 0))
    assert isinstance(opening, Bet)
    assert choose_move(view_of(make_move(game, 0, opening), 1)) == Pass()
