"""The account of a file: how much it gave, how much was judged, and what was not."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

import attrs

from poch_conformance.errors import InputError
from poch_conformance.files import FilePath, place

Kind = Literal["file", "line", "key", "game", "replay", "law"]

_MOST_NAMED = 1000  # of each kind
_MOST_OF_ONE_KEY = 10  # a log has the same key in every game
_NOUNS: dict[Kind, tuple[str, str]] = {
    "file": ("file", "files"),
    "line": ("line", "lines"),
    "key": ("key", "keys"),
    "game": ("game, in whole or in part", "games, in whole or in part"),
    "replay": ("game that was not reproduced", "games that were not reproduced"),
    "law": ("law", "laws"),
}


@attrs.frozen
class Unjudged:
    """Something that the user gave and that was not judged: where it is, and why."""

    kind: Kind
    reason: str
    file: str
    line: int | None = None
    last_line: int | None = None  # if it spans several lines
    law: str | None = None

    def __str__(self) -> str:
        span = f" (Lines {self.line} to {self.last_line}.)" if self.last_line else ""
        return f"{place(self.file, self.line or 0)}: {self.reason}{span}"


class Account:
    """A reader adds each message or step to `given`, and a judge adds it to `judged`.

    What either cannot deal with, it must `leave` with a reason. A piece that is neither judged nor
    left still shows in `closed`, as the difference.
    """

    def __init__(self, path: FilePath = "") -> None:
        self.path = path
        self.given = self.judged = 0
        self.asked_at = 0  # the line of the request that a transcript's reader gave last
        self.counts = Counter[Kind]()
        self._named: list[Unjudged] = []
        self._left = 0
        self._times_named = Counter[str]()  # by kind, and by reason
        self._latest_game: int | None = None  # its place in `_named`, if it is there

    def leave(self, kind: Kind, line: int, reason: str, pieces: int = 1, until: int = 0) -> None:
        """Count and name something that is not judged. It holds `pieces` of those given."""
        self._left += pieces
        self.counts[kind] += 1
        is_named = self._times_named[kind] < _MOST_NAMED and (
            kind != "key" or self._times_named[reason] < _MOST_OF_ONE_KEY
        )
        if kind == "game":
            self._latest_game = len(self._named) if is_named else None
        if is_named:
            self._times_named.update([kind, reason])
            reason += "" if reason.endswith((".", "?")) else "."
            last = until if until > line else None
            self._named.append(Unjudged(kind, reason, os.fspath(self.path), line or None, last))

    def leave_more(self, pieces: int, until: int = 0) -> None:
        """These pieces go with what was left before. `until` is the latest game's new end."""
        self._left += pieces
        if (at := self._latest_game) is not None and until > (self._named[at].line or 0):
            self._named[at] = attrs.evolve(self._named[at], last_line=until)

    def closed(self) -> tuple[Unjudged, ...]:
        """All that is named, in the order of the file."""
        if (missing := self.given - self.judged - self._left) > 0:
            self.leave("file", 0, f"{missing} of its messages or steps were not judged", missing)
        return tuple(sorted(self._named, key=lambda each: (each.line is None, each.line)))


class UnusableFile(InputError):
    """Nothing in the file could be used. Its `account` says why, or else `conclusion` does."""

    def __init__(self, account: Account, conclusion: str) -> None:
        if not account.counts:
            account.leave("file", 0, conclusion, account.given)
        super().__init__("\n".join(unjudged_lines(account.closed(), account.counts)))
        self.account = account

    def __reduce__(self) -> tuple[object, ...]:
        return UnusableFile, (self.account, "")  # a worker process may raise it


def unjudged_lines(named: Iterable[Unjudged], counts: Mapping[Kind, int]) -> Iterator[str]:
    """A line for each that is named, and one for those that are only counted."""
    unnamed = Counter(counts)
    for each in named:
        unnamed[each.kind] -= 1
        yield str(each)
    if +unnamed:
        yield f"{unnamed.total():,} more are not named here ({in_words(unnamed)})."


def in_words(counts: Mapping[Kind, int]) -> str:
    """`2 lines; 1 law`."""
    held = ((counts.get(kind, 0), nouns) for kind, nouns in _NOUNS.items())
    return "; ".join(f"{n:,} {nouns[n > 1]}" for n, nouns in held if n)
