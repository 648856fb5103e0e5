"""What a report tells and draws of a game is what the saved game holds."""

import re
from collections import Counter
from html import unescape
from itertools import pairwise

import attrs
import pytest
from msgspec.structs import replace

from poch_conformance import check
from poch_conformance.diagnosis.finding import Finding
from poch_conformance.diagnosis.repairs import suspects_of
from poch_conformance.misreadings.house_rules import declarable
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.misreadings.played_rules import with_house_rules
from poch_conformance.protocol.account import Account
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.messages import (
    Dealt,
    Exchange,
    MadeMove,
    MoveRequest,
    State,
    Viewed,
)
from poch_conformance.protocol.states import state_in
from poch_conformance.records.judge import RecordJudge
from poch_conformance.records.read import read_games
from poch_conformance.referee.evidence import Evidence
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.result import Failure
from poch_conformance.report.case import Case
from poch_conformance.report.failures import failure_of
from poch_conformance.report.frames import frames_of, twin_scenes
from poch_conformance.report.html_report import to_html
from poch_conformance.report.story import Story, move_made
from poch_conformance.report.summary import closest_file
from poch_conformance.report.words import ENGLISH, RANKS, cards_text
from poch_ref import RuleSet
from support.computer_players import App, logged, records_of, write_records
from support.engines import Engine
from support.results import misread, random_game
from support.telling_games import telling_games

CATALOGUE, GAMES = known_misreadings(), telling_games()
CARDS = {ENGLISH.card(rank + suit): rank + suit for rank in RANKS for suit in "cdhs"}
MOVE = re.compile(
    r"Seat (\d+) (?:(passes|checks|folds|cannot bet|has no card that fits)|(calls)"
    r"|(?:bets|raises to) (-?\d+)|plays (the \w+ of \w+)|names (\w))"
)


def played(name, engine=None):
    link = LocalLink(engine or Engine(CATALOGUE[name].rules, [CATALOGUE[name]]))
    unnamed = (replace(e, rules=None) if hasattr(e, "rules") else e for e in GAMES[name])
    return [Exchange(request, link.ask(request)) for request in unnamed]


def as_failure(deviation):
    """Under its first suspect. An audit would go on to try every reading, which is slow."""
    finding = Finding(suspects_of(deviation)[0], deviation.rules, [deviation], 1, Counter())
    return failure_of(finding, deviation)


def failures_in(exchanges, rules):
    referee = Referee(rules)
    return [as_failure(e) for each in exchanges if referee.judge(each) for e in referee.found]


def case_of(name):
    return Case(failures_in(played(name), CATALOGUE[name].rules)[-1])


def seats_of(scene):
    return sorted((s for side in scene.sides.values() for s in side), key=lambda seat: seat.number)


def drawn_hands(scene):
    return [sorted(card for card, _ in seat.cards) for seat in seats_of(scene)]


def drawn_chips(scene):
    pools = {pool.name: pool.chips for pool in (*scene.hollows, *scene.captioned) if pool.chips}
    return tuple(seat.chips for seat in seats_of(scene)), pools


def tagged(scene, tag):
    return [seat.number for seat in seats_of(scene) if tag in dict(seat.tags)]


def moves_told(frames):
    """Read back from the sentences. An accepted move that is illegal is told as tried."""
    moves = []
    for text in (line.text for frame in frames for line in frame.lines):
        if text.endswith("The engine accepts."):
            text = re.sub(r"tries to (\w+)", r"\1s", text).replace("passs", "passes")
        if found := MOVE.match(text):
            seat, passes, calls, stake, card, suit = found.groups()
            move = f"bet {stake}" if stake else f"play {CARDS[card]}" if card else f"suit {suit}"
            moves.append(MadeMove(int(seat), "pass" if passes else "call" if calls else move))
    return moves


def moves_saved(exchanges):
    moves = []
    for request, reply, _ in exchanges:
        if isinstance(reply, State | Dealt):
            moves += [MadeMove(request.seat, request.move)] if type(request) is MoveRequest else []
            moves += state_in(reply).made or ()
    return [each for each in moves if not each.move.startswith("ante")]


def stacks_told(stacks, lines):
    """The stacks after all the payments that these sentences tell of."""
    stacks = list(stacks)
    for text in (line.text.replace("one chip", "1 chip").replace(",000", "000") for line in lines):
        seats = [*map(int, re.findall(r"\d+", re.match(r"(Seats? [\d, and]+)?", text)[0]))]
        if found := re.search(r"pays? (\d+) chips? into each of (\d+) pools", text):
            change = -int(found[1]) * int(found[2])
        elif found := re.search(r"pays (-?\d+) chips? (?:to seat (\d+)|into the)", text):
            change = -int(found[1])
            if found[2]:
                stacks[int(found[2])] -= change
        elif found := re.search(
            r"pays (?:(\d+) chips each )?into (.*?)(?:, and (\d+) into|\.)", text
        ):
            pools = 0 if found[2] == "no pool" else len(re.split(", | and ", found[2]))
            change = -int(found[1] or 1) * pools - int(found[3] or 0)
        elif found := re.search(
            r"(?:adding|paying|pays|(?:bets|raises to)(?= \d+\.)) (-?\d+)", text
        ):
            change = -int(found[1])
        else:
            change = int(found[1]) if (found := re.search(r"takes (-?\d+) chip", text)) else 0
        for seat in seats:
            stacks[seat] += change
    return tuple(stacks)


def assert_shows_the_saved_game(case):
    """The frames go through the saved replies one by one, up to the last."""
    frames, saved = frames_of(case), [s.exchange for told in case.rounds for s in told.steps]
    game = case.failure.game
    assert saved == list(game[-len(saved) :])
    pictures, dealer = [], None
    before = [state for each in game[: -len(saved)] if (state := state_in(each.reply))][-1:]
    for exchange in saved:
        reply, state = exchange.reply, state_in(exchange.reply)
        if isinstance(reply, Dealt):
            dealer = reply.dealer
            if reply is not case.illegal_deal:
                pictures += [(before[0], (), None), (before[0], reply.hands, dealer)]
        if state:
            pictures.append((state, state.hands, dealer))
            before = [state]
    if len(frames) == len(pictures) - 1:  # the fault is in the cards as dealt
        assert isinstance(pictures.pop()[0], State) and isinstance(saved[-1].reply, Dealt)
    assert len(frames) == len(pictures)
    for (_, scene, _), (state, hands, dealer) in zip(frames, pictures, strict=True):
        assert drawn_chips(scene) == (state.stacks, state.pools)
        assert tagged(scene, "dealer") == ([] if dealer is None else [dealer])
        assert not hands or drawn_hands(scene) == [sorted(hand) for hand in hands]
    return frames, saved


def assert_tells_the_saved_moves(frames, saved):
    """An engine that skips a seat cannot be told from one that makes its forced pass."""
    told, made = moves_told(frames), moves_saved(saved)
    if type(saved[-1].reply) is Dealt and len(frames[-1].lines) == 1:
        made = moves_saved(saved[:-1])
    remaining = iter(told)
    assert all(move in remaining for move in made)
    return [move for move in told if move not in made]


def assert_tells_where_the_chips_went(frames):
    for before, (lines, scene, _) in pairwise(frames):
        if all(line.rule for line in lines if not line.text.startswith("The seats are")):
            assert stacks_told(before.scene.state.stacks, lines) == scene.state.stacks, lines


def assert_the_terminal_agrees(case):
    facts = {label: [line.text for line in lines] for label, lines in case.facts()}
    last = case.rounds[-1]
    if last.dealt:
        hands = [cards_text(hand) or "none" for hand in last.dealt.hands]
        assert facts["hands"] == [f"seat {seat}: {hand}" for seat, hand in enumerate(hands)]
        assert facts["trump"][0].endswith(
            f"{last.dealt.turned} turned by seat {last.dealt.dealer})"
        )
        assert facts["set-up"][0].endswith(f"stacks {', '.join(map(str, last.before.stacks))}")
    told = iter(facts.get("moves", [""])[0].split(", "))
    moves = moves_saved(step.exchange for step in last.steps[:-1])[-12:]
    assert all(move_made(each.seat, each.move) in told for each in moves)


def assert_words_and_drawing_expect_the_same(case, scene):
    said = dict(case.parting_facts())
    text, seats = said["expected"][0].text, seats_of(scene)
    for seat, chips in re.findall(r"seat (\d+) has (-?\d+)", text):
        assert seats[int(seat)].expected == int(chips)
    for seat, cards in re.findall(r"seat (\d+) holds ([^;]+)", text):
        kept = [card for card, mark in seats[int(seat)].cards if not mark]
        assert sorted([*kept, *seats[int(seat)].missing]) == cards.replace("nothing", "").split()
    for seat in re.findall(r"^seat (\d+) is to", text):
        assert int(seat) in tagged(scene, "should move") or scene.state.turn == int(seat)
    for seat in re.findall(r"^seat (\d+) deals", text):
        assert tagged(scene, "should deal") == [int(seat)]


def assert_is_told_as_it_happened(failure):
    case = Case(failure)
    frames, saved = assert_shows_the_saved_game(case)
    assert_tells_where_the_chips_went(frames[:-1])
    assert_the_terminal_agrees(case)
    if failure.expected:
        assert_words_and_drawing_expect_the_same(case, frames[-1].scene)
    return assert_tells_the_saved_moves(frames, saved)


@pytest.mark.parametrize("name", CATALOGUE)
def test_each_misreading_is_told_as_it_happened(name):
    failures = failures_in(played(name), CATALOGUE[name].rules)
    assert failures
    for failure in failures:
        if Case(failure).comparisons is None:
            unasked = assert_is_told_as_it_happened(failure)
            assert not [each for each in unasked if each.move.startswith("play")]


@pytest.mark.parametrize("name", [each.id for each in declarable()])
def test_a_game_under_each_house_rule_is_told_as_it_happened(name):
    rules = with_house_rules(CATALOGUE[name].rules, [name])
    game = tuple(played(name, Engine(rules)))
    assert not failures_in(game, rules)
    case = Case(Failure(rule="9.5", message="m", rule_set=rules, game=game))
    if case.comparisons is None:
        assert_is_told_as_it_happened(case.failure)
        assert all("{" not in line.text for frame in frames_of(case) for line in frame.lines)


@pytest.mark.parametrize(
    ("base", "options"),
    [
        ("modern", {"ante_chips": 3, "card_payment": 2}),
        ("boxed", {"centre_ante": False, "deal": "whole-pack", "ante_chips": 2}),
        ("historic", {"ante": "chosen", "ante_chips": 2, "card_payment": 0}),
    ],
)
@pytest.mark.parametrize("forced", ["waits", "makes"])
def test_other_antes_prices_and_deals_are_told_as_they_happened(base, options, forced):
    rules = RuleSet.of(base, **options)
    game = tuple(random_game(Engine(rules, forced=forced)))
    game = game[: max(at for at, each in enumerate(game) if type(each.reply) is Dealt) + 2]
    unasked = assert_is_told_as_it_happened(Failure(rule="9.5", message="m", game=game))
    assert forced == "makes" or not unasked


@pytest.mark.parametrize("tells", ["all", "choices"])
@pytest.mark.parametrize("name", list(CATALOGUE)[40::23])
def test_the_moves_of_an_engines_own_players_are_told(name, tells):
    misreading = CATALOGUE[name]
    app = App(misreading.rules, [misreading], humans=(), tells=tells)
    games = ([Exchange(*each) for each in logged(app, 3, 2, seed)] for seed in range(3))
    for game in games:
        whole = Failure(rule="9.5", message="m", rule_set=misreading.rules, game=tuple(game))
        for failure in (*failures_in(game, misreading.rules), whole):
            unasked = assert_is_told_as_it_happened(failure)
            assert tells == "choices" or not unasked


@pytest.mark.parametrize(
    "name", [name for name in CATALOGUE if hasattr(GAMES[name][0], "seed")][::4]
)
def test_a_fault_in_a_record_is_told_as_recorded(name, tmp_path):
    rules, game = CATALOGUE[name].rules, played(name)
    game[0].request.rules = Engine(rules).hello().rules[0]
    (record,) = read_games(Account(write_records(tmp_path / "log", records_of(game)))).games
    for deviation in (
        e for _, found in RecordJudge(record, rules, Evidence()).steps() for e in found
    ):
        case = Case(as_failure(deviation))
        frames, dealt = frames_of(case), case.rounds[-1].dealt
        assert dealt.hands in [each.reply.hands for each in game if type(each.reply) is Dealt]
        assert drawn_hands(frames[1].scene) == [sorted(hand) for hand in dealt.hands]
        assert_tells_the_saved_moves(frames, [step.exchange for step in case.steps])
        assert_words_and_drawing_expect_the_same(case, frames[-1].scene)
        assert not any("engine" in line.text for frame in frames for line in frame.lines)


def test_an_illegal_deal_comes_after_the_real_round():
    case = case_of("deal-in-mid-round")
    first, second = (each.reply for each in case.failure.game if type(each.reply) is Dealt)
    *_, before, last = frames_of(case)
    assert (before.scene.turned, last.scene.turned) == (first.turned, second.turned)
    assert not any(seat.missing for seat in seats_of(last.scene))
    facts = dict(case.facts())
    assert first.turned in facts["trump"][0].text and "new deal" in facts


def test_a_wrong_hand_is_expected_as_the_rules_have_it():
    said = dict(case_of("wrong-card-of-the-rank-is-laid").parting_facts())
    assert len(said["expected"][0].text.split()) == len(said["got"][0].text.split())


@pytest.mark.parametrize("line", [None, 10])
@pytest.mark.parametrize("name", ["redeal-failing-seven-or-ace", "deal-never-passes"])
def test_a_wrong_dealer_is_told_with_the_round_before(name, line):
    case = Case(attrs.evolve(case_of(name).failure, line=line))
    frames, before = frames_of(case), dict(case.facts())["round before"]
    assert frames[0].lines[0].text.startswith("Round 1") and frames[-1].lines[0].rule == "2.11"
    assert before[0].text.startswith("round 1, dealt by") and "to deal next" in before[-1].text


def test_a_fault_in_the_deal_is_marked_at_the_deal():
    for name, misreading in CATALOGUE.items():
        if misreading.replaces.__name__ == "deal_out":
            lines, scene, _ = frames_of(Case(failures_in(played(name), misreading.rules)[0]))[-1]
            assert lines[-1].rule == "2.11", name
            assert any(seat.differs for seat in seats_of(scene)) or scene.turned in scene.marked


def test_the_stakes_and_the_count_stay_in_view_at_the_fault():
    showdown = frames_of(Case(misread("pair-without-the-trump-wins").failures[0]))[-1].scene
    assert sum(map(bool, showdown.stakes)) >= 2 and showdown.state.phase != "bet"
    count = frames_of(case_of("wrong-card-of-the-rank-is-laid"))[-1].scene
    assert count.total == int(count.played[-1][0])


def test_a_house_rule_is_not_given_the_specs_reason():
    name = "marriage-in-any-suit"
    rules = with_house_rules(CATALOGUE[name].rules, [name])
    steps = map(Referee(rules).judge, played(name, Engine(rules)))
    told = [line.text for step in steps for line in Story().tell(step) if "marriage" in line.text]
    assert told and not any("trump" in text for text in told)


def test_the_shrunk_games_of_an_engine_that_differs_in_several_ways_are_told():
    declared = with_house_rules(RuleSet.of("modern"), ["marriage-in-any-suit"])
    faults = [CATALOGUE["one-chip-from-each-seat"]]
    engine = Engine(declared, faults, plays=RuleSet.of("modern", centre_ante=False))
    result = check(engine, seed=1, requests=1500)
    assert any(each.behind for each in result.new_faults) and result.closest
    html = unescape(to_html(result))
    for failure in result.new_faults:
        assert_is_told_as_it_happened(failure)
        assert all(text in html for text in (*failure.behind, failure.unplayed or ""))
    assert closest_file(result.closest[0]) in html


def test_two_faults_under_one_rule_each_have_their_place():
    result = misread("marriage-is-never-paid")
    other = attrs.evolve(case_of("marriage-in-any-suit").failure, rule="3.3")
    both = attrs.evolve(result.failures[0], more_faults=(other,))
    html = to_html(attrs.evolve(result, failures=(both,)))
    assert re.findall(r' id="(failure-.+?)"', html) == ["failure-3.3", "failure-3.3-2"]


def test_a_leak_is_shown_with_both_deals():
    class Leaking(App):
        def view(self, request):
            return Viewed(self.game.hands)

    result = check(Leaking(RuleSet.of("historic"), humans=range(10)), seed=1, requests=1200)
    case = Case(result.failures[0])
    deals = [each.reply.hands for each in case.failure.game if type(each.reply) is Dealt]
    one, twin = twin_scenes(case)
    assert (one.state.hands, twin.state.hands) == (deals[len(deals) // 2 - 1], deals[-1])
    assert one.marked and frames_of(case)[1].scene.state.hands == one.state.hands
    assert dict(case.facts())["twin's hands"] != dict(case.facts())["hands"]
    assert "Its twin" in to_html(result)
