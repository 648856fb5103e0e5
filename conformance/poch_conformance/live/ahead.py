"""Sends requests before the earlier ones are answered (9.17).

Whoever plays is given the reply that is due, and goes on from there. The referee sees only the
engine's own replies, later, and none that follows a surprise in the same game.
"""

from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from poch_conformance.live.foresight import reply_due
from poch_conformance.live.session import OutOfRequests, Session
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.link import GameLost
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.protocol.notation import state_of
from poch_conformance.protocol.states import shows, state_in
from poch_conformance.referee.evidence import Deviation
from poch_conformance.referee.follow import Followed
from poch_ref import Game

_MOST_UNANSWERED = 128
_FIRST_PAUSE = 50  # requests that go one at a time after a surprise; twice as many after the next
_OUT_OF_PLACE = "The engine did not reply as foreseen, so the rest of its game was out of place."


@attrs.define(eq=False)
class _Planned:
    """A game as its player saw it. Once it `is_left`, no more of its replies are judged."""

    exchanges: list[Exchange] = attrs.Factory(list)
    is_left: bool = False
    is_wrong: bool = False


class _Sent(NamedTuple):
    request: msg.Request
    foreseen: Followed | None
    game: _Planned


class AheadSession(Session):
    """It sends ahead only while `may_send_ahead`. Call `catch_up` before another uses the link.

    `cut_short` has the games that were left through no fault of the engine, to be played again.
    """

    may_send_ahead = False

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.cut_short: list[list[Exchange]] = []
        self._unanswered = deque[_Sent]()
        self._planned = _Planned()
        self._pause, self._paused_until = _FIRST_PAUSE, 0

    @property
    def is_ahead(self) -> bool:
        return bool(self._unanswered)

    @property
    def points(self) -> tuple[Game, ...]:
        if self._unanswered and (foreseen := self._unanswered[-1].foreseen):
            return foreseen.points
        return self.referee.points

    @property
    def seen(self) -> State | None:
        if self._unanswered:
            return state_in(self._planned.exchanges[-1].reply)
        return self.referee.seen

    @property
    def found(self) -> Sequence[Deviation]:
        return () if self._unanswered else self.referee.found

    def ask(self, request: msg.Request) -> msg.Reply:
        link = self.link
        if type(request) is msg.NewRequest:
            self._planned = _Planned()
        is_paused = link.sent < self._paused_until or not link.takes_ahead
        if not self._unanswered and (is_paused or not self.may_send_ahead):
            reply = super().ask(request)
            self._planned.exchanges.append(Exchange(request, reply))
            return reply
        if link.sent + 2 > self.limit:
            self.catch_up()
            raise OutOfRequests
        foreseen = self._foresee(request)
        link.send(request)
        self._unanswered.append(_Sent(request, foreseen, self._planned))
        if foreseen and len(self._unanswered) < _MOST_UNANSWERED:
            reply = reply_due(request, foreseen)
        elif self.catch_up() is request:
            reply = self.step.exchange.reply
        else:
            raise GameLost(_OUT_OF_PLACE)
        self._planned.exchanges.append(Exchange(request, reply))
        return reply

    def catch_up(self) -> msg.Request | None:
        """Wait for every reply, and judge those that are in place. Give the last that was."""
        judged, was_surprised = None, False
        self.evidence.catch_up()
        while self._unanswered:
            request, foreseen, game = self._unanswered.popleft()
            reply = self._receive(request, game)
            if game.is_left:
                was_surprised = True
                self._leave(game)
                continue
            self._judge(Exchange(request, reply), foreseen)
            judged = request
            if foreseen and not self._is_at(foreseen.points[0]):
                game.is_wrong, was_surprised = bool(self.referee.found), True
                game.is_left = bool(self._unanswered) and self._unanswered[0].game is game
        if was_surprised:
            self._pause, self._paused_until = 2 * self._pause, self.link.sent + self._pause
        return judged

    def abandon(self) -> None:
        """Give up the replies that are still to come."""
        if self._unanswered:
            self._unanswered.clear()
            self.link.restart()

    def _receive(self, request: msg.Request, game: _Planned) -> msg.Reply:
        try:
            reply = self.link.receive(request)
        except GameLost as error:
            game.is_left = True
            return msg.Unsupported(str(error))
        if game.is_left and type(reply) is msg.Broken and reply.rule in ("9.1", "9.2"):
            self.link.stop_sending_ahead("it did not answer a request that was out of place")
        return reply

    def _leave(self, game: _Planned) -> None:
        self.referee.leave_game()
        if not game.is_wrong and all(game.exchanges is not each for each in self.cut_short):
            self.cut_short.append(game.exchanges)

    def _is_at(self, due: Game) -> bool:
        return not self.referee.found and any(
            game is due
            or (game.stage == due.stage and game.round == due.round and shows(game, state_of(due)))
            for game in self.referee.points
        )
