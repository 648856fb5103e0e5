"""Copies of the reference with some functions replaced. `poch_ref` itself is never touched."""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from types import FunctionType, ModuleType
from typing import Any

import attrs

import poch_ref
from poch_conformance.protocol.messages import MoveRequest, NewRequest, PlayRequest
from poch_conformance.protocol.notation import parse_move
from poch_ref import Bets, Game, IllegalMove, Move, RuleSet
from poch_ref.dealing import deal_out, start_round, trump_suit
from poch_ref.ending import is_broke, next_round
from poch_ref.equipment import Card, Hand
from poch_ref.game import require_deal_due
from poch_ref.setup import make_table
from poch_ref.state import Table

Function = Callable[..., Any]

# What is raised at an illegal move, or in a faulty engine's position that the rules never reach.
UNPLAYABLE = (ValueError, LookupError, ArithmeticError)


@attrs.frozen(eq=False)
class Logic:
    """The entry points of the reference, or of a rewired copy of it."""

    new_game: Callable[..., Game] = poch_ref.new_game
    make_table: Callable[[RuleSet, int], Table] = make_table
    require_deal_due: Callable[[Game], None] = require_deal_due
    deal_out: Callable[[Game, Sequence[Card]], tuple[tuple[Hand, ...], Card]] = deal_out
    start_round: Callable[[Game, tuple[Hand, ...], Card], Game] = start_round
    legal_moves: Callable[[Game], Sequence[Move | Bets]] = poch_ref.legal_moves
    make_move: Callable[[Game, int | None, Move], Game] = poch_ref.make_move
    compare_hands: Callable[[RuleSet, str, Hand, Hand], int] = poch_ref.compare_hands
    is_broke: Callable[[Game, int], bool] = is_broke
    trump_suit: Callable[[Game, Card], str] = trump_suit
    next_round: Callable[[Game, tuple[int, ...]], Game] = next_round
    replacements: tuple[tuple[Function, Function], ...] = ()  # as given to `rewire`

    def set_up(self, rules: RuleSet, new: NewRequest) -> Game:
        """The game that is asked for, or `InvalidSetup`."""
        dealer = new.dealer or 0
        return self.new_game(rules, new.players, stacks=new.stacks, pools=new.pools, dealer=dealer)

    def after(self, game: Game, request: PlayRequest) -> Game:
        """The game after the request, or `IllegalMove`. A deal without cards is only checked."""
        if isinstance(request, MoveRequest):
            return self.make_move(game, request.seat, parse_move(request.move))
        self.require_deal_due(game)
        if request.hands is None or request.turned is None:
            return game
        return self.start_round(game, request.hands, request.turned)

    def veto(self, game: Game, request: PlayRequest) -> str | None:
        """The rule that forbids the request, if one does."""
        try:
            self.after(game, request)
        except IllegalMove as refusal:
            return refusal.rule
        return None


REFERENCE = Logic()


def rewire(replacements: Sequence[tuple[Function, Function]]) -> Logic:
    """A copy in which each (function, replacement) pair's replacement is called instead.

    A replacement gets the function that it replaces as an extra first argument. Its own module
    is copied too, so that what it calls in turn is the rewired copy and faults can be stacked.
    The classes are shared, so a `Game` can pass from one copy to another.
    """
    modules = {name for name in sys.modules if name.startswith("poch_ref.")}
    modules |= {replacement.__module__ for _, replacement in replacements}
    scopes = {name: dict(vars(sys.modules[name])) for name in modules}
    copies: dict[Function, Function] = {
        value: _copy(value, scopes)
        for name, scope in scopes.items()
        for value in scope.values()
        if isinstance(value, FunctionType) and value.__module__ == name
    }
    for function, replacement in replacements:
        copies[function] = partial(_copy(replacement, scopes), copies[function])
    for name, scope in scopes.items():
        for key in _names_with_functions(sys.modules[name], len(scope)):
            scope[key] = _rebound(scope[key], copies)
    entries = attrs.asdict(REFERENCE, filter=lambda _, value: callable(value))
    rewired: dict[str, Any] = {name: copies[entry] for name, entry in entries.items()}
    return Logic(**rewired, replacements=tuple(replacements))


@lru_cache(256)
def _names_with_functions(module: ModuleType, _size: int) -> list[str]:
    """A module that has grown is looked at again."""
    return [k for k, v in vars(module).items() if not k.startswith("__") and _has_functions(v)]


def _has_functions(value: object) -> bool:
    if isinstance(value, dict | tuple | list):
        return any(map(_has_functions, value.values() if isinstance(value, dict) else value))
    return isinstance(value, FunctionType)


def _rebound(value: Any, copies: Mapping[Function, Function]) -> Any:
    """A module's value, with the copy in the place of each function, in a dispatch table too."""
    if type(value) is dict:
        return {key: _rebound(each, copies) for key, each in value.items()}
    if type(value) in (tuple, list):
        return type(value)(_rebound(each, copies) for each in value)
    return copies.get(value, value) if isinstance(value, FunctionType) else value


def _copy(function: Function, scopes: Mapping[str, dict[str, Any]]) -> Function:
    scope = scopes[function.__module__]
    copy = FunctionType(function.__code__, scope, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy
