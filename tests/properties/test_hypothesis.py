"""Hypothesis finds faults by itself: as a phase of a check, and in a user's own tests."""

import re
import sys
from unittest import SkipTest

import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import RuleBasedStateMachine, run_state_machine_as_test
from msgspec.structs import replace

from poch_conformance import InputError, State, Unsupported, check
from poch_conformance.checking.check import Plan, check_link
from poch_conformance.properties import hand_order_test, law, state_machine
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.referee.result import GIVEN, MACHINE
from poch_ref.options import BASES
from support.engines import BARE, Engine
from support.faults import all_faults
from support.trials import correct_engine

SEEDED = settings(
    derandomize=True, database=None, deadline=None, phases=[Phase.generate, Phase.shrink]
)
SERVE = [sys.executable, "-m", "poch_conformance", "serve"]


def run(machine, examples=100):
    effort = settings(machine.TestCase.settings, max_examples=examples, stateful_step_count=15)
    seeded = {name: getattr(SEEDED, name) for name in ("derandomize", "database", "phases")}
    run_state_machine_as_test(machine, settings=settings(effort, **seeded))


def failure_of(test, *arguments):
    with pytest.raises(AssertionError) as failure:
        test(*arguments)
    notes = "\n".join(getattr(failure.value, "__notes__", ()))
    steps = re.findall(r"^state\.(?!the_reply_is_right|teardown)(\w+)", notes, re.MULTILINE)
    return str(failure.value), steps


@pytest.mark.search
@pytest.mark.parametrize(
    "name",
    [
        "marriage-pool-is-not-emptied",
        "unpaid-chips-are-made-up",
        "turned-card-joins-the-play-out",
        "wrong-card-of-the-rank-is-laid",
        "refused-bet-costs-a-chip",
        "call-is-always-listed",
        "only-the-least-bet-is-listed",
        "lowest-set-beats-the-highest",
        "first-group-listed-is-the-set",
    ],
)
def test_the_phase_alone_catches_faults_of_each_property(name):
    fault = all_faults()[name]
    result = check(fault.build(), seed=1, requests=5000, search="hypothesis")
    assert [each.rule for each in result.failures] == [fault.rule]
    assert set(result.cases) == {MACHINE, GIVEN}


@pytest.mark.search
@pytest.mark.parametrize("seed", range(10))
def test_the_phase_alone_passes_a_correct_engine(seed):
    result = check(correct_engine(seed), seed=seed, requests=1500, search="hypothesis")
    assert (result.verdict, result.requests <= 1500) == ("pass", True)


@pytest.mark.search
@pytest.mark.parametrize("ending", ["the budget", "Ctrl-C", "every table declined"])
def test_the_phase_can_end_at_any_request(ending):
    class Ending(Engine):
        def new(self, request):
            declines = ending == "every table declined" and link.sent > last
            return Unsupported("no") if declines else super().new(request)

        def move(self, request):
            if ending == "Ctrl-C" and link.sent >= last:
                raise KeyboardInterrupt
            return super().move(request)

    for last in range(20, 400, 13):
        link = LocalLink(Ending(BASES["boxed"]))
        requests = last if ending == "the budget" else 5000
        result = check_link(link, Plan(seed=2, requests=requests, search="hypothesis"))
        assert not result.failures and result.requests < 5000 - 400
        assert result.partial == ("interrupted" if ending == "Ctrl-C" else None)


def test_a_check_has_both_parts_unless_one_is_chosen():
    def kinds(**search):
        return set(check(Engine(BASES["boxed"]), seed=1, requests=2000, **search).cases)

    assert kinds() - kinds(search="directed") == {MACHINE, GIVEN}
    with pytest.raises(InputError, match="one of all, hypothesis, directed"):
        kinds(search="quick")


class LosesAChipInARaise(Engine):
    def move(self, request):
        raises = self.game.phase == "bet" and any(self.game.stage.stakes)
        reply = super().move(request)
        if raises and request.move.startswith("bet") and isinstance(reply, State):
            return replace(reply, stacks=(reply.stacks[0] - 1, *reply.stacks[1:]))
        return reply


@pytest.mark.parametrize(
    "engine",
    [
        lambda: LosesAChipInARaise(BASES["historic"]),
        lambda: all_faults()["pools-vanish-between-rounds"].build(),
    ],
    ids=["in a raise", "between rounds"],
)
def test_the_state_machine_shrinks_a_lost_chip_to_a_few_steps(engine):
    text, steps = failure_of(run, state_machine(engine))
    assert text.startswith("FAIL 8.1 Chips are conserved")
    assert steps[0] == "new_game" and 2 <= len(steps) <= 8


def test_the_state_machine_names_a_rule_of_the_game_through_a_command():
    machine = state_machine([*SERVE, "--misread", "dealer-speaks-first"], "boxed")
    assert issubclass(machine, RuleBasedStateMachine)
    assert failure_of(run, machine)[0].startswith("FAIL 5.1 ")


def test_the_state_machine_reports_a_crash():
    class Crashing(Engine):
        def move(self, request):
            raise RuntimeError("no moves today")

    text, _ = failure_of(run, state_machine(Crashing(BASES["boxed"])))
    assert text.startswith("FAIL 9.5 ") and "no moves today" in text


def test_the_state_machine_holds_an_engine_to_a_law_of_your_own():
    @law("no-big-pot")
    def no_big_pot(before, request, after):
        assert after.pools.get("poch", 0) < 40

    machine = state_machine(Engine(BASES["modern"]), properties=no_big_pot)
    assert failure_of(run, machine)[0].startswith("FAIL no-big-pot")


@pytest.mark.parametrize("habits", [{}, BARE, {"forced": "sometimes", "seeded": False}])
@pytest.mark.parametrize("base", BASES)
def test_the_state_machine_passes_a_correct_engine_even_if_it_ignores_seeds(base, habits):
    engine = Engine(BASES[base], **habits)
    run(state_machine(engine, base), 15)
    assert engine.game.table.rules == BASES[base]


def test_the_state_machine_does_not_pass_an_engine_that_plays_nothing():
    class Declining(Engine):
        def new(self, request):
            return Unsupported("no")

    with pytest.raises(InputError, match="sets up no table"):
        run(state_machine(Declining(BASES["boxed"])))


def test_the_order_of_hands_is_skipped_without_the_ability():
    with pytest.raises(SkipTest, match="cannot `rank`"):
        hand_order_test(Engine(BASES["boxed"], can=()))()


def test_both_are_ordinary_tests_in_a_users_file(pytester):
    pytester.makepyfile(
        f"""
        from hypothesis import Phase, settings
        from poch_conformance.properties import hand_order_test, state_machine

        quick = dict(max_examples=20, stateful_step_count=8, derandomize=True, database=None)
        settings.register_profile("quick", phases=[Phase.generate, Phase.shrink], **quick)
        settings.load_profile("quick")
        SERVE = {SERVE!r}

        TestEngine = state_machine(SERVE, "modern").TestCase
        test_order = hand_order_test(SERVE)
        test_wrong_order = hand_order_test([*SERVE, "--misread", "side-cards-are-taken-as-listed"])
        """
    )
    run = pytester.runpytest_subprocess()
    run.assert_outcomes(passed=2, failed=1)
    run.stdout.fnmatch_lines(["*FAIL 8.9 *"])
