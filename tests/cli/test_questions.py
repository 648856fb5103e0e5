"""`poch explain` with a question. The questions and their answers are model-written."""

import re
import sqlite3
from pathlib import Path

import pytest

from poch_conformance.cli.main import main
from poch_conformance.errors import InputError
from poch_conformance.report.everyday_words import EVERYDAY_WORDS
from poch_conformance.report.rule_subjects import RULE_SUBJECTS
from poch_conformance.report.search import search
from poch_conformance.report.text_index import TextIndex
from poch_conformance.spec.rules import spec_rules

LINES = Path(__file__).with_name("questions.txt").read_text(encoding="utf-8").splitlines()
QUESTIONS = dict(line.split(" | ") for line in LINES if not line.startswith("#"))


@pytest.fixture
def ask(capsys):
    def output(*words):
        assert main(["explain", *map(str, words)]) == 0
        return capsys.readouterr().out

    return output


def names(text):
    return re.findall(r"^  (A\d+|\d\.\d+) ", text, re.MULTILINE)


def test_nine_questions_in_ten_are_answered_among_the_first_three():
    missed = [
        question
        for question, answers in QUESTIONS.items()
        if not any(page.name.split()[0] in answers.split() for page in search(question)[:3])
    ]
    assert len(missed) <= len(QUESTIONS) // 10, missed


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("tie", "4.9 4.10"),
        ("cannot pay", "A23 A32 A53"),
        ("Can\u2019t pay!", "A23 A32 A53"),
        ("joker", "1.2 A76"),
        ("is the ace = 1 when counting", "6.15"),
    ],
)
def test_the_matches_include(ask, question, wanted):
    assert {*wanted.split()} <= {*names(ask(question))}


def test_an_answer_is_short_and_says_how_to_go_on(ask):
    text = ask("who", "bets", "first?")
    assert "5.1   The eldest speaks first\n        The eldest has the first turn" in text
    assert text.endswith(f"To see one in full: poch explain {names(text)[0]}\n")
    assert len(text.splitlines()) < 25


def test_a_section_is_found_and_can_be_seen_in_full(ask):
    assert "1441" in ask(ask("where was it invented").rpartition("poch explain ")[2])


@pytest.mark.parametrize(
    ("game", "own", "other"), [("boxed", "4.9", "4.10"), ("historic", "4.10", "4.9")]
)
def test_the_chosen_game_comes_first(ask, game, own, other):
    text = ask("who wins ties", "--rules", game)
    assert own in names(text)[:2]
    assert other not in names(text) or re.search(rf"{other} .* \(not in this game\)", text)


def test_a_house_rule_is_told_with_the_rule_that_it_changes(ask, tmp_path):
    path = tmp_path / "ours.toml"
    path.write_text('base = "boxed"\nhouse_rules = ["last-tied-seat-wins"]\n')
    assert "House rule last-tied-seat-wins, which prevails" in ask("tie", "--rules", path)


@pytest.mark.parametrize(
    "text",
    [
        *('"', '"tie', "*", "tie*", "-", "a - b", "NEAR", "NEAR(tie pot, 2)", "tie AND", "NOT", ""),
        *("title:tie", "^", "what is the", "кто выиграл", "谁赢", "🂡", "\udcff tie", "\x1b[2J tie"),
        *("tie\n::error::x", "\u0345", "pot " * 5000, "x" * 50_000, "=", "² ½"),
    ],
    ids=lambda text: ascii(text[:20]),
)
@pytest.mark.parametrize("before", ["", "house rules "])
def test_any_text_gets_an_answer_or_a_message(capsys, before, text):
    status = main(["explain", before + text])
    out, err = capsys.readouterr()
    assert (status, bool(out), err[:6]) in [(0, True, ""), (2, False, "poch: ")]
    assert "\x1b" not in out + err and not re.search(r"^ *::", out + err, re.MULTILINE)
    assert "Traceback" not in err


def test_sqlite_without_fts5_is_a_clear_error(monkeypatch):
    class Plain:
        def execute(self, statement):
            raise sqlite3.OperationalError("no such module: fts5")

    monkeypatch.setattr(sqlite3, "connect", lambda _: Plain())
    with pytest.raises(InputError, match="needs SQLite with FTS5"):
        TextIndex([])


def test_the_subjects_are_those_of_rules():
    assert RULE_SUBJECTS.keys() <= spec_rules().keys()


def test_the_everyday_words_are_plain_lower_case():
    phrases = [each for typed, said in EVERYDAY_WORDS.items() for each in (typed, *said)]
    assert [each for each in phrases if not re.fullmatch(r"[a-z0-9]+( [a-z0-9]+)*", each)] == []
