"""Events and exchanges as sentences, and `poch narrate`."""

import pytest

from poch_conformance.cli import narrate
from poch_conformance.errors import InputError
from poch_conformance.misreadings.played_rules import logic_of, with_house_rules
from poch_conformance.protocol.messages import Broken, Exchange, MoveRequest, Refused
from poch_conformance.protocol.transcript import write_transcript
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.result import Step
from poch_conformance.report.commentary import Commentary, Line
from poch_conformance.report.example_scenes import parts_of
from poch_conformance.report.story import Story
from poch_conformance.report.words import move_words, rule_ranges, set_name
from poch_conformance.spec.examples import GameExample, load_examples
from poch_conformance.spec.rules import spec_rules
from poch_ref import Bet, Call, Pass, RuleSet, make_move, new_game
from poch_ref.dealing import start_round
from support.commands import run_module
from support.engines import Engine
from support.results import misread, random_game

MODERN = RuleSet.of("modern")


def told(exchanges):
    referee, story = Referee(), Story()
    return [line for exchange in exchanges for line in story.tell(referee.judge(exchange))]


def test_a_round_is_told_event_by_event():
    hands = ("Kh Qh 6c 6d 3s", "6h 6s 9c 4d 3c", "Jc Td 8s 5c 4c")
    hands = tuple(tuple(hand.split()) for hand in hands)
    game = start_round(new_game(RuleSet.of("historic"), 3, dealer=2), hands, "5h")
    commentary = Commentary(hands, "5h")
    lines = commentary.tell(game)
    for move in (Bet(2), Bet(3), Pass(), Call()):
        game = make_move(game, game.turn, move)
        lines += commentary.tell(game)
    assert [f"{rule} {text}" for text, rule in lines] == [
        "2.11 Seat 2 deals and turns the five of hearts: trump is hearts.",
        "2.1 Seats 0, 1 and 2 pay one chip into each of 7 pools.",
        "3.1 Seat 0 takes 3 chips from the king pool with the trump king.",
        "3.1 Seat 0 takes 3 chips from the queen pool with the trump queen.",
        "3.3 Seat 0 takes 3 chips from the marriage pool with the trump king and queen.",
        "5.3 Seat 0 bets 2.",
        "5.10 Seat 1 raises to 3.",
        "5.8 Seat 2 folds.",
        "5.9 Seat 0 calls, paying 1.",
        "5.29 Showdown for 6 chips: seat 0 has a pair of sixes, seat 1 has a pair of sixes.",
        "4.7 Seat 0 wins on the side cards.",
        "5.29 Seat 0 takes 6 chips from the poch pool.",
        "6.2 Seat 0 has the lead.",
    ]


@pytest.mark.parametrize(
    ("hands", "house_rules", "then"),
    [
        ("8c 7c 9c", [], "6.6 Seat 0 holds no seven or ace and is skipped, so seat 1 starts."),
        ("8c 9c Ac", [], "6.6 Seats 0 and 1 hold no seven or ace and are skipped, so seat 2"),
        ("8c 9c Tc", [], "6.12 Nobody holds a seven or an ace"),
        ("8c 7c Ac", ["opener-is-sought-anticlockwise"], "6.6 Seat 2 starts instead, by the rules"),
    ],
)
def test_a_seat_that_cannot_start_is_not_said_to_have_the_lead(hands, house_rules, then):
    rules = with_house_rules(RuleSet.of("boxed"), house_rules)
    hands, logic = tuple((card,) for card in hands.split()), logic_of(rules)
    game = logic.start_round(new_game(rules, 3, dealer=2), hands, "Kh")
    game = logic.make_move(game, 0, Bet(1))
    while game.phase == "bet":
        game = logic.make_move(game, game.turn, Pass())
    lines = [f"{rule} {text}" for text, rule in Commentary(hands, "Kh").tell(game)]
    assert lines[lines.index("6.2 Seat 0 would lead.") + 1].startswith(then)
    assert not any("has the lead" in line for line in lines)


def test_every_example_of_the_spec_can_be_told_with_known_rules():
    games = [example for example in load_examples() if isinstance(example, GameExample)]
    lines = [part for game in games for part in parts_of(game) if isinstance(part, tuple)]
    assert len(lines) > 1000
    for kind, (text, rule) in lines:
        assert text.endswith(".") and "{" not in text and "None" not in text
        assert kind == "expect" or rule in spec_rules()


def test_forced_moves_that_an_engine_makes_are_told_too():
    waiting, hasty = (random_game(Engine(MODERN, forced=way)) for way in ("waits", "makes"))
    assert len(hasty) < len(waiting)
    rules = [line.rule for line in told(hasty)]
    assert rules.count("6.24") == 2 and rules.count("6.17") > 10


def test_without_the_reference_the_exchange_itself_is_told():
    exchanges, story = random_game(Engine(MODERN), rounds=1), Story()
    lines = [line.text for each in exchanges for line in story.tell(Step(each))]
    assert sum(" plays " in line for line in lines) == sum(
        getattr(request, "move", "").startswith("play") for request, *_ in exchanges
    )
    assert lines[-1].startswith("The engine ends the round with stacks")


def test_a_refusal_is_explained_by_its_rule():
    new, deal, *_ = random_game(Engine(MODERN))
    state = deal.reply.state
    refusal = Exchange(MoveRequest(state.turn, "call"), Refused("no\x1b[2J", state))
    assert told([new, deal, refusal])[-2:] == [
        Line(f'Seat {state.turn} tries to call. The engine refuses: "no\\x1b[2J".'),
        Line("That is not allowed: there is no bet to call.", "5.3"),
    ]


def test_a_crash_is_told():
    crash = Exchange(MoveRequest(1, "play Th"), Broken("9.5", "boom"))
    assert Story().tell(Step(crash)) == [
        Line("Seat 1 tries to play the ten of hearts. No usable reply comes: boom")
    ]


def test_words():
    assert rule_ranges(["5.10", "5.9", "5.11", "1.2", "6.12", "5.1"]) == "1.2, 5.1, 5.9-5.11, 6.12"
    assert [set_name(1, "K"), set_name(3, "T")] == ["king high", "three tens"]
    assert move_words("ante ten ace") == ("choose ace and ten", "chooses ace and ten")
    assert move_words("suit h") == ("name hearts", "names hearts")


def test_narrate_tells_rounds_with_their_lines(tmp_path, capsys):
    write_transcript(tmp_path / "game.jsonl", random_game(Engine(MODERN)))
    assert run_module(narrate, tmp_path / "game.jsonl") == 0
    story = capsys.readouterr().out
    assert "Game 1, round 1 (line 4)" in story and "Game 1, round 2" in story
    assert story.count("6.24  Seat") == story.count("That leaves") == 2
    assert "FAULT" not in story


def test_narrate_judges_by_the_rules_given(tmp_path, capsys):
    write_transcript(tmp_path / "game.jsonl", random_game(Engine(MODERN)))
    run_module(narrate, tmp_path / "game.jsonl", "--rules", "historic")
    assert "FAULT at line 4." in capsys.readouterr().out


def test_narrate_does_not_tell_what_a_faulty_engine_failed_to_do(tmp_path, capsys):
    write_transcript(tmp_path / "game.jsonl", misread("marriage-is-never-paid").failures[0].game)
    run_module(narrate, tmp_path / "game.jsonl")
    story = capsys.readouterr().out
    assert "FAULT at line" in story and "from the marriage pool with" not in story


def test_narrate_names_a_file_that_is_missing(tmp_path):
    with pytest.raises(InputError, match=r"none\.jsonl: cannot be read"):
        run_module(narrate, tmp_path / "none.jsonl")
