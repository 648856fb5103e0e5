"""The games of three public engines, and transcripts that are odd in every way."""

import json
import random
from pathlib import Path

import pytest

from poch_conformance import InputError, audit
from poch_conformance.protocol.rulesets import rules_from_json
from poch_conformance.report.json_report import to_json
from support.engines import random_rules

FOLDER = Path(__file__).parents[2] / "conformance" / "examples" / "transcripts"


def messages(name):
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text().splitlines()]


def saved(tmp_path, lines):
    path = tmp_path / "game.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


@pytest.mark.parametrize(
    ("name", "findings"),
    [("papergames", []), ("trumpcards", [("2.9", 6), ("4.6", 448)]), ("poch1441", [("7.11", 500)])],
)
def test_the_public_engines_have_exactly_their_known_faults(name, findings):
    result = audit(FOLDER / f"{name}.jsonl")
    assert [(failure.rule, failure.line) for failure in result.failures] == findings
    assert result.verdict == ("fail" if findings else "pass")
    assert result.requests == len(messages(name)) // 2
    assert result.rules["2.12"].status == "not-reached"


def test_no_option_is_offered_for_a_fault_that_none_explains():
    assert [failure.option for failure in audit(FOLDER / "trumpcards.jsonl").failures] == [
        None,
        None,
    ]


def test_the_option_that_explains_an_engine_is_named():
    claim = messages("papergames")[1]["rules"][0]
    rules = rules_from_json({**claim, "options": {**claim["options"], "raise_step": "any"}})
    (failure,) = audit(FOLDER / "papergames.jsonl", rules).failures
    assert (failure.rule, failure.option) == ("5.10", 'raise_step = "one"')


def test_a_rule_that_no_game_met_is_not_passed(tmp_path):
    result = audit(saved(tmp_path, messages("papergames")[:6]))
    statuses = {
        number: result.rules[number].status for number in ("2.1", "3.1", "4.6", "6.26", "6.5")
    }
    assert statuses == {
        "2.1": "pass",
        "3.1": "pass",
        "4.6": "not-reached",
        "6.26": "not-reached",
        "6.5": "not-applicable",
    }


def test_games_that_name_no_rule_set_are_never_a_pass(tmp_path):
    lines = [{k: v for k, v in line.items() if k != "rules"} for line in messages("papergames")[2:]]
    result = audit(saved(tmp_path, lines))
    assert result.verdict == "error"
    assert "poch identify" in result.error


def test_the_laws_judge_games_that_name_no_rule_set(tmp_path):
    lines = [
        {k: v for k, v in line.items() if k != "rules"} for line in messages("papergames")[2:8]
    ]
    lines[-1]["state"]["stacks"][0] -= 1
    assert [(f.rule, f.line) for f in audit(saved(tmp_path, lines)).failures] == [("8.1", 6)]


@pytest.mark.parametrize("kept", [slice(0, 2), slice(4, 12)])
def test_a_transcript_without_a_new_game_is_never_a_pass(tmp_path, kept):
    assert audit(saved(tmp_path, messages("papergames")[kept])).verdict == "error"


def damage(value, chance):
    """Change one thing, somewhere inside a message."""
    if isinstance(value, dict | list) and value:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if key in ("id", "op", "rules"):
            return value
        if chance.random() < 0.15:
            del value[key]
        else:
            value[key] = damage(value[key], chance)
        return value
    if isinstance(value, int):
        return chance.choice([0, 1, 2, 3, -1, value + 1, value - 1, 10**6])
    words = ["deal", "ante", "bet", "play", "over"] if value in ("deal", "bet", "play") else None
    return chance.choice(words or ["Ah", "7c", "2d", "pass", "call", "bet 2", "suit h", "ante"])


@pytest.mark.search
@pytest.mark.parametrize("seed", range(12))
def test_no_damage_makes_the_referee_raise(tmp_path, seed):
    chance, judged = random.Random(seed), 0
    text = json.dumps(messages(["papergames", "trumpcards", "poch1441"][seed % 3])[:140])
    for _ in range(12):
        lines = json.loads(text)
        for line in chance.sample(lines, chance.randint(1, 4)):
            damage(line, chance)
        rules = random_rules(chance) if chance.random() < 0.3 else None
        try:
            judged += bool(json.loads(to_json(audit(saved(tmp_path, lines), rules)))["verdict"])
        except InputError as error:
            assert "game.jsonl" in str(error)
    assert judged
