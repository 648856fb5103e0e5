"""A failure is announced when it is found, -x stops there, and the report fits a screen."""

from pathlib import Path

import pytest

from poch_conformance import InputError
from poch_conformance.checking.check import EXITED, Plan, check_link
from poch_conformance.ci.run import run_check
from poch_conformance.ci.settings import Settings
from poch_conformance.protocol.adapter import LocalLink
from poch_ref.options import BASES
from support import moody_adapter
from support.faults import Stacked
from support.runs import ANTE_FAULT, TIE_FAULT, broken, checked, engine, poch


def rules_of(result):
    return [each.rule for each in result.new_faults]


def test_a_failure_is_announced_long_before_the_search_ends():
    link, said = engine(ANTE_FAULT)(), []
    settings = Settings(seed=1, requests=2000)
    run_check(lambda: link, settings, say=lambda text: said.append((link.sent, text)))
    ((sent, text),) = said
    assert sent < 500 < link.sent and "perhaps of 2.1" in text


def test_x_stops_at_the_first_failure_and_passes_no_other_broken_rule(capsys):
    command = moody_adapter.command(ANTE_FAULT, TIE_FAULT)
    status, report = poch("check", "-x", "--seed=1", command=command)
    assert (status, broken(report)) == (1, ["2.1"]) and report["requests"] < 5000
    assert report["rules"]["4.6"]["status"] == "not-reached"
    assert Path(report["failures"][0]["transcript"]).is_file()
    assert "poch: a failure after" in capsys.readouterr().err


def test_x_goes_past_a_known_failure_and_one_that_is_left_out():
    both = engine(ANTE_FAULT, TIE_FAULT)
    assert checked(engine(ANTE_FAULT), baseline="known.toml", rewrite=True).passed
    assert checked(engine(ANTE_FAULT), baseline="known.toml", exitfirst=True).passed
    assert rules_of(checked(both, baseline="known.toml", exitfirst=True, requests=9000)) == ["4.6"]
    assert rules_of(checked(both, skip=("2",), exitfirst=True, requests=9000)) == ["4.6"]


def test_x_says_that_it_skipped_a_rule_set_after_a_failure_of_many_games():
    class StackedMore(Stacked):
        share = 0.5

    plan = Plan(rules=[BASES["modern"], BASES["historic"]], seed=1, requests=3000, exit_first=True)
    result = check_link(LocalLink(StackedMore(BASES["modern"])), plan)
    assert rules_of(result) == ["2.12"] and result.partial == EXITED


def test_x_changes_nothing_for_a_correct_engine():
    assert checked(engine(), exitfirst=True).rules == checked(engine()).rules


def test_x_writes_no_baseline():
    with pytest.raises(InputError, match="cannot go with -x"):
        checked(engine(), baseline="known.toml", rewrite=True, exitfirst=True)


@pytest.mark.parametrize(("faults", "most"), [((), 10), ((TIE_FAULT,), 30), ((ANTE_FAULT,), 30)])
def test_a_report_fits_a_screen_and_v_has_the_rest(faults, most, capsys):
    words, command = ("check", "--seed=1", "--requests=1200"), moody_adapter.command(*faults)
    poch(*words, command=command)
    short = capsys.readouterr().out
    poch(*words, "-v", command=command)
    whole = capsys.readouterr().out
    assert len(short.splitlines()) <= most and short.count("\nNOT REACHED") == 1
    assert all(each in whole and each not in short for each in ("not applicable", "cases"))
    if faults:
        assert short.index("plays as if") < short.index("expected") < short.index("replay")
