"""Engines whose computer players move by themselves (9.13)."""

import pytest
from msgspec.structs import replace

from poch_conformance import MadeMove, check
from poch_conformance.checking.replay import replay
from poch_conformance.checking.saved import save
from poch_conformance.identify.findings import identify_engine
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.report.html_report import to_html
from poch_conformance.report.terminal import failure_text
from poch_conformance.starter.smoke import smoke
from poch_ref import RuleSet
from poch_ref.options import BASES
from support.computer_players import App
from support.engines import Engine

pytestmark = pytest.mark.search

MODERN = BASES["modern"]


def smoked(engine):
    lines = []
    return smoke(LocalLink(engine), None, lines.append), "\n".join(lines)


@pytest.mark.parametrize(
    ("base", "habits"),
    [
        ("boxed", {"noisy": True, "legal": False}),
        ("historic", {"tells": "choices", "forced": "makes", "seeded": False}),
        ("modern", {"humans": (), "tells": "choices"}),
    ],
)
def test_a_correct_app_passes_and_the_report_says_what_it_plays_itself(base, habits):
    result = check(App(BASES[base], **habits), seed=1, requests=1200)
    assert result.passed
    assert any("The engine plays seats" in note for note in result.notes)
    assert smoked(App(BASES[base], **habits))[0] == 0


def test_no_rule_passes_that_only_a_refusal_could_show():
    rules = check(App(MODERN, humans=()), seed=1, requests=600).rules
    assert rules["8.5"].status == "not-reached"
    assert "does not play itself" in rules["8.5"].reason


@pytest.mark.parametrize("name", ["call-needs-no-set", "runs-skip-gaps"])
@pytest.mark.parametrize("humans", [(0,), ()])
def test_a_fault_in_its_own_moves_is_found_saved_and_replayed(name, humans, tmp_path):
    fault = known_misreadings()[name]

    def app(*faults):
        return App(fault.rules, faults, humans=humans, tells="choices")

    result = check(app(fault), seed=1, requests=1200)
    (failure,) = result.failures
    assert failure.rule == fault.rule and name in failure.marks and failure.repeatable
    assert fault.rule in to_html(result)
    path = save(failure, tmp_path).transcript
    assert [each.rule for each in replay(LocalLink(app(fault)), path).failures] == [fault.rule]
    assert not replay(LocalLink(app()), path).failures


def test_a_move_that_it_tells_of_and_may_not_make_is_blamed_on_its_rule():
    class Overbids(App):
        def go_to(self, game):
            state = super().go_to(game)
            made = [
                MadeMove(each.seat, "bet 0") if each.move == "bet 1" else each
                for each in state.made
            ]
            return replace(state, made=tuple(made))

    (failure,) = check(Overbids(MODERN), seed=1, requests=1000).failures
    assert failure.rule == "5.3"
    assert "`bet 0` from seat" in failure_text(failure)


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize("humans", [(0,), ()])
def test_an_app_that_does_not_tell_its_moves_is_told_so_and_blamed_for_nothing(base, humans):
    result = check(App(BASES[base], humans=humans, tells="nothing"), seed=1)
    assert (result.exit_status, result.failures) == (2, ())
    assert "`made`" in result.error
    status, said = smoked(App(BASES[base], humans=humans, tells="nothing"))
    assert status == 2 and "`made`" in said


@pytest.mark.parametrize("name", ["lap-ends-before-the-dealer", "seat-0-speaks-first"])
def test_an_engine_that_skips_a_seat_is_not_taken_for_an_app(name):
    fault = known_misreadings()[name]
    result = check(Engine(fault.rules, [fault], can=(), forced="makes"), seed=1, requests=1500)
    assert [failure.rule for failure in result.failures] == [fault.rule]


@pytest.mark.parametrize("mask", [(), ("??",)])
def test_smoke_tells_an_engine_that_hides_hands_from_the_suite(mask):
    class Hides(Engine):
        def show(self, game):
            state = super().show(game)
            hands = state.hands and (state.hands[0], *[mask] * (len(state.hands) - 1))
            return replace(state, hands=hands)

    status, said = smoked(Hides(MODERN))
    assert status == 1 and "belongs in the reply to `view`" in said


def test_identify_follows_the_engines_own_moves():
    rules = RuleSet.of("modern", ante_chips=2, stop_payment=1)
    found = identify_engine(LocalLink(App(rules, tells="choices")), 1, 500)
    assert (found.fits, found.rules) == (True, rules)
