"""Identifying live engines. tools/measure_identify.py does the same on 100 rule sets."""

import io

import pytest

from poch_conformance.errors import InputError
from poch_conformance.identify.findings import identify_engine
from poch_conformance.identify.output import print_identification
from poch_conformance.identify.rule_set_space import NO_LIMIT, code_of, holds
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.messages import Unsupported
from poch_ref import RuleSet, new_game
from support.engines import BARE, Engine
from support.hidden import hidden_rules, score

pytestmark = pytest.mark.search


class Exacting(Engine):
    """Fails on `rules`, and on a set-up that its own rules refuse at a table that it seats."""

    def new(self, request):
        assert request.rules is None
        if request.players <= 6 and request.players > 2:
            new_game(self.claims[0], request.players, stacks=request.stacks, pools=request.pools)
        return super().new(request)


def identify(engine, requests=50_000):
    return identify_engine(LocalLink(engine), 1, requests)


def with_status(found, status):
    return [name for name, verdict in found.options.items() if verdict.status == status]


def ruled_out(found, rules):
    return [
        name
        for name, verdict in found.options.items()
        if verdict.left and not holds(verdict.left, code_of(name, getattr(rules, name)))
    ]


def test_with_all_abilities_the_hidden_options_come_back():
    result = score(rules := hidden_rules(5), seed=5)
    unbounded = [name for name in ("max_stake", "rounds") if not getattr(rules, name)]
    assert (result.missed, result.wrong, result.undecided) == ([], [], unbounded)


def test_stacks_that_two_bases_could_give_do_not_use_up_the_requests():
    result = score(RuleSet.of("boxed", start_chips=30, deal="five", rounds=2), seed=1)
    assert not result.missed and result.requests < 10_000


def test_with_no_ability_most_options_are_decided_and_none_wrongly():
    result = score(hidden_rules(11), seed=11, bare=True, requests=3000)
    assert result.wrong == []
    assert len(result.undecided) <= 0.2 * len(result.effective)


def test_large_numbers_and_a_pack_that_grows_are_found_without_legal_moves():
    numbers = {"rounds": 17, "max_stake": 237, "stop_payment": 41}
    rules = RuleSet.of("historic", pack="smallest-german", **numbers)
    found = identify(Exacting(rules, legal=False, forced="sometimes", terse=True))
    assert (found.fits, found.rules, with_status(found, "undecided")) == (True, rules, [])


def test_a_pack_that_is_smaller_at_one_table_only_is_found():
    rules = RuleSet.of("historic", pack="smallest-french", sequence="any-run", rounds=1)
    assert identify(Engine(rules), 1200).rules.pack == "smallest-french"


def test_a_missing_limit_is_only_bounded_and_an_idle_option_is_said_to_be_so():
    found = identify(Exacting(RuleSet.of("boxed")))
    assert found.rules == RuleSet.of("boxed")
    assert with_status(found, "undecided") == ["max_stake", "rounds"]
    ((fewest, most),) = found.options["rounds"].left
    assert fewest > 30 and most == NO_LIMIT
    assert with_status(found, "alike") == ["pack"]
    assert with_status(found, "no-effect") == ["turned_combines", "stop_payment"]
    text = io.StringIO()
    print_identification(found, text)
    assert "can only bound one from below" in text.getvalue()


@pytest.mark.parametrize(
    ("fault", "unfit"),
    [("side-cards-are-added-up", ["tie_break"]), ("seat-with-a-stake-may-not-fold", [])],
)
def test_a_house_rule_costs_only_its_own_option(fault, unfit):
    misreading = known_misreadings()[fault]
    found = identify(Engine(misreading.rules, [misreading]), 4000)
    assert (found.exit_status, with_status(found, "fits-no-value")) == (1, unfit)
    assert [each.rule for each in found.deviations] == [misreading.rule]
    assert set(with_status(found, "undecided")) <= {"max_stake", "rounds"}
    assert ruled_out(found, misreading.rules) == []


def test_few_requests_leave_options_undecided_and_none_wrong():
    rules = RuleSet.of("modern", ties="split", need_set=False, leftover="split")
    found = identify(Engine(rules, **BARE), 60)
    assert found.requests <= 60 and found.fits
    assert "ties" in with_status(found, "undecided")
    assert ruled_out(found, rules) == []


def test_ctrl_c_gives_what_is_known():
    class Interrupted(Engine):
        def move(self, request):
            if request.id > 100:
                raise KeyboardInterrupt
            return super().move(request)

    found = identify(Interrupted(RuleSet.of("modern")))
    assert "interrupted" in found.partial and found.exit_status == 2
    assert "deal" in with_status(found, "decided")


def test_an_engine_that_starts_no_game_cannot_be_identified():
    class Idle(Engine):
        def new(self, request):
            return Unsupported("name a rule set")

    with pytest.raises(InputError, match="Nothing could be identified"):
        identify(Idle(RuleSet.of("modern")))
