"""A view as a tree of parts, each of which knows where it stands."""

import json
import re
from collections.abc import Container, Iterator
from functools import lru_cache

import attrs

from poch_conformance.privacy.unpacking import NUMBER, TIME, Word, unpacked

_DEEPEST = 60  # levels; a text may wrap texts without end


@attrs.define(eq=False)
class Part:
    """One word or number, or else a list, object or text with `inner` parts.

    `path` says exactly where it is, as in `view.players[2].id`. `place` is the same for all its
    like: `view.players[*].id`. In a text, `after` is the last plain word before it.
    """

    place: str
    path: str
    word: str = ""
    inner: tuple["Part", ...] = ()
    is_object: bool = False
    is_number: bool = False
    after: str = ""

    @property
    def name(self) -> object:
        """What is the same wherever this value comes again. A number means little elsewhere."""
        return (self.place, self.after, self.word) if self.is_number else self.word

    def names(self, *, numbers: bool) -> set[object]:
        """Those of all its numbers, or of all its other words."""
        return {part.name for part in self.leaves() if part.is_number == numbers}

    def leaves(self) -> Iterator["Part"]:
        waiting = [self]
        while waiting:
            part = waiting.pop()
            waiting += part.inner
            if not part.inner:
                yield part


def texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from texts_in(each)


@attrs.frozen
class Splitter:
    """Texts in `unchanging` stay whole, which saves time. No word in `ids` is used in a place."""

    unchanging: Container[str]
    ids: Container[object] = ()

    def split(self, value: object, place: str = "view", path: str = "view", depth: int = 0) -> Part:
        if value and depth < _DEEPEST:
            if isinstance(value, dict):
                return Part(place, path, "{}", (*self._members(value, place, path, depth),), True)
            if isinstance(value, list):
                items = (
                    self.split(each, f"{place}[*]", f"{path}[{at}]", depth + 1)
                    for at, each in enumerate(value)
                )
                return Part(place, path, "[]", (*items,))
            if type(value) is str and value not in self.unchanging:
                return Part(place, path, '""', (*self._text(value, place, path, depth),))
        word = value if isinstance(value, str) else json.dumps(value)
        is_number = bool(NUMBER.fullmatch(word) or TIME.fullmatch(word))
        return Part(place, path, word, is_number=is_number)

    def _members(
        self, value: dict[str, object], place: str, path: str, depth: int
    ) -> Iterator[Part]:
        for at, (key, each) in enumerate(value.items()):
            is_id = key in self.ids
            inner_place = f"{place}.{'*' if is_id else key}"
            inner_path = f"{path}.{f'(key {at})' if is_id else key}"
            inner = Part(place, f"{inner_path} (key)", key)
            yield Part(
                inner_place,
                inner_path,
                ":",
                (inner, self.split(each, inner_place, inner_path, depth + 1)),
            )

    def _text(self, text: str, place: str, path: str, depth: int) -> Iterator[Part]:
        items, after = _unpacked(text), ""
        for at, item in enumerate(items):
            where = f"{path} (word {at + 1})" if len(items) > 1 else path
            part = self.split(item, place, where, depth + 1)
            part.after = after
            if type(item) is Word and not part.is_number and item not in self.ids:
                after = item if re.match(r"\w", item) else after
            yield part


_unpacked = lru_cache(maxsize=4096)(unpacked)
