"""The suite's end of a conversation with an adapter, wherever the adapter runs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Self

from poch_conformance.protocol.messages import Hello, Reply, Request


class LinkDown(Exception):
    """The adapter broke so often, or for so long, that the run must stop."""


class GameLost(LinkDown):
    """The game in play cannot go on, and nobody is to blame. The link can take a `new`."""


class BadStatus(LinkDown):
    """The server answered with an HTTP status that ends a run (9.16)."""


def is_bad_status(error: Exception) -> bool:
    """Whether a connection failed because that was the answer to its `hello`."""
    return isinstance(error.__cause__, BadStatus)


class Link(ABC):
    """`sent` counts the requests, each `hello` too."""

    hello: Hello
    sent = 0
    can_restart = False  # else `restart` leaves the engine with all that it remembers
    bad_status = False  # it has raised `BadStatus`
    _why_not_ahead: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def takes_ahead(self) -> bool:
        """Whether a request may be sent before the last is answered (9.17)."""
        return "ahead" in self.hello.can and not self._why_not_ahead

    def stop_sending_ahead(self, why: str) -> None:
        self._why_not_ahead = self._why_not_ahead or why

    @property
    def notes(self) -> Sequence[str]:
        """What a report should say of the link itself."""
        why = self._why_not_ahead
        return [f"The adapter claims `ahead`, but the suite gave that up: {why}."] if why else []

    def ask(self, request: Request) -> Reply:
        """Send the request, and give its reply."""
        self.send(request)
        return self.receive(request)

    @abstractmethod
    def send(self, request: Request) -> None:
        """Number the request and put it on its way, without waiting."""

    @abstractmethod
    def receive(self, request: Request) -> Reply:
        """The reply to the oldest request that is unanswered, once its form is checked.

        After a `Broken` reply the game is lost, and the next request must be `new` or `rank`.
        It goes to a new process if the old one is unusable, or raises `LinkDown`.
        After `GameLost` too, the next request must be `new` or `rank`. That is also raised for each
        request that was sent ahead and will get no reply.
        """

    @abstractmethod
    def restart(self) -> None:
        """Go on with an adapter that remembers nothing, as far as that can be had.

        Replies that are still to come are dropped.
        """

    @abstractmethod
    def close(self) -> None:
        """End the adapter and everything that it started."""


Connect = Callable[[], Link]  # starts an adapter, or greets a server
