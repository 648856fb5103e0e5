"""Judges the reply to `new`, and sets the reference to a state that the engine showed."""

from collections.abc import Iterator

import attrs

from poch_conformance.misreadings.played_rules import all_readings_in, is_broke, logic_of
from poch_conformance.misreadings.rewire import Logic
from poch_conformance.protocol.messages import Dealt, NewRequest, State
from poch_conformance.referee.follow import settle
from poch_conformance.referee.partings import WrongSetUp, placed
from poch_ref import Game, RuleSet
from poch_ref.equipment import seat_order
from poch_ref.play_out import start_play_out
from poch_ref.setup import starting_stacks
from poch_ref.state import Betting, Round, changed


def setup_rules(game: Game, request: NewRequest) -> tuple[str, str]:
    """The rules that govern the stacks and the pools of a new game."""
    rules = game.table.rules
    starting_chips = "1.13" if rules.start_chips else "1.7" if rules.base == "boxed" else "1.8"
    stacks = starting_chips if request.stacks is None else "9.7"
    return stacks, "1.9" if request.pools is None else "9.7"


def any_stacks_will_do(rules: RuleSet) -> bool:
    """1.8, unless an option or a house rule says how many chips there are."""
    fixed = any(each.replaces is starting_stacks for each in all_readings_in(rules))
    return rules.base != "boxed" and not rules.start_chips and not fixed


def wrong_set_up(game: Game, request: NewRequest, seen: State) -> Iterator[WrongSetUp]:
    stack_rule, pool_rule = setup_rules(game, request)
    shown = with_chips(game, seen)
    if seen.phase != "deal":
        yield WrongSetUp("phase", "9.7", shown, seen)
        return
    if stack_rule == "1.8" and any_stacks_will_do(game.table.rules):
        if len(set(seen.stacks)) > 1 or is_broke(shown, 0):
            yield WrongSetUp("stacks", "1.8", shown, seen, any_equal_stacks=True)
    elif seen.stacks != game.stacks:
        yield WrongSetUp("stacks", stack_rule, attrs.evolve(shown, stacks=game.stacks), seen)
    if seen.pools != game.pools:
        yield WrongSetUp("pools", pool_rule, attrs.evolve(shown, pools=game.pools), seen)


def with_chips(game: Game, seen: State) -> Game:
    has_them = game.stacks == seen.stacks and game.pools == seen.pools
    return game if has_them else changed(game, stacks=seen.stacks, pools=seen.pools)


def is_playable(game: Game) -> bool:
    """Whether the rules have anything to say about these chips."""
    owing = min(game.stacks) < 0 and not game.table.rules.debt
    return not owing and min(game.pools.values(), default=0) >= 0


def reseated(game: Game, dealer: int, seats: tuple[int, ...]) -> Game:
    """The same round, with these seats playing, dealt from the left of this dealer."""
    order = tuple(seat for seat in seat_order(game.table.players, dealer) if seat in seats)
    return attrs.evolve(game, round=Round(game.round.number, dealer, order))


def between_rounds(logic: Logic, last: Game, seen: State) -> tuple[Game, ...]:
    """Take up the game after the round of `last`, which the engine has ended in its own way."""
    game = with_chips(last, seen)
    solvent = tuple(seat for seat in last.round.seats if not is_broke(game, seat))
    sitting_out = last.table.rules.broke == "sits-out"
    if len(solvent) < (2 if sitting_out else len(last.round.seats)) or not is_playable(game):
        return ()
    return (logic.next_round(attrs.evolve(game, events=()), solvent),)


def at_first_speaker(game: Game, seen: State) -> tuple[Game, ...]:
    """Take up the betting that the engine has opened with a seat of its own choice."""
    if not isinstance(game.stage, Betting) or seen.turn not in game.round.seats:
        return ()
    assert seen.turn is not None
    first, *others = game.round.clockwise_from(seen.turn)
    stage = attrs.evolve(game.stage, turn=first, waiting=tuple(others))
    return (attrs.evolve(with_chips(game, seen), stage=stage),)


def at_play_out(start: Game, dealt: Dealt, seen: State) -> tuple[Game, ...]:
    """Take up the play-out that the engine has just begun, whoever it thinks has won."""
    logic = logic_of(start.table.rules)
    trump = logic.trump_suit(start, dealt.turned)
    this = attrs.evolve(start.round, turned=dealt.turned, trump=trump)
    game = attrs.evolve(with_chips(start, seen), round=this, hands=dealt.hands, events=())
    for leader in sorted(this.seats, key=lambda seat: seat != seen.turn):
        outcome = settle(logic, game, start_play_out(game, leader), seen)
        if outcome.points:
            return outcome.points
        if (place := placed(outcome.games, seen)) is not None:
            return (with_chips(outcome.games[place], seen),)
    return ()
