"""Where an engine that plays the rule set `fault` parts from the vectors of another."""

import attrs

from poch_conformance.diagnosis.watcher import outcome_of
from poch_conformance.generate.rehearsal import Steps, continued
from poch_conformance.generate.stacks import least_stack
from poch_conformance.misreadings.played_rules import logic_of
from poch_conformance.misreadings.rewire import UNPLAYABLE, Logic
from poch_conformance.protocol import notation
from poch_conformance.protocol.messages import DealRequest, MoveRequest, NewRequest
from poch_conformance.protocol.notation import move_text, state_of
from poch_conformance.protocol.valid_deals import hand_sizes
from poch_conformance.referee.follow import settle
from poch_conformance.referee.setups import any_stacks_will_do
from poch_conformance.vectors.games import HandPair, can_probe
from poch_ref import Game, IllegalMove, InvalidSetup, RuleSet


def sets_up_wrongly(fault: RuleSet, rules: RuleSet, players: int) -> bool:
    """Whether the table's own vector catches the fault, so that no game has to."""

    least = least_stack(logic_of(rules).new_game(rules, players))

    def observe(logic: Logic, played: RuleSet) -> object:
        game = logic.new_game(played, players)
        hands, turned = logic.deal_out(game, game.pack)
        chips = len(set(game.stacks)) if any_stacks_will_do(rules) else game.stacks
        shape = [(len(hand), turned in hand) for hand in hands]
        return chips, min(game.stacks) < least, game.pools, sorted(game.pack), shape

    return outcome_of(observe, logic_of(fault), fault)[1] != observe(logic_of(rules), rules)


def misranks(fault: RuleSet, rules: RuleSet, comparison: HandPair) -> bool:
    right = logic_of(rules).compare_hands(rules, *comparison)
    return outcome_of(logic_of(fault).compare_hands, fault, *comparison)[1] != right


def catching(fault: RuleSet, steps: Steps) -> Steps | None:
    """The start of this game, or a branch of it, that the fault fails even without `legal`."""
    at, new, right = 0, steps[0].request, logic_of(steps[0].game.table.rules)
    logic = logic_of(fault)
    assert isinstance(new, NewRequest)
    try:
        game = logic.set_up(fault, new)
        while not (found := settle(right, game, steps[at].game, state_of(game))).parting:
            at += len(found.games) - 1  # the fault may be some forced moves ahead
            if not all(logic.veto(game, request) for request in steps[at].illegal):
                break
            if (moves := logic.legal_moves(game)) != steps[at].moves:
                listed = map(move_text, moves)
                if branch := _disputed(logic, game, steps, at, list(listed)):
                    return branch
            if at + 1 == len(steps):
                return steps if _deals_otherwise(logic, game, steps[at].game) else None
            at += 1
            request = steps[at].request
            assert not isinstance(request, NewRequest)
            if (
                isinstance(request, DealRequest)
                and game.round.dealer != steps[at].game.round.dealer
            ):
                break
            if not (steps[at].forced and logic.veto(game, request)):  # only its state counts
                game = logic.after(game, request)
    except (IllegalMove, InvalidSetup):
        pass
    except UNPLAYABLE:  # an engine that reads the rules so need not crash here
        return None
    return up_to(steps, at)


def up_to(steps: Steps, at: int) -> Steps:
    """The game as far as this step and the forced moves after it."""
    ends = (end for end in range(at + 1, len(steps)) if not steps[end].forced)
    return steps[: next(ends, len(steps))]


def _deals_otherwise(logic: Logic, game: Game, right: Game) -> bool:
    if right.phase != "deal":
        return False
    sizes = tuple(map(len, logic.deal_out(game, game.pack)[0]))
    return game.round.dealer != right.round.dealer or hand_sizes(right) != sizes


def _disputed(logic: Logic, game: Game, steps: Steps, at: int, listed: list[str]) -> Steps | None:
    """The game with a move on which the two lists differ, made or marked as illegal."""
    step, seat = steps[at], steps[at].game.turn
    ours, theirs = notation.move_set(map(move_text, step.moves)), notation.move_set(listed)
    if seat is None or ours == theirs or not can_probe(steps, at):
        return None
    for move in notation.telling_moves(ours, theirs):
        request = MoveRequest(seat, move)
        if notation.is_listed(move, ours) and logic.veto(game, request):
            is_forced = at + 1 < len(steps) and steps[at + 1].forced
            return (
                None
                if is_forced
                else continued(steps[: at + 1], request, logic_of(step.game.table.rules))
            )
        if not notation.is_listed(move, ours) and not logic.veto(game, request):
            marked = attrs.evolve(step, illegal=(*step.illegal, request))
            return (*steps[:at], marked, *up_to(steps, at)[at + 1 :])
    return up_to(steps, at)  # only the list is wrong
