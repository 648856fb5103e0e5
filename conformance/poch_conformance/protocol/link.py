"""The suite's end of a conversation with an adapter, wherever the adapter runs."""

from collections.abc import Callable, Sequence
from typing import Protocol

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


class Link(Protocol):
    """Sends requests one at a time. `sent` counts them all, each `hello` too."""

    hello: Hello
    sent: int
    can_restart: bool  # False if `restart` leaves the engine with all that it remembers
    bad_status: bool  # it has raised `BadStatus`
    meanwhile: Callable[[], None] | None  # work for `ask`, at best while the engine thinks

    @property
    def notes(self) -> Sequence[str]:
        """What a report should say of the link itself."""

    def ask(self, request: Request) -> Reply:
        """Number the request, send it, and return the reply once its form is checked.

        After a `Broken` reply the game is lost, and the next request must be `new` or `rank`.
        It goes to a new process if the old one is unusable, or raises `LinkDown`.
        After `GameLost` too, the next request must be `new` or `rank`.
        """

    def restart(self) -> None:
        """Go on with an adapter that remembers nothing, as far as that can be had."""

    def close(self) -> None:
        """End the adapter and everything that it started."""


Connect = Callable[[], Link]  # starts an adapter, or greets a server
