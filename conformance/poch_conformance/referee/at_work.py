"""The rules that have a part in a wrong reply: the reference's events and refusals name them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from poch_conformance.misreadings.played_rules import legal_moves, logic_of
from poch_conformance.protocol.messages import MoveRequest, State
from poch_conformance.protocol.notation import disputed, move_text, parse_move
from poch_conformance.referee.coverage import lap_rule, ranking_rules, rules_met
from poch_conformance.referee.partings import (
    BrokenLaw,
    Crash,
    Parting,
    WrongCards,
    WrongDealer,
    WrongMove,
    WrongOrder,
    WrongSetUp,
    WrongState,
)
from poch_conformance.spec.rules import applicable
from poch_ref import Bet, Call, Game, IllegalMove, RuleSet
from poch_ref.events import Anted, Moved, Noted, Paid
from poch_ref.game import TURN_RULES
from poch_ref.limits import ceilings, means
from poch_ref.state import Betting, Suits, ThirtyOne, ante_cost


def rules_at_work(parting: Parting, rules: RuleSet | None) -> tuple[str, ...]:
    """Those that apply, the most direct first. There is always one."""
    every = tuple(dict.fromkeys(_rules_of(parting)))
    return tuple(rule for rule in every if rules and rule in applicable(rules)) or every[:1]


def is_out_of_turn(parting: Parting) -> bool:
    """Whether a move in a list comes from the wrong seat, which an earlier slip may explain."""
    if not isinstance(parting, WrongMove) or not parting.veto or len(parting.games) < 2:
        return False
    is_its_turn = getattr(parting.request, "seat", 0) == parting.games[-1].turn
    return not is_its_turn or parting.veto[0] in ("8.10", "6.4")  # a forced move took that card


def _rules_of(parting: Parting) -> Sequence[str]:
    match parting:
        case WrongState():
            return [*_rules_of_a_state(parting)]
        case WrongMove():
            return [*_rules_of_a_move(parting)]
        case WrongDealer():
            return parting.rules
        case WrongCards():
            return parting.fault.rules
        case WrongOrder(all_are_reversed=True):
            return ["9.9"]
        case WrongOrder():
            return ranking_rules(parting.rules, parting.trump, *parting.hands)
        case WrongSetUp() | BrokenLaw():
            return [parting.rule]
        case Crash():
            return [parting.broken.rule]


def _rules_of_a_state(parting: WrongState) -> Iterator[str]:
    games, seen = parting.games, parting.seen
    game, board = games[-1], games[-1].table.board
    if parting.aspect == "winners":
        yield "7.16"
    elif parting.aspect == "legal":
        for move in disputed_moves(game, seen):
            yield from rules_on(game, move)
    elif parting.aspect == "ending":
        yield from ending_rules(game, games[0].round.seats)
    else:
        if seen.pools.keys() - {*board.ante_pools, board.stake_pool, "house"}:
            yield "1.6"
        if seen.phase == "over" and game.turn is not None:
            yield "7.5"
        if seen.phase == games[0].phase == "bet" != game.phase:  # it never got any further
            yield from (rule for rule in _rules_met(games)[::-1] if rule[0] == "5")
            yield from (*_turn_rules(games[0]), *circumstances(games[0]))
            return
        if parting.aspect == "chips":
            events = (event for each in games[1:] for event in each.events)
            yield from (event.rule for event in events if isinstance(event, Paid | Anted))
        else:
            yield from _turn_rules(game)
        yield from _rules_met(games)
        yield from circumstances(games[0])


def _rules_of_a_move(parting: WrongMove) -> Iterator[str]:
    game, request = parting.games[-1], parting.request
    if is_out_of_turn(parting):
        yield from (*_turn_rules(game), *_rules_met(parting.games[-2:]))
    if parting.veto:
        yield parting.veto[0]
    elif parting.answer == "unsupported":
        yield "9.6"
    elif isinstance(request, MoveRequest):
        yield from rules_on(game, request.move)
    else:
        yield from (*ending_rules(game, game.round.seats), "8.10")


def _rules_met(games: Sequence[Game]) -> list[str]:
    """The latest first."""
    return [rule for step in pairwise(games) for rule in rules_met(*step)][::-1]


def _turn_rules(game: Game) -> Iterator[str]:
    """Why this seat is to move."""
    if game.phase == "bet":
        yield from ("5.2", lap_rule(game.table.rules))
    elif game.phase == "play" and game.turn is not None:
        yield from (event.rule for event in game.events[-1:] if isinstance(event, Noted))
        yield from rules_on(game, move_text(legal_moves(game)[0]))
    elif game.phase == "ante":
        yield TURN_RULES["ante"]


def circumstances(game: Game) -> Iterator[str]:
    """Rules that bear on every step of a round."""
    if len(game.round.seats) < game.table.players:
        yield "7.10"
    if min(game.stacks) < 0:
        yield "7.1"


def ending_rules(game: Game, seats: Sequence[int]) -> list[str]:
    """Why the game is over, or goes on, after a round that these seats have played."""
    ended = [e.rule for e in game.events if isinstance(e, Noted) and e.what == "game-over"]
    is_near = min(game.stacks[seat] for seat in seats) <= ante_cost(game.table)
    of_the_broke = ["7.1", "7.3", "7.4", "7.12", "7.10"] * (is_near and ended != ["7.7"])
    return [*ended, *of_the_broke] if ended else [*of_the_broke, "7.8", "7.7"]


def disputed_moves(game: Game, seen: State) -> list[str]:
    """Moves that only one of the rules and the engine's `legal` list allows."""
    return disputed(map(move_text, legal_moves(game)), seen.legal or ())


def rules_on(game: Game, text: str) -> list[str]:
    """The rule that forbids a move. Or the limits that it just keeps within, and what allows it."""
    move, stage = parse_move(text), game.stage
    counting = ["6.15"] if isinstance(stage, ThirtyOne) and stage.total else []
    try:
        events = logic_of(game.table.rules).make_move(game, game.turn, move).events
    except IllegalMove as veto:
        return [veto.rule, *counting]
    allowing = next(event.rule for event in events if isinstance(event, Moved))
    if not isinstance(stage, Betting):
        return [allowing, *counting, *["6.9"] * (isinstance(stage, Suits) and bool(stage.order))]
    chips = means(game, stage, stage.turn)
    limits = ["5.17"] if stage.last_word else []
    if isinstance(move, Bet):
        limits += [veto[0] for most, veto in ceilings(game, stage) if most == move.stake]
        limits += ["7.1"] if move.stake > chips else []
    if isinstance(move, Call) and chips <= max(stage.stakes):
        limits += ["7.1", "5.22", "5.23"]
    return [*limits, allowing]
