"""Following a game under many rule sets at once, against following it under each."""

from itertools import product

import attrs
import pytest

from poch_conformance.identify.rule_set_space import just, union
from poch_conformance.identify.symbolic_logic import SymbolicLogic
from poch_conformance.identify.symbolic_table import SymbolicTable
from poch_conformance.misreadings.rewire import REFERENCE
from poch_conformance.protocol.messages import DealRequest, MoveRequest
from poch_conformance.protocol.notation import state_of
from poch_conformance.records.read import RecordStep
from poch_conformance.records.rounds import RecordedRound, follow_round
from poch_conformance.spec.examples import RefusedStep
from poch_ref import RuleSet, new_game

HANDS = ("7c 8c 9c Tc Jc", "7d 8d 9d Td Jd")
DEAL = DealRequest(tuple(tuple(hand.split()) for hand in HANDS), "7h")
RULE_SETS = [
    RuleSet.of("boxed", deal="five", max_stake=limit, card_payment=price, centre_ante=centre)
    for limit, price, centre in product((0, 1, 2), (1, 2), (True, False))
]


@pytest.mark.parametrize(
    ("opening", "broken"),
    [
        ([MoveRequest(0, "bet 1")], 0),
        ([MoveRequest(0, "bet 2")], 4),
        ([MoveRequest(0, "bet 3")], 8),
        ([], 8),  # the bet may be left out only where it is forced
        ([RefusedStep(MoveRequest(0, "bet 3")), MoveRequest(0, "bet 2")], 8),
    ],
)
def test_each_rule_set_gets_the_course_that_it_gets_alone(opening, broken):
    steps = DEAL, *opening, MoveRequest(1, "pass"), MoveRequest(0, "play 7c")
    recorded = RecordedRound(
        tuple(RecordStep(step, 0, 0) for step in steps), next_deal=RecordStep(DEAL, 0, 0)
    )

    def outcome(logic, game):
        course = follow_round(logic, game, recorded)
        return course.broke, course.games[-1].stacks, course.games[-1].pools

    table, start = SymbolicTable(2), new_game(RULE_SETS[0], 2, dealer=1)
    point = attrs.evolve(start, table=table.table), union(map(just, RULE_SETS))
    together = SymbolicLogic(table, state_of(start), state_of(start)).each([point], outcome)
    alone = [outcome(REFERENCE, new_game(rules, 2, dealer=1)) for rules in RULE_SETS]
    for rules, expected in zip(RULE_SETS, alone, strict=True):
        assert [found for found, space in together if space & just(rules)] == [expected]
    assert sum(broke is not None for broke, _, _ in alone) == broken
