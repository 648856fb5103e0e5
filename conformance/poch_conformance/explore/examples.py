"""The spec's examples, as scripts for whichever engine can play them."""

from collections import Counter
from collections.abc import Iterator

from poch_conformance.explore.chips import least_stack
from poch_conformance.explore.script import Action, Script
from poch_conformance.explore.session import Session
from poch_conformance.protocol.messages import DealRequest, MoveRequest, NewRequest, RankRequest
from poch_conformance.readings.deals import deal_faults, hand_sizes
from poch_conformance.referee.reach import applicable
from poch_conformance.spec.examples import (
    DealStep,
    GameExample,
    MoveStep,
    RankExample,
    RefusedStep,
    load_examples,
)
from poch_ref import new_game
from poch_ref.ranking import has_pair


def example_scripts(session: Session) -> Iterator[Script]:
    """Each example whose rule applies, and whose table and cards this rule set has."""
    for example in load_examples():
        if example.rule not in applicable(session.rules):
            continue
        if isinstance(example, GameExample) and _can_play(session, example):
            yield _game_script(session, example)
        elif isinstance(example, RankExample) and _can_compare(session, example):
            yield Script(None, (Action("aside", RankRequest(example.trump, (example.hands,))),))


def _can_play(session: Session, example: GameExample) -> bool:
    if example.players not in session.sizes:
        return False
    first = next((step for step in example.steps if isinstance(step, DealStep)), None)
    game = new_game(session.rules, example.players, dealer=example.dealer)
    if first is None:
        return True
    return session.can >= {"deal", "dealer"} and not deal_faults(game, first.hands, first.turned)


def _game_script(session: Session, example: GameExample) -> Script:
    actions = []
    for step in example.steps:
        if isinstance(step, DealStep):
            actions.append(Action("deal", DealRequest(step.hands, step.turned)))
        elif isinstance(step, MoveStep):
            actions.append(Action("choice", MoveRequest(step.seat, step.move)))
        elif isinstance(step, RefusedStep):
            request = DealRequest() if step.seat is None else MoveRequest(step.seat, step.move)
            actions.append(Action("aside", request))
    rules, board = session.rules, new_game(session.rules, example.players).table.board
    stacks = tuple(s if rules.debt else max(s, least_stack(rules)) for s in example.stacks)
    pools = {pool: chips for pool, chips in example.pools.items() if pool in board.ante_pools}
    new = NewRequest(example.players, stacks=stacks, pools=pools or None, dealer=example.dealer)
    return Script(new, tuple(actions))


def _can_compare(session: Session, example: RankExample) -> bool:
    """Whether the two hands could meet at a showdown of some table."""
    if "rank" not in session.can or (
        session.rules.need_set and not all(map(has_pair, example.hands))
    ):
        return False
    for players in session.sizes:
        game = new_game(session.rules, players)
        sizes = Counter(map(len, example.hands)) <= Counter(hand_sizes(game))
        if sizes and set(game.pack).issuperset(card for hand in example.hands for card in hand):
            return True
    return False
