"""Plays a game on an engine, and asks at some of its moments what one seat is shown."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import attrs
from msgspec.structs import replace

from poch_conformance.generate.illegal_moves import is_legal
from poch_conformance.live.session import Session
from poch_conformance.privacy.twins import as_supplied, knowledge, move_in
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.notation import move_text
from poch_conformance.protocol.states import same_hands, state_in
from poch_conformance.referee.result import Step
from poch_ref import Game

Chooser = Callable[[Game, int], msg.PlayRequest | None]  # also gets how many happenings are done


class Happening(NamedTuple):
    """A deal or a move, whoever made it; or a move that was refused."""

    request: msg.PlayRequest
    refused: bool = False


@attrs.frozen
class Viewing:
    """A game, a seat, and after how many of the game's happenings its view is asked for."""

    new: msg.NewRequest
    seat: int
    course: tuple[Happening, ...]
    views: frozenset[int]

    @staticmethod
    def of(steps: Sequence[Step]) -> "Viewing | None":
        """The game as these steps had it, if they lead from a `new` to a `view`."""
        new, last = steps[0].exchange.request, steps[-1].exchange.request
        if not isinstance(new, msg.NewRequest) or not isinstance(last, msg.ViewRequest):
            return None
        course, views = list[Happening](), set()
        for step in steps[1:]:
            course += _happenings(step)
            if isinstance(step.exchange.reply, msg.Viewed):
                views.add(len(course))
        return Viewing(new, last.seat, tuple(course), frozenset(views))

    def with_hands(self, dealt: Game, hands: msg.Hands) -> "Viewing":
        """The same, with other hands supplied for the last deal, which gave `dealt`."""
        course = list(self.course)
        at = max(at for at, each in enumerate(course) if type(each.request) is msg.DealRequest)
        asked = getattr(course[at].request, "hands", None) or dealt.hands
        supplied = as_supplied(asked, dealt.hands, hands)
        course[at] = Happening(msg.DealRequest(supplied, dealt.round.turned))
        return attrs.evolve(self, course=tuple(course))


@attrs.frozen(slots=False)
class Moment:
    """A game up to a view. `start` is the reference's game before the last deal."""

    steps: tuple[Step, ...]
    start: Game
    view: object
    received: float = attrs.Factory(time.time)

    @cached_property
    def viewing(self) -> Viewing:
        viewing = Viewing.of(self.steps)
        assert viewing is not None
        return viewing

    @cached_property
    def before_the_deal(self) -> object:
        """What the seat was shown before the engine knew any card, if it was asked."""
        reply = self.steps[1].exchange.reply
        return reply.view if isinstance(reply, msg.Viewed) else None

    @cached_property
    def text(self) -> str:
        return json.dumps(self.view)

    @cached_property
    def round(self) -> tuple[Step, ...]:
        deals = (at for at, e in enumerate(self.steps) if type(e.exchange.reply) is msg.Dealt)
        return self.steps[max(deals) :]

    @property
    def games(self) -> list[Game]:
        """The reference's, after the last deal and after each move since."""
        return [game for step in self.round for game in step.games]

    def is_twin_of(self, other: "Moment") -> bool:
        """The engine must also have stopped at the same places, since a seat could tell that."""
        seat = self.viewing.seat
        same_pace = [*map(_pace, self.steps)] == [*map(_pace, other.steps)]
        return same_pace and knowledge(self.games, seat) == knowledge(other.games, seat)

    def is_repeat_of(self, other: "Moment") -> bool:
        same_cards = same_hands(self.games[0].hands, other.games[0].hands)
        return same_cards and self.viewing.course == other.viewing.course and self.is_twin_of(other)


def _pace(step: Step) -> object:
    state = state_in(step.exchange.reply)
    return type(step.exchange.reply), len(step.games), state and state.made


def _happenings(step: Step) -> Iterator[Happening]:
    request, reply, _ = step.exchange
    if isinstance(reply, msg.Refused) and isinstance(request, msg.MoveRequest):
        yield Happening(msg.MoveRequest(request.seat, request.move), refused=True)
    if isinstance(reply, msg.Dealt) and isinstance(request, msg.DealRequest):
        yield Happening(msg.DealRequest(request.hands, request.turned))
    for moved in map(move_in, step.games[isinstance(reply, msg.Dealt) :]):
        yield Happening(msg.MoveRequest(moved.seat, move_text(moved.move)))


def play_again(session: Session, viewing: Viewing) -> dict[int, Moment]:
    """As far as the engine's own players go along with it."""

    def choose(game: Game, done: int) -> msg.PlayRequest | None:
        for request, refused in viewing.course[done : done + 1]:
            if is_legal(game, request) != refused:
                return replace(request)
        return None

    return watch(session, viewing.new, viewing.seat, choose, lambda _, done: done in viewing.views)


def watch(
    session: Session,
    new: msg.NewRequest,
    seat: int,
    choose: Chooser,
    looks: Callable[[Game, int], bool],
) -> dict[int, Moment]:
    """The seat's views, by the number of happenings before each. `looks` gets that too."""
    moments: dict[int, Moment] = {}
    steps, referee = list[Step](), session.referee
    for step, done in play(session, new, choose):
        steps.append(step)
        game, *lookalikes = referee.points or (None,)
        is_in_play = game and game.turn is not None and not lookalikes
        if game and (is_in_play or not done) and looks(game, done):
            if isinstance(viewed := session.ask(msg.ViewRequest(seat)), msg.Viewed):
                steps.append(session.step)
                if done and referee.start:
                    moments[done] = Moment(tuple(steps), referee.start, viewed.view)
            elif done:
                break
    return moments


def play(session: Session, new: msg.NewRequest, choose: Chooser) -> Iterator[tuple[Step, int]]:
    """Each step that the engine gets right, with the number of happenings up to its end."""
    if not session.start(new):
        return
    done, referee = 0, session.referee
    yield session.step, done
    while not referee.found and (game := session.game) and (request := choose(game, done)):
        reply = session.ask(request)
        if referee.found or not state_in(reply):
            return
        done += len([*_happenings(session.step)])
        yield session.step, done
