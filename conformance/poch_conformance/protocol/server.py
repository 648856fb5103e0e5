"""The link to an engine behind a URL (9.16)."""

import json
import time
from collections import deque
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from poch_conformance.errors import InputError
from poch_conformance.protocol import jsonline
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.address import Headers
from poch_conformance.protocol.child import MAX_LOSSES
from poch_conformance.protocol.codec import decode_reply, encode_request, name_request, table_after
from poch_conformance.protocol.link import BadStatus, GameLost, Link, LinkDown
from poch_conformance.protocol.losses import Losses
from poch_conformance.protocol.posting import (
    CRASH,
    ConnectionLost,
    Poster,
    is_web_page,
    status_name,
)
from poch_conformance.protocol.redaction import Secrets
from poch_conformance.protocol.states import state_in
from poch_conformance.version import PROTOCOL_VERSION

_MOST_RESTARTS = 12  # of one game, for one request
_BATCHES_PER_TIMEOUT = 4  # a batch is cut to a size that should take no longer
_WAITS_FOR_A_BATCH = 3  # time-outs: one that the server still works on might disturb the next game
_BATCH_LOST = "A batch of requests got no usable answer."
_GAME_LOST = "A connection was lost, and the game did not go as before when it was started again."
_WEB_PAGE = "is a web page, not JSON. Is the URL's path that of the route for these requests?"


class ServerLink(Link):
    """A `Link`. Raises `InputError` unless the server says `hello`.

    After a lost connection it plays the game again from `new`, unseen by its caller. `sent` leaves
    those requests out, so that a seed gives the same games whatever the network does.
    """

    def __init__(self, url: str, headers: Headers, secrets: Secrets, timeout: float) -> None:
        self._last_id = 0
        self._poster = Poster(url, headers, secrets)
        self._secrets, self._timeout = secrets, timeout
        self._game: list[msg.Exchange] = []  # all that may have changed it, from its `new` on
        self._players: int | None = None
        self._losses = Losses()
        self._wary_until = 0  # up to this id, each request gets a connection of its own
        self._dropped = self._given_up = 0
        self._down: str | None = None
        self._unposted, self._replies = deque[msg.Request](), deque[msg.Reply]()
        self._pace = timeout  # the seconds that a request took in the last post
        self._unanswered_batch = 0  # its size, until the server answers again
        try:
            reply = self.ask(msg.HelloRequest(PROTOCOL_VERSION))
        except LinkDown as error:
            raise InputError(str(error)) from error
        if not isinstance(reply, msg.Hello):
            self.close()
            assert isinstance(reply, msg.Broken)
            raise InputError(f"No valid `hello` (rule {reply.rule}). {reply.message}")
        self.hello = reply

    @property
    def notes(self) -> Sequence[str]:
        lost = f"Connections lost through no fault of the engine: {self._losses.by_chance}."
        if self._given_up:
            lost += f" Games given up, as they went otherwise the second time: {self._given_up}."
        down = [self._down] if self._down else []
        return [*super().notes, *[lost] * bool(self._losses.by_chance), *down]

    def send(self, request: msg.Request) -> None:
        """It is posted when a reply is wanted, with any others that wait by then."""
        if self._down:
            raise LinkDown(self._down)
        self.sent += 1
        self._unposted.append(request)

    def receive(self, request: msg.Request) -> msg.Reply:
        if not self._replies:
            self._replies += self._post_next()
        reply = self._replies.popleft()
        if type(reply) is msg.Broken and not reply.salvaged:
            self._game = []
        elif type(request) is msg.NewRequest and type(reply) is not msg.Unsupported:
            self._game = [msg.Exchange(request, reply)]
        elif self._game and isinstance(request, msg.PlayRequest):
            self._game.append(msg.Exchange(request, reply))
        return reply

    def _post_next(self) -> list[msg.Reply]:
        if self._down or not self._unposted:
            raise GameLost(_BATCH_LOST)
        room = self._timeout / _BATCHES_PER_TIMEOUT / max(self._pace, 1e-6)
        size = max(1, min(len(self._unposted), int(room)))
        batch = [self._unposted.popleft() for _ in range(size)]
        try:
            return self._ask_together(batch) if size > 1 else [self._ask(*batch)]
        except GameLost:
            self._given_up += size == 1
            self.restart()
            raise
        except BaseException as error:  # after Ctrl-C the reply may still come
            self.restart()
            if isinstance(error, LinkDown):
                self._down, self.bad_status = str(error), isinstance(error, BadStatus)
            raise

    def restart(self) -> None:
        """Hang up. Only `new` can make a server forget."""
        self._game = []
        self._unposted.clear()
        self._replies.clear()
        self._poster.hang_up()

    def close(self) -> None:
        """Leave the server running."""
        self._poster.hang_up()

    def _ask(self, request: msg.Request) -> msg.Reply:
        earlier = [] if type(request) is msg.NewRequest else self._game
        for attempt in range(_MOST_RESTARTS):
            at = request, len(earlier)
            try:
                if attempt:
                    # With one more `new` each time, a server that drops every hundredth
                    # connection does not seem to drop it at one place.
                    steps = [0] * (attempt - 1) * bool(earlier) + [*range(len(earlier))]
                    for step in steps:
                        at = replace(earlier[step].request), step
                        if _outcome(self._exchange(*at)) != _outcome(earlier[step].reply):
                            raise GameLost(_GAME_LOST)
                    at = request, len(earlier)
                return self._exchange(*at)
            except ConnectionLost:
                if self._losses.lost_again(*at, self._last_id):
                    if at[0] is request:
                        return self._blame_for_loss(request)
                    break
                # A server may close connections unasked. The more it does, the longer none is kept.
                spell = 4 ** min(self._losses.by_chance, 12)
                self._wary_until = self._last_id + len(earlier) + attempt + spell
        if not earlier:
            raise LinkDown("The connection to the server is lost again and again.")
        raise GameLost(_GAME_LOST)

    def _exchange(self, request: msg.Request, step: int) -> msg.Reply:
        request.id = self._last_id = self._last_id + 1
        if request.id <= self._wary_until:
            self._poster.hang_up()
        body, started = encode_request(request), time.monotonic()
        try:
            status, body = self._poster.post(body, name_request(request), self._timeout)
        except TimeoutError:
            return self._blame_for_silence(request)
        self._pace, self._unanswered_batch = time.monotonic() - started, 0
        self._losses.answered(request, step)
        return self._reply_in(status, body, request)

    def _ask_together(self, batch: list[msg.Request]) -> list[msg.Reply]:
        """9.17. Nobody is blamed for a batch that fails as a whole: its games are played again."""
        for request in batch:
            request.id = self._last_id = self._last_id + 1
        body, started = msgspec.json.encode(batch), time.monotonic()
        try:
            status, body = self._poster.post(body, "a batch", _WAITS_FOR_A_BATCH * self._timeout)
            replies = [] if status == CRASH else _items_of(body)
        except ConnectionLost:
            self._losses.by_chance += 1
            raise GameLost(_BATCH_LOST) from None
        except (TimeoutError, LinkDown) as error:
            self._unanswered_batch, replies = len(batch) * isinstance(error, TimeoutError), []
        if (seconds := time.monotonic() - started) > self._timeout:
            self.stop_sending_ahead("a batch of requests took longer than the time-out")
        elif len(replies) != len(batch):
            self.stop_sending_ahead("an array of requests was not answered with one of replies")
        else:
            self._pace = seconds / len(batch)
            return [self._reply_in(status, *each) for each in zip(replies, batch, strict=True)]
        raise GameLost(_BATCH_LOST)

    def _reply_in(self, status: int, body: bytes, request: msg.Request) -> msg.Reply:
        body = self._secrets.hide_in_body(body)
        if status == CRASH:
            said = jsonline.fields_of(body).get("error")
            text = said if isinstance(said, str) else self._poster.said_in(body)
            error = f"status {status_name(CRASH)}: {text}".removesuffix(": ")
            body = json.dumps({"id": request.id, "error": error[:10_000]}).encode()
        reply = decode_reply(request, body, self._players)
        if type(reply) is msg.Broken and reply.rule == "9.1":
            reply.message = reply.message.partition("\n")[0]  # the rest is advice about pipes
            if is_web_page(body) or not body.strip():
                fault = _WEB_PAGE if body.strip() else "is empty. Send it as the answer's body."
                reply.message = f"The reply to {name_request(request)} {fault}"
        self._players = table_after(request, reply, self._players)
        return self._secrets.hide_in_reply(reply)

    def _blame_for_silence(self, request: msg.Request) -> msg.Broken:
        """The server cannot be killed, and may yet carry out the request in a later game."""
        self._down = "The server may still be at work on a request that it did not answer in time."
        cause = "The server hangs, or needs a longer --timeout."
        if self._unanswered_batch:
            cause = (
                f"The server hangs at one of the {self._unanswered_batch} requests that were sent"
                " together before it. Take `ahead` out of `can` to learn at which."
            )
        silence = f"No reply to {name_request(request)} came within {self._timeout:g} s."
        return msg.Broken("9.1", f"{silence} {cause}")

    def _blame_for_loss(self, request: msg.Request) -> msg.Broken:
        self._dropped += 1
        if self._dropped >= MAX_LOSSES:
            self._down = f"The server closed the connection at {self._dropped} requests."
        message = f"The server closed the connection before it answered {name_request(request)}"
        if type(request) is msg.HelloRequest:
            return msg.Broken("9.1", f"{message}, twice. Should the URL begin with https://?")
        return msg.Broken("9.1", f"{message}, and did so again at the same place.")


def _items_of(body: bytes) -> list[bytes]:
    try:
        return list(map(bytes, msgspec.json.decode(body, type=list[msgspec.Raw])))
    except (msgspec.DecodeError, RecursionError):
        return []


def _outcome(reply: msg.Reply) -> object:
    """The reply without its free text, which may hold a time or an id."""
    if isinstance(reply, msg.Broken):
        return reply.salvaged and _outcome(reply.salvaged)
    return reply if isinstance(reply, msg.Dealt) else (type(reply), state_in(reply))
