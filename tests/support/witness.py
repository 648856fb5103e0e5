"""Plays a witness of the register under one of its readings."""

from collections.abc import Iterable

import attrs

from poch_conformance.misreadings.played_rules import logic_of
from poch_conformance.misreadings.rewire import Logic
from poch_conformance.protocol.messages import MoveRequest, PlayRequest
from poch_conformance.protocol.notation import move_text
from poch_conformance.protocol.valid_deals import deal_faults
from poch_conformance.report.witnesses import opening_under, rules_under
from poch_conformance.spec.examples import GameExample
from poch_conformance.spec.register import Witness, WitnessOutcome
from poch_ref import Game, IllegalMove, InvalidSetup, RuleSet


def play_witness(witness: Witness, reading: str) -> WitnessOutcome:
    """What happens under this reading, told in the terms of the outcome that the witness states."""
    game, rules = witness.game, rules_under(witness, reading)
    logic = logic_of(rules)
    if isinstance(game, GameExample):
        return _play(logic, rules, game, witness.outcomes[reading])
    return WitnessOutcome(order=logic.compare_hands(rules, game.trump, *game.hands))


def _play(
    logic: Logic, rules: RuleSet, example: GameExample, stated: WitnessOutcome
) -> WitnessOutcome:
    begun = 0
    try:
        game = opening_under(example, rules)
        begun = 1
        for step in example.steps:
            assert isinstance(step, PlayRequest), "a witness has only deals and moves"
            before, game = game, logic.after(game, step)
            assert isinstance(step, MoveRequest) or not deal_faults(before, step.hands, step.turned)
            begun += 1
    except (IllegalMove, InvalidSetup):
        if begun < len(example.steps):
            raise
        return WitnessOutcome(refused=True)
    seen = _observe(logic, game, stated.pools or ())
    silent = {name: None for name, value in attrs.asdict(stated).items() if value is None}
    return attrs.evolve(seen, **silent) if len(silent) < len(attrs.fields(WitnessOutcome)) else seen


def _observe(logic: Logic, game: Game, pools: Iterable[str]) -> WitnessOutcome:
    return WitnessOutcome(
        refused=False,
        phase=game.phase,
        turn=game.turn,
        legal=tuple(map(move_text, logic.legal_moves(game))),
        stacks=game.stacks,
        pools={pool: game.pools.get(pool, 0) for pool in pools},
        winners=game.winners,
        dealer=game.round.dealer,
        cards=tuple(map(len, logic.deal_out(game, game.pack)[0])),
        ranks=game.table.pack.ranks,
    )
