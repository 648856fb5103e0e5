"""What the two web pages hold, read without a browser."""

import io
import re
from collections import Counter
from html import unescape
from pathlib import Path

import attrs
import pytest
from msgspec.structs import replace

from poch_conformance.auditing import audit_exchanges
from poch_conformance.diagnosis.finding import Finding
from poch_conformance.diagnosis.repairs import suspects_of
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.misreadings.played_rules import with_house_rules
from poch_conformance.protocol.account import Account
from poch_conformance.protocol.messages import (
    Broken,
    Exchange,
    MoveRequest,
    NewRequest,
    Ranked,
    RankRequest,
    Refused,
    State,
    Unsupported,
)
from poch_conformance.protocol.transcript import read_transcript
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.result import Failure, Known, Result, RuleResult
from poch_conformance.report import markup
from poch_conformance.report.case import Case
from poch_conformance.report.commentary import Line
from poch_conformance.report.drawing import Scene
from poch_conformance.report.failures import failure_of
from poch_conformance.report.frames import MOST_FRAMES, frames_of, parting_rows
from poch_conformance.report.html_report import to_html
from poch_conformance.report.option_words import condition_words, setting_words
from poch_conformance.report.spec_page import to_spec_html
from poch_conformance.report.terminal import failure_text, print_result
from poch_conformance.report.witnesses import branches_of
from poch_conformance.report.works import works
from poch_conformance.spec.citations import citations, definitions
from poch_conformance.spec.conditions import parse_condition
from poch_conformance.spec.examples import load_examples
from poch_conformance.spec.register import load_register
from poch_conformance.spec.rules import spec_rules
from poch_ref import RuleSet
from poch_ref.options import OPTIONS
from support.engines import Engine
from support.results import HOSTILE, misread, random_game, together

MODERN = RuleSet.of("modern")


@pytest.fixture(scope="module")
def spec():
    return to_spec_html()


def test_the_spec_has_one_anchor_for_each_rule_and_example(spec):
    anchors = Counter(re.findall(r'<[^<>]* id="([^"]+)"', spec))
    assert [name for name, times in anchors.items() if times > 1] == []
    assert anchors.keys() >= {*spec_rules(), *(f"example-{each.name}" for each in load_examples())}


def test_every_link_of_the_spec_leads_somewhere(spec):
    anchors = set(re.findall(r' id="([^"]+)"', spec))
    links = {link for link in re.findall(r' href="([^"]*)"', spec) if not link.startswith("http")}
    assert {link for link in links if link[1:] not in anchors} == {"data:,"}


def test_the_spec_draws_the_five_boards_and_shows_each_rules_code(spec):
    articles = dict(re.findall(r'<article class="rule" id="(.+?)"(.*?)</article>', spec, re.S))
    assert articles["1.6"].count('<svg class="board"') == 5
    for number, cited in citations().items():
        code = unescape(re.sub(r"<[^>]*>", "", articles[number]))
        assert all(citation.source in code for citation in cited)


def test_every_witness_is_drawn_with_an_outcome_for_each_reading(spec):
    witnesses = [each for entry in load_register().values() for each in entry.witnesses]
    figures = re.findall(r'<figure class="witness">(.*?)</figure>', spec, re.S)
    assert len(figures) == len(witnesses) and "language-toml" not in spec.partition('id="a1"')[2]
    for witness, figure in zip(witnesses, figures, strict=True):
        assert len(re.findall(r'<p class="outcome">\w', figure)) == len(witness.outcomes)
        assert 'class="card ' in figure or not witness.game.steps


def test_a_witness_is_told_once_until_its_readings_part():
    entry = load_register()["A58"]
    shared, (eldest, split) = branches_of(entry, entry.witnesses[0])
    assert isinstance(shared[0], Scene) and shared[-1][1].text.startswith("Showdown")
    assert (eldest.parts[0][1].rule, split.parts[0][1].rule) == ("4.9", "4.10")
    assert (eldest.outcome, split.outcome) == (["stacks 46, 40"], ["stacks 43, 43"])


def test_every_condition_and_every_value_has_words():
    texts = [condition_words(rule.applies) for rule in spec_rules().values()]
    for option, values in OPTIONS.items():
        texts += [setting_words(option, each) for each in ((0, 1, 2) if values is int else values)]
    assert [text for text in texts if "=" in text] == []
    either = "ties = eldest and need_set = false or ties = eldest and tie_break = side-cards"
    assert condition_words(parse_condition(either)) == (
        "when tied hands go by seat order, and either any hand may bet or equal sets go by the"
        " side cards"
    )


def test_a_source_line_links_to_each_work_that_it_names_and_a_doubt_has_its_title(spec):
    articles = dict(re.findall(r'<article class="rule" id="(.+?)"(.*?)</article>', spec, re.S))
    assert len(works()) > 3
    for number, rule in spec_rules().items():
        named = [anchor for name, anchor in works().items() if name in rule.source]
        assert all(f'href="#{anchor}"' in articles[number] for anchor in named), number
        assert all(load_register()[e].title in unescape(articles[number]) for e in rule.doubts)


def test_the_spec_names_a_rule_sets_house_rules():
    reading = known_misreadings()["marriage-in-any-suit"]
    top, _, rules = to_spec_html(with_house_rules(MODERN, [reading.id])).partition('id="1.1"')
    assert reading.claim in top and reading.claim in rules.partition('id="3.3"')[2][:2000]


def test_new_failures_come_first_and_known_ones_are_marked():
    result = misread("marriage-is-never-paid")
    new = attrs.evolve(result.failures[0], rule="6.26")
    old = attrs.evolve(result.failures[0], known_as="3.3.jsonl")
    known = (Known("3.3", "<b>next week</b>", "3.3.jsonl", "failing"),)
    rules = {**result.rules, "6.26": result.rules["3.3"]}
    result = attrs.evolve(result, rules=rules, failures=(old, new), known=known)
    html, terminal = to_html(result), io.StringIO()
    assert re.findall(r'<article class="panel ([a-z ]+)" id="failure-(.+?)"', html) == [
        ("failure", "6.26"),
        ("failure known", "3.3"),
    ]
    assert "lists this: &lt;b&gt;next week" in html and 'class="rule known" id="3.3"' in html
    print_result(result, terminal, verbose=True)
    for text in (html, terminal.getvalue()):
        assert "1 failed" in text and "1 known to fail" in text and "2 failed" not in text


def test_the_page_names_what_is_unmet_and_its_links_lead_somewhere():
    result = misread("marriage-is-never-paid")
    html = to_html(attrs.evolve(result, objections={"4.9": "now passes. Remove the entry"}))
    assert '<a href="#4.9">4.9</a>: now passes. Remove the entry.' in html
    assert {*re.findall(r' href="#([^"]*)"', html)} <= {*re.findall(r' id="([^"]+)"', html)}


def test_markdown_lets_no_html_or_script_through():
    html = markup.markdown("<img src=x> [a](javascript:alert(1)) [b](../docs/x.md) 5.12 and 5.3%")
    assert html == (
        '<p>&lt;img src=x&gt; [a](javascript:alert(1)) b <a href="#5.12">5.12</a> and 5.3%</p>\n'
    )


def test_a_citation_is_a_whole_definition():
    text = '"""1.1"""\n\n# 2.2\nA = {1: "3.3"}\n\n\n@cache\ndef f():\n    return 1  # 4.4\n'
    assert [(each.function, each.line, each.source) for each in definitions("m", text)] == [
        ("A", 3, '# 2.2\nA = {1: "3.3"}'),
        ("f", 7, "@cache\ndef f():\n    return 1  # 4.4"),
    ]
    assert "due_after_bet" in [citation.function for citation in citations()["5.12"]]
    assert "due_after_bet" not in [citation.function for citation in citations()["5.1"]]


def test_the_last_frame_marks_where_the_two_sides_part():
    *earlier, last = frames_of(Case(misread("marriage-is-never-paid").failures[0]))
    assert earlier and all(frame.scene.expected is None for frame in earlier)
    (pool,) = (pool for pool in last.scene.hollows if pool.expected is not None)
    (seat,) = (seat for side in last.scene.sides.values() for seat in side if seat.differs)
    assert (pool.name, pool.expected, seat.expected - seat.chips) == ("marriage", 0, pool.chips)


def test_cards_turns_and_stray_pools_are_marked():
    expected = State("play", (5, 5), {}, 0, (("Ah", "7c"), ()), ("bet 1..2", "bet 3"))
    got = State("play", (5, 5), {"gleich": 2}, 1, (("Kh", "7c"), ()), ("bet 1..3",))
    scene = Scene(state=got, expected=expected, rules=MODERN)
    first, second = scene.sides["bottom"] + scene.sides["top"]
    assert first.cards == [("Kh", "got"), ("7c", "")] and first.missing == ["Ah"]
    assert (first.tags, second.tags) == ([("should move", "expected")], [("to move", "got")])
    assert [(pool.name, pool.chips, pool.expected) for pool in scene.captioned] == [
        ("gleich", 2, 0)
    ]
    assert list(parting_rows(expected, got)) == [
        ("to move", "seat 0", "seat 1"),
        ("gleich pool", "0", "2"),
        ("seat 0's cards", "Ah 7c", "Kh 7c"),
    ]


@pytest.mark.parametrize("players", range(2, 11))
def test_seats_go_clockwise(players):
    sides = Scene(state=State("deal", (1,) * players, {})).sides
    ring = [seat.number for side in ("bottom", "left", "top", "right") for seat in sides[side]]
    assert ring == list(range(players)) and len(sides["left"]) == len(sides["right"])


def test_an_endless_round_is_drawn_at_its_start_and_its_end():
    new, deal, move, *_ = random_game(Engine(MODERN))
    frames = frames_of(Case(Failure(rule="8.7", message="m", game=(new, deal, *[move] * 500))))
    assert len(frames) == MOST_FRAMES and frames[2].lines[0].text == "(404 steps not drawn)"
    assert len(frames[2].earlier) >= 404


def test_a_wrong_ranking_is_drawn_as_two_hands():
    request = RankRequest("h", ((("Jh", "Jd"), ("Jc", "Js")),), {"base": "boxed"})
    html = to_html(audit_exchanges([Exchange(request, Ranked((-1,)))]))
    assert "expected: beats" in html and "got: loses to" in html
    assert 'aria-label="jack of hearts"' in html


def test_every_kind_of_last_reply_can_be_shown():
    new, deal, *_ = random_game(Engine(MODERN))
    move, state = MoveRequest(deal.reply.state.turn, "pass"), deal.reply.state
    crash = Broken("9.5", HOSTILE, HOSTILE)
    endings = [crash, Unsupported(HOSTILE), Refused("<script>", state), replace(state, hands=None)]
    games = [(new, deal, Exchange(move, reply)) for reply in endings]
    games += [(), (Exchange(NewRequest(3), crash),), (new, Exchange(deal.request, crash))]
    for game in games:
        failure = Failure(rule="9.5", message="it broke", game=game)
        html = to_html(Result(verdict="fail", rules={}, failures=(failure,)))
        assert "It broke." in html and "It broke." in failure_text(failure)
        assert html.count("<script>") == 1 and html.encode()


def test_a_wrong_dealer_and_a_wrong_deal_are_marked_on_their_seats():
    transcripts = Path(__file__).parents[2] / "conformance/examples/transcripts"
    referee, tags = Referee(), {}
    for name, rule in (("trumpcards", "2.9"), ("poch1441", "7.11")):
        exchanges = read_transcript(Account(transcripts / f"{name}.jsonl"))
        found = (
            each for exchange in exchanges if referee.judge(exchange) for each in referee.found
        )
        deviation = next(each for each in found if suspects_of(each)[0] == rule)
        failure = failure_of(Finding(rule, deviation.rules, [deviation], 1, Counter()), deviation)
        lines, scene, _ = frames_of(Case(failure))[-1]
        assert [line.rule for line in lines] == ["2.11"]
        seats = [seat for side in scene.sides.values() for seat in side]
        tags[rule] = {text.split()[-1] for seat in seats for text, mark in seat.tags if mark}
    assert "cards" in tags["2.9"] and tags["7.11"] == {"dealer", "deal"}


def text_of(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def test_what_to_change_is_in_the_index_and_under_the_heading_and_the_counts_come_later():
    result = together(misread("marriage-is-never-paid"), misread("pair-without-the-trump-wins"))
    proved = [
        attrs.evolve(
            result.failures[0], does=None, explanation="Never.", house_rule="marriage-is-never-paid"
        ),
        attrs.evolve(
            result.failures[1], does=None, explanation=None, option='tie_break = "side-cards"'
        ),
    ]
    html = to_html(attrs.evolve(result, failures=tuple(proved), cases={"long games": 3}))
    index = text_of(re.search(r'<ul class="index".*?</ul>', html, re.S)[0])
    openings = re.findall(r'</h3>\s*<div class="remedy">(.*?)</div>', html, re.S)
    lines = ['house_rules = ["marriage-is-never-paid"]', 'tie_break = "side-cards"']
    for failure, opening, line in zip(proved, map(text_of, openings), lines, strict=True):
        assert opening.startswith(Case(failure).change) and opening.endswith(line)
        assert Case(failure).change in index and line in index
    below = html.rpartition("</article>")[2]
    assert all(each in below for each in ("3 cases", 'id="rules-pass"', "rules-not-applicable"))


def test_every_event_that_was_due_is_on_the_page(monkeypatch):
    due = [Line(f"Event {number}.", "3.3" if number == 20 else "") for number in range(40)]
    monkeypatch.setattr(Case, "due", due)
    result = misread("marriage-is-never-paid")
    side = re.search(r'<section class="expected">(.*?)</section>', to_html(result), re.S)[1]
    told = [text_of(each).removesuffix(" 3.3") for each in re.findall(r"<p.*?</p>", side)]
    assert told == [result.failures[0].expected, *(line.text for line in due)]


def test_the_count_of_rules_not_reached_leads_to_them():
    result = misread("marriage-is-never-paid")
    rules = {**result.rules, "5.33": RuleResult("not-reached", reason="it needs `deal`")}
    html = to_html(attrs.evolve(result, rules=rules))
    (anchor,) = re.findall(r'href="#([^"]+)">\d+ not reached', html)
    section = re.search(f'id="{anchor}">(.*?)</section>', html, re.S)[1]
    named = {number for number, rule in rules.items() if rule.status == "not-reached"}
    assert {*re.findall(r'href="#(.+?)"', section)} == named and "<code>deal</code>" in section


def test_backticks_become_code_and_what_they_hold_stays_text():
    failure = Failure(rule="9.5", message="`<b>*x*</b>` is missing", got="no `id`")
    result = Result(verdict="fail", rules={}, failures=(failure,), notes=("`a`",), partial="`b`")
    body = to_html(result).partition("<main>")[2].partition("</main>")[0]
    assert "`" not in body and body.count("<code>&lt;b&gt;*x*&lt;/b&gt;</code> is missing") == 1


def test_a_rule_with_a_known_and_a_new_fault_shows_which_is_which():
    result = misread("marriage-is-never-paid")
    old = attrs.evolve(result.failures[0], known_as="3.3.jsonl", more_faults=result.failures)
    known = (Known("3.3", "next week", "3.3.jsonl", "failing"),)
    html = to_html(attrs.evolve(result, failures=(old,), known=known))
    new, excused = re.findall(r"<article.*?</article>", html, re.S)
    assert '"#failure-3.3-2">a known failure' in new and "next week" not in new
    assert '"#failure-3.3">a new failure' in excused and "next week" in excused


def test_a_rules_folded_examples_have_different_titles(spec):
    for article in re.findall(r'<article class="rule".*?</article>', spec, re.S):
        titles = re.findall(r'<details class="example".*?<summary(.*?)</summary>', article)
        assert len(set(titles)) == len(titles)
