"""Every example, whose results come from its rule's text, holds for the reference and referee."""

import json

import attrs
import pytest

from poch_conformance.auditing import audit_exchanges
from poch_conformance.checking.shuffle import Sample
from poch_conformance.misreadings.rewire import REFERENCE
from poch_conformance.protocol.codec import decode_reply, decode_request, table_after
from poch_conformance.protocol.messages import DealRequest, Exchange, PlayRequest
from poch_conformance.protocol.states import same_hands
from poch_conformance.protocol.valid_deals import deal_faults
from poch_conformance.records.rounds import Course
from poch_conformance.referee.referee import Referee
from poch_conformance.spec import examples
from poch_conformance.spec.rules import spec_rules
from poch_ref import RuleSet, compare_hands


def every(kind):
    found = [each for each in examples.load_examples() if isinstance(each, kind)]
    return pytest.mark.parametrize("example", found, ids=lambda each: f"{each.rule}-{each.name}")


def rules_of(example):
    rules = RuleSet.of(example.base, **example.options)
    assert spec_rules()[example.rule].applies_to(attrs.asdict(rules))
    return rules


@every(examples.GameExample)
def test_game(example):
    """An example is judged as a record is, but may leave out no forced move."""
    course = Course([example.opening])
    assert example.opening.table.rules == rules_of(example)
    for step in example.steps:
        game, length = course.games[-1], len(course.games)
        if isinstance(step, DealRequest):
            assert not deal_faults(game, step.hands, step.turned)
        elif isinstance(step, examples.RefusedStep):
            assert REFERENCE.veto(game, step.request) == step.rule
        elif isinstance(step, examples.Expect) and step.hands is not None:
            assert same_hands(game.hands, step.hands)  # a state has none between rounds
        assert not course.take(REFERENCE, step).broke, step
        assert len(course.games) == length + isinstance(step, PlayRequest), step


@every(examples.RankExample)
def test_comparison(example):
    assert compare_hands(rules_of(example), example.trump, *example.hands) == example.order


def exchanges_of(example):
    players = None
    for asked, answered in example.wire:
        request = decode_request(asked.encode())
        reply = decode_reply(request, answered.encode(), players)
        players = table_after(request, reply, players)
        yield Exchange(request, reply, json.loads(asked)["id"])


@every(examples.WireExample)
def test_exchange(example):
    rules, exchanges = rules_of(example), list(exchanges_of(example))
    broken = [failure.rule for failure in audit_exchanges(exchanges, rules).failures]
    referee, sample = Referee(rules), Sample()
    for exchange in exchanges * example.times:
        referee.judge(exchange)
        if referee.dealt is exchange.reply:
            sample.add(referee.start, referee.dealt)
    broken += ["2.12"] if sample.bias() else []
    assert broken == ([example.breaks] if example.breaks else [])
