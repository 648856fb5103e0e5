"""Takes an exchange apart into its single moves, and puts each to a user's laws."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from poch_conformance.misreadings.rewire import Logic
from poch_conformance.properties.laws import Law, apply_laws
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import State
from poch_conformance.protocol.notation import move_text, only_move, parse_move, state_of
from poch_conformance.protocol.states import state_in
from poch_conformance.referee.partings import BrokenLaw
from poch_conformance.referee.result import Step


class SingleMove(NamedTuple):
    before: State
    request: msg.Request
    reply: msg.Reply


def single_moves(before: State, step: Step, logic: Logic, last: State) -> Iterator[SingleMove]:
    """The request, and each move after it. Between `before` and `last`, states are the rules'."""
    request, reply, _ = step.exchange
    shown = state_in(reply)
    made = deque(shown.made or () if shown else ())
    states = [*(state_of(game, logic.legal_moves(game)) for game in step.games[:-1]), last]
    first = replace(states[0], made=tuple(made) or None)
    yield SingleMove(
        before, request, replace(reply, state=first) if type(reply) is msg.Dealt else first
    )
    for game, (was, now) in zip(step.games, pairwise(states), strict=False):
        assert game.turn is not None
        forced = only_move(logic.legal_moves(game))
        if forced and not (
            made and (made[0].seat, parse_move(made[0].move)) == (game.turn, forced)
        ):
            move = move_text(forced)
        else:
            move = made.popleft().move
        yield SingleMove(was, msg.MoveRequest(game.turn, move, id=request.id), now)


def judge_by_laws(
    laws: Iterable[Law], moves: Iterable[SingleMove]
) -> tuple[list[str], list[BrokenLaw]]:
    """A law's name for each move that it judged, and the first breach of each law."""
    judged, breaches = list[str](), dict[str, BrokenLaw]()
    for place, (before, request, reply) in enumerate(moves):
        names, broken = apply_laws(laws, before, request, reply)
        judged += dict.fromkeys(names)
        for law, violation in broken:
            message = str(violation)
            if place and isinstance(request, msg.MoveRequest):
                message += f", when seat {request.seat} went on to `{request.move}`"
            breaches.setdefault(
                law.name, BrokenLaw(law.name, message, assertion=violation.assertion)
            )
    return judged, list(breaches.values())
