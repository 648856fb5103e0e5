"""Works out the reply that is due before it comes, by the rules and by the engine's habits."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import attrs

from poch_conformance.misreadings.rewire import UNPLAYABLE, Logic
from poch_conformance.properties.moves import LONGEST_ROUND
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import State
from poch_conformance.protocol.notation import only_move, state_of
from poch_conformance.protocol.states import state_in
from poch_conformance.referee.follow import Followed
from poch_conformance.referee.result import Step
from poch_conformance.referee.setups import with_chips
from poch_ref import Game, IllegalMove, Move, RuleSet

T = TypeVar("T")


class Foresight:
    """A *habit* is what the rules leave to the engine: its first chips, and forced moves (9.10).

    Nothing is foreseen where the engine has shown no habit yet, or has not kept to one.
    """

    def __init__(self, rules: RuleSet, logic: Logic) -> None:
        self.logic = _with_memory(logic)
        self._rules = rules
        self._set_ups: dict[Hashable, State | None] = {}  # None: it was declined
        self._makes: dict[Hashable, bool | None] = {}  # a forced move of this kind; None: at times
        self._plays_seats = False

    def of(self, game: Game | None, request: msg.Request) -> Followed | None:
        """What should come of this request. `game` is where the engine stands, if that is known."""
        try:
            if type(request) is msg.NewRequest:
                return self._new_game(request)
            is_supplied = type(request) is msg.DealRequest and request.hands is not None
            if game and not self._plays_seats and (is_supplied or type(request) is msg.MoveRequest):
                assert isinstance(request, msg.PlayRequest)
                return self._play(game, request)
        except UNPLAYABLE:
            pass
        return None

    def _new_game(self, request: msg.NewRequest) -> Followed | None:
        if (shown := self._set_ups.get(_kind_of_set_up(request))) is None:
            return None
        due = game = self.logic.set_up(self._rules, request)
        if request.stacks is None:
            game = with_chips(due, State("deal", shown.stacks, dict(due.pools)))
        return Followed(None, (game,), due, (game,))

    def _play(self, before: Game, request: msg.PlayRequest) -> Followed | None:
        try:
            games = [self.logic.after(before, request)]
        except IllegalMove as error:
            return Followed(None, (before,), before, veto=(error.rule, error.reason))
        while len(games) < LONGEST_ROUND:
            moves = self.logic.legal_moves(game := games[-1])
            forced = only_move(moves)
            if forced is None or (makes := self._makes.get(_kind_of(game, forced))) is False:
                return Followed(None, (game,), before, tuple(games), moves)
            if makes is None:
                break
            games.append(self.logic.make_move(game, game.turn, forced))
        return None

    def learn(self, step: Step, points: tuple[Game, ...]) -> None:
        """From a right reply that was not foreseen. `points` is where the game may now be."""
        request, reply, _ = step.exchange
        if type(request) is msg.NewRequest:
            self._set_ups[_kind_of_set_up(request)] = state_in(reply)
        elif (state := state_in(reply)) and state.made:
            self._plays_seats = True
        elif len(points) == 1:
            for game in step.games:
                if forced := only_move(self.logic.legal_moves(game)):
                    kind, made = _kind_of(game, forced), game is not step.games[-1]
                    self._makes[kind] = made if self._makes.get(kind, made) == made else None


def _kind_of(game: Game, forced: Move) -> Hashable:
    return game.stage.phase, type(forced).__name__


def _kind_of_set_up(new: msg.NewRequest) -> Hashable:
    return new.players, new.stacks is None, new.pools is None, new.dealer is None


def reply_due(request: msg.Request, foreseen: Followed) -> msg.Reply:
    """As a correct engine might give it."""
    state = state_of(foreseen.points[0])
    if foreseen.veto:
        return msg.Refused("", state)
    if type(request) is msg.DealRequest and request.hands and request.turned:
        return msg.Dealt(foreseen.before.round.dealer, request.hands, request.turned, state)
    return state


def _with_memory(logic: Logic) -> Logic:
    """The same, but a question that was the last of its kind is not worked out again."""
    names = ("start_round", "make_move", "legal_moves")
    remembering: dict[str, Any] = {name: _remembering(getattr(logic, name)) for name in names}
    return attrs.evolve(logic, **remembering)


def _remembering(function: Callable[..., T]) -> Callable[..., T]:
    last: tuple[Game | None, tuple[object, ...], Any] = None, (), None

    def answer(game: Game, *rest: object) -> T:
        nonlocal last
        if game is not last[0] or rest != last[1]:
            try:
                last = game, rest, function(game, *rest)
            except IllegalMove as refusal:
                last = game, rest, refusal.with_traceback(None)
        if type(result := last[2]) is IllegalMove:  # a kept traceback would make a cycle
            raise IllegalMove(result.rule, result.reason)
        return result  # type: ignore[no-any-return]

    return answer
