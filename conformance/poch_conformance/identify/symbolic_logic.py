"""Lets the referee follow a game under many rule sets at once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from poch_conformance.identify.rule_set_space import NOTHING, Space, union
from poch_conformance.identify.symbolic_table import Marks, SymbolicTable, grouped
from poch_conformance.misreadings.rewire import UNPLAYABLE, Logic, rewire
from poch_conformance.options.records import RECORDS
from poch_conformance.protocol.messages import State
from poch_conformance.protocol.notation import only_move
from poch_ref import Bets, Game, IllegalMove, Move, legal_moves
from poch_ref.betting import make_bet, make_call, make_pass, start_betting
from poch_ref.ending import end_round
from poch_ref.play_out import start_play_out

T = TypeVar("T")
Point = tuple[Game, Space]  # where the game stands under these rule sets


class _Paused(NamedTuple):
    function: Callable[..., Any]
    game: Game
    arguments: tuple[Any, ...]


def _pause(function: Callable[..., Any], game: Game, *arguments: Any) -> _Paused:
    return _Paused(function, game, arguments)


# The reference, pausing where it hands over to another part of the rules, which is always the
# last thing that a function does. Runs that meet there go on as one, so the options read before
# and after add up, where they would multiply.
_HANDOVERS = (start_betting, make_pass, make_call, make_bet, start_play_out, end_round)
_PAUSING = rewire([(function, _pause) for function in _HANDOVERS])


class SymbolicLogic:
    """Gives the referee a `Logic` for a whole set of rule sets.

    Where they answer one of its questions differently, its work is done again for each answer.
    `before` and `seen` are the engine's states, which say what numbers are worth trying. No
    forced move is looked for in a game that is not `promising`.
    """

    def __init__(
        self,
        table: SymbolicTable,
        before: State,
        seen: State,
        promising: Callable[[Game], bool] = lambda _: True,
    ) -> None:
        self._table, self._before, self._seen, self._promising = table, before, seen, promising
        self._logic = Logic(
            start_round=lambda game, *cards: self.step(_PAUSING.start_round, game, *cards),
            make_move=lambda game, seat, move: self.step(
                _PAUSING.make_move, game, seat, move, move=move
            ),
            legal_moves=self._legal_moves,
        )
        self._pending: list[tuple[list[Any], Space]] = []  # answers, and who gives them
        self._answers: list[Any] = []
        self._space, self._asked = NOTHING, 0

    def each(
        self, points: Sequence[Point], work: Callable[[Logic, Game], T]
    ) -> list[tuple[T, Space]]:
        """Each result of `work` at these points, with the rule sets that give it."""
        results = []
        for game, space in points:
            self._pending = [([], space)] if space else []
            while self._pending:
                (self._answers, self._space), self._asked = self._pending.pop(), 0
                with suppress(*UNPLAYABLE):
                    results.append((work(self._logic, game), self._space))
        return results

    def step(
        self, function: Callable[..., Game], game: Game, *arguments: Any, move: Move | None = None
    ) -> Game:
        """The game after a step of the reference. Only for use within `each`."""
        first = _Paused(function, game, arguments)
        return self._answer(
            lambda: _games_after(self._table, self._space, first, self._marks(game, move))
        )

    def _legal_moves(self, game: Game) -> Sequence[Move | Bets]:
        if game.turn is None or not self._promising(game):
            return ()
        key = only_move if self._seen.legal is None else tuple  # all that can be compared
        work = partial(legal_moves, game)
        return self._answer(lambda: self._table.each(self._space, work, self._marks(game), key))

    def _answer(self, find: Callable[[], list[tuple[T, Space]]]) -> T:
        """The answer that this run is to get. A new question leaves its others for later runs."""
        if self._asked == len(self._answers):
            found: list[tuple[T | None, Space]] = [*find()]
            if forbidding := self._space - union(part for _, part in found):
                found.append((None, forbidding))
            (first, self._space), *others = found
            self._pending += [([*self._answers, other], part) for other, part in reversed(others)]
            self._answers.append(first)
        answer: T | None = self._answers[self._asked]
        self._asked += 1
        if answer is None:
            raise IllegalMove("unknown", "these rule sets forbid it, each by a rule of its own")
        return answer

    def _marks(self, game: Game, move: Move | None = None) -> Marks:
        return lambda name: RECORDS[name].marks(game, move, self._before, self._seen)


def _games_after(table: SymbolicTable, space: Space, first: _Paused, marks: Marks) -> list[Point]:
    points, reached = [], list[tuple[Game | _Paused, Space]]([(first, space)])
    while reached:
        onward = []
        for result, part in reached:
            if isinstance(result, _Paused):
                resume = partial(result.function, result.game, *result.arguments)
                onward += table.each(part, resume, marks, _place)
            else:
                points.append((result, part))
        reached = grouped(onward, _place)
    return points


def _place(result: Game | _Paused) -> Hashable:
    if isinstance(result, _Paused):
        return result.function, _position(result.game), result.arguments
    return _position(result)


def _position(game: Game) -> Hashable:
    stage = game.turn if game.phase == "ante" else game.stage  # the choices so far were all seen
    return stage, game.round, game.stacks, frozenset(game.pools.items()), game.hands


def merged(points: Iterable[Point]) -> list[Point]:
    """One point for each position."""
    return grouped(list(points), _position)
