"""What a failure report is told of a reading."""

import pytest

from poch_conformance import check
from poch_conformance.options.records import values_of
from poch_conformance.protocol.named_rule_sets import NAMED
from poch_conformance.protocol.rulesets import (
    named_like,
    option_line,
    read_rule_set,
    rules_from_table,
)
from poch_conformance.referee.result import Closest, Failure
from poch_conformance.report.reading_notes import reading_lines, reading_note
from poch_conformance.report.summary import closest_heading
from poch_conformance.report.terminal import failure_text
from poch_conformance.spec.register import load_register
from poch_ref.options import BASES, OPTIONS
from support.faults import Faulty

LITERAL = "boxed-to-the-letter"


@pytest.mark.parametrize(
    ("reading", "entry", "status", "source"),
    [
        ("call-matches-the-opening-bet", "A28", "departs", "the boxed rulebook"),
        ("only-one-side-card", "A56", "departs", "Mailander"),
        ("suit-order-breaks-the-tie", "A54", "open", "pagat.com"),
        ("seat-that-just-went-broke-still-deals", "A71", "departs", "poch1441"),
        ("play-out-stalls-at-a-gap", "A9", "departs", "the boxed rulebook"),
        ("empty-stack-after-the-ante-ends-the-game", "A41", "departs", None),  # in A21 too
        ("eldest-always-leads", "A50", "judgement", "Mailander"),
        ("odd-chips-stay", "A59", "convention", None),
        ("ten-above-king", "A42", "settled", None),
        ('ties = "split"', "A58", "open", None),
        ('board = "gleich"', "A64", "open", "Mailander"),
        ("card_payment = 0", "A18", "open", None),  # in A13 too
        ("ante_chips = 7", "A39", "open", None),
        ("centre_ante = false", "A80", "open", "Philos and Die kleine Ludothek"),
    ],
)
def test_a_reading_leads_to_its_entry(reading, entry, status, source):
    assert reading_note(reading)[:4] == (entry, load_register()[entry].title, status, source)


@pytest.mark.parametrize("reading", ["ten-is-no-honour", "", 'base = "modern"', 'ties = "none"'])
def test_what_the_register_does_not_discuss_has_no_note(reading):
    assert reading_note(reading) is None


def test_every_value_of_every_option_has_a_note():
    for option in OPTIONS:
        for value in values_of(option):
            assert load_register()[reading_note(option_line(option, value)).entry].option == option


def lines_for(base, reading):
    found = {"option" if "=" in reading else "house_rule": reading}
    return reading_lines(Failure(rule="5.9", message="", rule_set=BASES[base], **found))


def test_a_faithful_engine_is_told_whose_words_it_follows_and_which_rule_set_does():
    assert lines_for("boxed", "call-matches-the-opening-bet") == [
        "The engine follows the words of the boxed rulebook; the spec departs from them.",
        "`--rules boxed-to-the-letter` plays this reading. See `poch explain A28`.",
    ]
    assert lines_for("historic", 'turned_card = "next"') == [
        "The engine follows the words of Mailander.",
        "`--rules variation-3` plays this reading. See `poch explain A20`.",
    ]


@pytest.mark.parametrize(
    ("base", "reading"),
    [
        ("boxed", "ante-also-after-a-round"),
        ("boxed", "direction-holds-for-the-whole-game"),  # it plays the other literal reading
        ("boxed", 'sequence = "any-of-7-8-9"'),
        ("modern", "empty-stack-ends-the-game-at-once"),  # it is another game
    ],
)
def test_no_rule_set_is_named_that_does_not_play_the_reading_on_that_base(base, reading):
    verdict, advice = lines_for(base, reading)
    assert "words of the boxed rulebook" in verdict and advice.startswith("See `poch explain A")


def test_a_reading_that_follows_no_source_gets_its_question_and_its_status():
    assert lines_for("historic", 'ties = "eldest"') == [
        "Who wins if the hands are still tied? Careful readers differ on this.",
        "See `poch explain A58`.",
    ]
    assert (
        lines_for("boxed", "ten-is-no-honour")
        == reading_lines(Failure(rule="5.9", message=""))
        == []
    )


@pytest.mark.parametrize("name", [*BASES, *(each.names[0] for each in NAMED)])
def test_a_rule_set_that_equals_a_named_one_has_its_name(name):
    assert named_like(read_rule_set(name)) == name
    assert named_like(rules_from_table({"base": name, "options": {"rounds": 3}})) is None


def test_the_closest_rule_set_is_given_by_its_name_if_it_has_one():
    boxed, ids = BASES["boxed"], read_rule_set(LITERAL).house_rules
    whole, part = (rules_from_table({"base": "boxed", "house_rules": e}) for e in (ids, ids[1:]))
    heading = "The closest rule set, when asked for boxed"
    assert closest_heading(Closest(boxed, whole)) == f"{heading}, is {LITERAL}"
    assert closest_heading(Closest(boxed, part)) == heading
    assert closest_heading(Closest(boxed, boxed)) == heading


def test_an_engine_that_plays_to_the_letter_and_is_checked_as_boxed_is_told_so():
    literal = read_rule_set(LITERAL)
    result = check(Faulty(BASES["boxed"], plays=literal), seed=2, requests=3000)
    proved = [each for each in result.failures if each.house_rule]
    assert len(proved) >= 3 and {each.house_rule for each in proved} <= {*literal.house_rules}
    assert all(f"`--rules {LITERAL}`" in failure_text(each) for each in proved)


def test_a_check_gives_the_closest_rule_set_by_its_name():
    engine = Faulty(BASES["historic"], plays=read_rule_set("variation-2"))
    (closest,) = check(engine, seed=1, requests=1000).closest
    assert closest_heading(closest).endswith("when asked for historic, is variation-2")
