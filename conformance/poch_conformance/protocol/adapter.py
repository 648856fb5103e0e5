"""Adapters written in Python: their interface, and how to run one in this process or on a pipe."""

import os
import sys
import traceback
from contextlib import suppress
from typing import Protocol

from poch_conformance.errors import InputError, ReadingError
from poch_conformance.protocol import codec
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.jsonline import MAX_BYTES, id_of
from poch_conformance.protocol.link import Link
from poch_conformance.protocol.messages import State
from poch_conformance.version import PROTOCOL_VERSION

__all__ = ["Adapter", "LocalLink", "RankingAdapter", "ViewingAdapter", "serve"]

_FRAMES_SHOWN = 3


class Adapter(Protocol):
    """Translates between the protocol and one engine. An exception is an `error` reply (9.5)."""

    def hello(self) -> msg.Hello:
        """Say who the adapter is, what it plays, and what it `can` do."""

    def new(self, request: msg.NewRequest) -> State | msg.Unsupported:
        """Drop the game in progress, and set up another in phase `deal`."""

    def deal(self, request: msg.DealRequest) -> msg.Dealt | msg.Refused | msg.Unsupported:
        """Start a round: the ante, the deal and the sweepstake."""

    def move(self, request: msg.MoveRequest) -> State | msg.Refused | msg.Unsupported:
        """Offer the engine one move."""


class RankingAdapter(Adapter, Protocol):
    """An adapter whose `hello` says that it can `rank`."""

    def rank(self, request: msg.RankRequest) -> msg.Ranked | msg.Unsupported:
        """Compare pairs of hands, and leave the game in progress as it is."""


class ViewingAdapter(Adapter, Protocol):
    """An adapter whose `hello` says that it can `view`."""

    def view(self, request: msg.ViewRequest) -> msg.Viewed | msg.Unsupported:
        """Give all that the engine would now send to this seat's player, and change nothing."""


def _dispatch(adapter: Adapter, request: msg.Request) -> msg.Reply:
    match request:
        case msg.MoveRequest():
            return adapter.move(request)
        case msg.DealRequest():
            return adapter.deal(request)
        case msg.NewRequest():
            return adapter.new(request)
        case msg.HelloRequest():
            return adapter.hello()
    name = str(request.__struct_config__.tag)
    method = getattr(adapter, name, None)
    return method(request) if method else msg.Unsupported(f"the adapter has no method `{name}`")


def _answer(adapter: Adapter, line: bytes) -> bytes:
    try:
        request = codec.decode_request(line)
    except InputError as error:
        return codec.encode_reply(id_of(line), msg.Broken("9.5", str(error)))
    try:
        return codec.encode_reply(request.id, _dispatch(adapter, request))
    except ReadingError:  # the user's own, and no crash of an engine
        raise
    except (Exception, SystemExit) as error:
        return codec.encode_reply(request.id, msg.Broken("9.5", _describe(error)))


def _describe(error: BaseException) -> str:
    """Give the exception first, and then the places in the adapter that led to it."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__]
    places = (f"\n  at {f.filename}:{f.lineno}, in {f.name}" for f in frames[::-1][:_FRAMES_SHOWN])
    return "".join(traceback.format_exception_only(error)).strip() + "".join(places)


def serve(adapter: Adapter) -> None:
    """Answer requests on standard input until it ends. Anything printed goes to standard error."""
    replies, printed = os.dup(1), sys.stdout
    os.dup2(2, 1)
    printed.flush()
    sys.stdout = sys.stderr
    read_line = sys.stdin.buffer.readline
    try:
        with suppress(BrokenPipeError):
            while line := read_line(MAX_BYTES + 1):
                if line.isspace():
                    continue
                reply = _answer(adapter, line)
                while reply:
                    reply = reply[os.write(replies, reply) :]
                while len(line) > MAX_BYTES and not line.endswith(b"\n"):
                    line = read_line(MAX_BYTES + 1)
    finally:
        sys.stdout = printed
        os.dup2(replies, 1)
        os.close(replies)


class LocalLink(Link):
    """The `Link` to an adapter in this process; also a context manager. It has no time-out.

    Messages cross as JSON all the same, so neither side sees the other change a value later.
    """

    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._players: int | None = None
        reply = self.ask(msg.HelloRequest(PROTOCOL_VERSION))
        if isinstance(reply, msg.Broken):
            raise InputError(f"No valid `hello` (rule {reply.rule}). {reply.message}")
        assert isinstance(reply, msg.Hello)
        self.hello = reply

    def send(self, request: msg.Request) -> None:
        """The adapter is called only when its reply is wanted."""
        request.id = self.sent = self.sent + 1

    def receive(self, request: msg.Request) -> msg.Reply:
        line = _answer(self._adapter, codec.encode_request(request))
        reply = codec.decode_reply(request, line, self._players)
        self._players = codec.table_after(request, reply, self._players)
        return reply

    def restart(self) -> None:
        """Keep the adapter: only `new` can make an object in this process forget."""

    def close(self) -> None:
        """Leave the adapter to its owner."""
