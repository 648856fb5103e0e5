"""Game records (9.15): audit, narrate, identify and replay."""

import io
import json
import re
from pathlib import Path

import pytest

from poch_conformance import audit
from poch_conformance.checking.identify_file import identify_file
from poch_conformance.checking.replay import replay
from poch_conformance.cli.main import main
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.misreadings.played_rules import with_house_rules
from poch_conformance.protocol.account import Account
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.named_rule_sets import NAMED
from poch_conformance.protocol.rulesets import read_rule_set
from poch_conformance.protocol.transcript import read_transcript
from poch_conformance.report.console import Console
from poch_conformance.report.html_report import to_html
from poch_conformance.report.narration import narrate
from poch_conformance.report.terminal import failure_text
from poch_ref import RuleSet
from poch_ref.options import BASES
from support.computer_players import app_log, records_of, write_records
from support.engines import Engine

TRANSCRIPTS = Path(__file__).parents[2] / "conformance/examples/transcripts"

# Each pays 9. Seat 0 wins its own 1, the centre's 2 and poch's 2, then 5 for the cards left.
ROUND = """\
base = "boxed"
options = { deal = "five" }
players = 2
steps = [
  { hands = ["7c 8c 9c Tc Jc", "7d 8d 9d Td Jd"], turned = "7h" },
  "0: bet 1",
  "1: pass",
  { expect = { turn = 0, stacks = [45, 41] } },
  "0: play 7c",
  { expect = { stacks = [50, 36] } },
]
"""


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "game.toml").write_text(text, encoding=encoding, newline="")
        return tmp_path / "game.toml"

    return write


@pytest.mark.parametrize("name", [*BASES, *(each.names[0] for each in NAMED)])
def test_a_correct_log_passes_under_every_named_rule_set(name, tmp_path):
    games = app_log(read_rule_set(name), games=3) + app_log(
        read_rule_set(name), games=3, tells="choices"
    )
    result = audit(write_records(tmp_path / "log.json", games))
    assert result.passed and result.rules["6.26"].status == "pass"


@pytest.mark.parametrize(
    ("name", "rules"), [("papergames", []), ("trumpcards", ["2.9", "4.6"]), ("poch1441", ["7.11"])]
)
def test_the_public_transcripts_as_records(name, rules, tmp_path):
    games = records_of(read_transcript(Account(TRANSCRIPTS / f"{name}.jsonl")))
    result = audit(write_records(tmp_path / "log.json", games))
    assert [failure.rule for failure in result.failures] == rules


@pytest.mark.parametrize(
    "name",
    [
        "marriage-in-any-suit",
        "lowest-card-must-be-led",
        "deal-never-passes",
        "centre-is-never-won",
        "one-chip-from-each-seat",
        "seat-after-the-poch-winner-leads",
    ],
)
def test_a_fault_in_a_log_is_blamed_on_its_rule_alone(name, tmp_path):
    fault = known_misreadings()[name]
    result = audit(write_records(tmp_path / "log.json", app_log(fault.rules, [fault], games=16)))
    breaks = name != "lowest-card-must-be-led"  # a log cannot show a move that was never offered
    assert [(f.rule, f.house_rule) for f in result.failures] == [(fault.rule, name)] * breaks
    assert "Poch" in to_html(result)


def test_readings_that_a_log_cannot_tell_apart_are_all_named(tmp_path):
    fault = known_misreadings()["set-is-needed-only-to-open"]
    log = write_records(tmp_path / "log.json", app_log(fault.rules, [fault], games=16))
    (failure,) = audit(log).failures
    assert (failure.rule, failure.house_rule) == (fault.rule, None)
    assert fault.id in failure.fits[0] and "call-needs-no-set" in failure.fits[1]


@pytest.mark.parametrize(
    ("right", "wrong", "rule", "line", "step"),
    [
        ("[50, 36]", "[53, 33]", "6.26", 10, 6),
        ("[45, 41]", "[41, 45]", "5.30", 8, 4),
        ("[50, 36]", "[500, 36]", "8.1", 10, 6),
        ("0: bet 1", "0: pass", "5.4", 6, 2),
        ("0: play 7c", "1: play 7d", "6.2", 9, 5),
        ('"1: pass"', '{ refused = "1: pass" }', "5.8", 7, 3),
    ],
)
def test_a_fault_is_given_with_its_line_and_step(written, right, wrong, rule, line, step):
    (failure,) = audit(written(ROUND.replace(right, wrong))).failures
    assert (failure.rule, failure.line, failure.step) == (rule, line, step)
    assert f"line {line}, step {step}" in failure_text(failure)


def test_chips_that_the_record_never_gives_earn_no_pass(written):
    assert audit(written(ROUND)).rules["6.26"].status == "pass"
    bare = "\n".join(line for line in ROUND.splitlines() if "expect" not in line)
    assert audit(written(bare)).rules["6.26"].status == "not-reached"


@pytest.mark.parametrize(
    "typed",
    [
        ROUND.replace("Tc", "10C").replace("Td", " td,").replace("7h", "7♥"),
        ROUND.replace('"0: bet 1",', '" 0 :Bet  1" # it must, [really]').replace(
            "play 7c", "PLAY 7C"
        ),
        "# my game\r\n" + ROUND.replace("\n", "\r\n").replace("stacks", "Stacks"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_reads_as_people_type_it(written, typed, encoding):
    assert audit(written(typed, encoding)).rules == audit(written(ROUND)).rules


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("play 7c", "play 7x", "game.toml:9: step 5.*play 7x"),
        ("1: pass", "2: pass", "game.toml:7: step 3.*no seat 2"),
        ('"1: pass"', '"1: pass', "not closed|step 3"),
        ("turn = 0", "trun = 0", "step 4.*unknown key 'trun'"),
        ("[50, 36]", "[50]", "`stacks` has length 1"),
        ("players = 2", "plyers = 2", 'game.toml:1: unknown key.*Did you mean "players"'),
        ("players = 2", "players = 12", "cannot be set up"),
        ('base = "boxed"\noptions = { deal = "five" }', "", "names no `base`"),
    ],
)
def test_a_record_that_cannot_be_read_gets_its_cause(written, right, wrong, cause, capsys):
    assert main(["audit", str(written(ROUND.replace(right, wrong)))]) == 2
    assert re.search(cause, "".join(capsys.readouterr()))


def test_json_may_be_indented_with_its_keys_in_any_order(tmp_path):
    games = app_log(BASES["modern"], games=2)
    turned = [dict(reversed(game.items())) | {"meta": {"date": "today"}} for game in games]
    (tmp_path / "pretty.json").write_text(json.dumps(turned, indent=2))
    plain = audit(write_records(tmp_path / "log.json", games))
    assert plain.passed and audit(tmp_path / "pretty.json").rules == plain.rules


def test_a_record_is_narrated_with_the_moves_that_it_leaves_out(written):
    told = io.StringIO()
    narrate(Account(written(ROUND.replace("50, 36", "53, 33"))), None, Console(told))
    assert "FAULT at line 10, step 6" in told.getvalue()
    narrate(Account(written(ROUND)), None, Console(told))
    assert "Seat 0 plays the jack of clubs" in told.getvalue()


def test_a_record_is_a_regression_test(written):
    rules, fault = RuleSet.of("boxed", deal="five"), known_misreadings()["one-chip-from-each-seat"]
    assert replay(LocalLink(Engine(rules, forced="makes")), written(ROUND)).passed
    failures = replay(LocalLink(Engine(rules, [fault])), written(ROUND)).failures
    assert [each.rule for each in failures] == ["6.26"]
    assert replay(LocalLink(Engine(rules, can=())), written(ROUND)).exit_status == 2
    wrong = replay(LocalLink(Engine(rules)), written(ROUND.replace("50, 36", "53, 33")))
    assert wrong.exit_status == 2 and "step 6 of the record" in wrong.error


@pytest.mark.search
@pytest.mark.parametrize(
    ("rules", "ids"),
    [
        (RuleSet.of("modern", card_payment=2, turned_card="dealer"), []),
        (RuleSet.of("boxed", ante_chips=2, centre_ante=False), []),
        (BASES["modern"], ["marriage-in-any-suit"]),
    ],
)
def test_identify_finds_the_rule_set_of_a_log_whichever_it_names(rules, ids, tmp_path):
    games = app_log(rules, [known_misreadings()[each] for each in ids], games=12, tells="choices")
    path = write_records(tmp_path / "log.json", [game | {"options": {}} for game in games])
    found = identify_file(path)
    assert found.fits and found.rules == with_house_rules(rules, ids)
