"""Scenarios played on the reference alone."""

from collections.abc import Sequence
from functools import cached_property

import attrs

from poch_conformance.generate.deal_builders import THEMES, build_deal
from poch_conformance.generate.driver import Driver
from poch_conformance.generate.game_script import Action, GameScript
from poch_conformance.generate.players import Players
from poch_conformance.generate.scenarios import RoundPlan, Scenario
from poch_conformance.generate.stacks import build_pools, build_stacks
from poch_conformance.misreadings.played_rules import legal_moves, logic_of, new_game
from poch_conformance.misreadings.rewire import Logic
from poch_conformance.properties.moves import LONGEST_ROUND
from poch_conformance.protocol.messages import DealRequest, MoveRequest, NewRequest, PlayRequest
from poch_conformance.protocol.notation import move_text
from poch_conformance.referee.follow import forced_moves
from poch_ref import Bets, Game, Move, RuleSet


@attrs.frozen(slots=False)
class PlayedStep:
    """A request, the game after it, and some moves that are illegal there."""

    request: NewRequest | PlayRequest
    game: Game
    forced: bool = False
    illegal: tuple[PlayRequest, ...] = ()

    @cached_property
    def moves(self) -> Sequence[Move | Bets]:
        return legal_moves(self.game)


Steps = tuple[PlayedStep, ...]  # one game; it never ends where a move is forced


def continued(steps: Steps, request: PlayRequest, logic: Logic) -> Steps:
    """The game with this request, and with the forced moves that follow it."""
    game = logic.after(steps[-1].game, request)
    forced = [
        PlayedStep(MoveRequest(seat, move_text(move)), after, forced=True)
        for seat, move, after in forced_moves(logic, game)
    ]
    if len(forced) == LONGEST_ROUND:
        raise ValueError("the forced moves never end")  # only a misreading does that
    return (*steps, PlayedStep(request, game), *forced)


class Rehearsal(Driver):
    """`steps` holds the game last played. `logic` must play as the rule set says."""

    steps: Steps

    def __init__(self, rules: RuleSet, logic: Logic | None = None, *, eager: bool = False) -> None:
        self._rules, self._logic, self._eager = rules, logic or logic_of(rules), eager

    def start(self, scenario: Scenario) -> bool:
        rules, players = self._rules, scenario.players
        stacks = build_stacks(rules, players, scenario.stacks, self.random)
        stacks = stacks or new_game(rules, players).stacks
        pools = build_pools(rules, scenario.pools, self.random)
        new = NewRequest(players, stacks=stacks, pools=pools, dealer=scenario.dealer or 0)
        self.steps = (PlayedStep(new, self._logic.set_up(rules, new)),)
        return True

    def deal(self, plan: RoundPlan) -> Players | None:
        game, random = self.steps[-1].game, self.random
        if game.phase != "deal":
            return None
        deal = build_deal(game, plan.cards if plan.cards in THEMES else "any_cards", random)
        rivals = deal.rivals if plan.style == "showdown" and random.random() < 0.75 else ()
        players, self._lured = Players(plan.style, random, rivals, eager=self._eager), -1
        if rivals and random.random() < 0.4:  # others stake and then fold, which leaves odd chips
            players = Players("war", random, rivals, eager=self._eager)
            self._lured = random.randint(2, game.table.players)
        self._callers = Players("showdown", random)
        self.steps = continued(self.steps, DealRequest(deal.hands, deal.turned), self._logic)
        return players

    def take_turn(self, players: Players, plan: RoundPlan) -> bool:
        game = self.steps[-1].game
        if game.turn is None or game.phase not in plan.phases:
            return False
        self._lured -= game.phase == "bet"
        move = (self._callers if self._lured >= 0 else players).choose(game, self.steps[-1].moves)
        self.steps = continued(self.steps, MoveRequest(game.turn, move_text(move)), self._logic)
        return True


def action_of(step: PlayedStep) -> Action:
    if isinstance(step.request, MoveRequest):
        return Action("forced" if step.forced else "choice", step.request)
    assert isinstance(step.request, DealRequest)
    return Action("deal", step.request)


def script_of(steps: Steps) -> GameScript:
    assert isinstance(steps[0].request, NewRequest)
    return GameScript(steps[0].request, tuple(map(action_of, steps[1:])))
