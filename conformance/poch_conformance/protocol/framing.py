"""Cutting a transcript into messages, each with its line, in memory that does not grow with it."""

import json
import re
from collections.abc import Iterator
from itertools import chain

from poch_conformance.files import CutOff, FilePath, read_chunks
from poch_conformance.protocol.jsonline import MAX_BYTES, MAX_DEPTH, TOO_LONG
from poch_conformance.text import printable_bytes

Message = tuple[int, bytes | str]  # a `str` stands for a damaged one, and says what is wrong

REPLY_FIELDS = frozenset(["state", "order", "view", "name", "refused", "unsupported", "error"])

_HEAD_BYTES = 1 << 12
_SPREAD_OUT = re.compile(rb'\A\s*\[\s*[]{"]|^[ \t]*\{(?:[ \t]*\n\s*"|.*\},$)', re.MULTILINE)
_ANOTHER_KEY = re.compile(r'\s*,\s*"([^"]*)"')
_GAP = re.compile(r"(?:[ \t\n,\[\]]|\xef\xbb\xbf)*+")
_OBJECT = re.compile(r'\{(?=\s*(?:"|\Z))')
_USUAL_START = re.compile(r'\{\s*"(?:id|op)"')
_TOO_DEEP = f"the message is nested deeper than the limit of {MAX_DEPTH} levels"
_NEAR_THE_END = 16  # an error so close to the end of the text may only be a word that goes on
_scan = json.JSONDecoder(parse_int=len).raw_decode  # only the end and the keys matter


class Messages:
    """The messages of a file of JSON Lines, of a JSON array, or of indented objects.

    After the last, `cut_off` says why the file is known to be incomplete, if it is.
    """

    def __init__(self, path: FilePath, chunks: Iterator[bytes] | None = None) -> None:
        """`chunks` are the file's, if it is already being read."""
        self.cut_off: str | None = None
        self._path, self._given = path, chunks

    def __iter__(self) -> Iterator[Message]:
        chunks = self.chunks()
        head = _at_least(_HEAD_BYTES, chunks)
        if _SPREAD_OUT.search(head, 0, _HEAD_BYTES):
            return self._objects(chain([head], chunks))
        return chain.from_iterable(_lines(chain([head], chunks)))

    def chunks(self) -> Iterator[bytes]:
        """Give the file in pieces, up to where it is cut off."""
        try:
            yield from self._given or read_chunks(self._path)
        except CutOff:
            self.cut_off = "the file is cut off"

    def _objects(self, chunks: Iterator[bytes]) -> Iterator[Message]:
        """After damage, every `{` is tried until one opens a whole request or reply."""
        window, in_array, is_astray = _Window(chunks), False, False
        while True:
            if is_astray:
                window.skip_to_an_object()
            elif bracket := window.skip_gap():
                in_array = bracket == "["
            if window.at == len(window.text):
                break
            line, found = window.line, window.next_object()
            if isinstance(found, str):
                if not is_astray or _USUAL_START.match(window.text, window.at):
                    yield line, found
                is_astray = True
                window.move_to(window.at + (MAX_DEPTH if found == _TOO_DEEP else 1))
                continue
            fields, end = found
            if not is_astray or ("id" in fields and not fields.isdisjoint({"op", *REPLY_FIELDS})):
                yield line, window.text[window.at : end].encode("latin-1")
                is_astray = False
            window.move_to(end)
        if in_array and not is_astray:
            self.cut_off = "the file is cut off: its array is not closed"


def _lines(chunks: Iterator[bytes]) -> Iterator[list[Message]]:
    number, rest, is_too_long = 1, bytearray(), False
    for chunk in chunks:
        *lines, last = chunk.split(b"\n")
        if lines:
            lines[0] = b"" if is_too_long else bytes(rest) + lines[0]
            rest, is_too_long = bytearray(), False
            yield [item for item in enumerate(lines, number) if item[1].strip()]
            number += len(lines)
        rest += b"" if is_too_long else last
        if len(rest) > MAX_BYTES:
            yield [(number, f"the line {TOO_LONG}")]
            rest, is_too_long = bytearray(), True
    if rest.strip():
        yield [(number, bytes(rest))]


class _Window:
    """The part of a file that is being read, with one character for each byte."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self.text, self.at, self.line = "", 0, 1

    def move_to(self, place: int) -> None:
        self.line += self.text.count("\n", self.at, place)
        self.at = min(place, len(self.text))

    def _read_more(self) -> bool:
        """An unfinished message is scanned anew each time, so read as much again as it holds."""
        held = len(self.text) - self.at
        if more := held <= MAX_BYTES and _at_least(held, self._chunks):
            self.text, self.at = self.text[self.at :] + more.decode("latin-1"), 0
        return bool(more)

    def _end_of_gap(self, start: int) -> int:
        gap = _GAP.match(self.text, start)
        assert gap is not None
        return gap.end()

    def skip_gap(self) -> str:
        """Pass over what may stand between messages, and give the last bracket in it."""
        bracket = ""
        while True:
            end = self._end_of_gap(self.at)
            bracket = re.sub(r"[^][]+", "", self.text[self.at : end])[-1:] or bracket
            self.move_to(end)
            if end < len(self.text) - 2 or not self._read_more():
                return bracket

    def skip_to_an_object(self) -> None:
        while not (found := _OBJECT.search(self.text, self.at)):
            self.move_to(len(self.text))
            if not self._read_more():
                return
        self.move_to(found.start())

    def next_object(self) -> tuple[set[str], int] | str:
        """The keys and the end of the object that starts here; or what is wrong with it."""
        if not self.text.startswith("{", self.at):
            while len(self.text) - self.at < 400 and self._read_more():
                pass
            found = self.text[self.at : self.at + 400].partition("\n")[0].encode("latin-1")
            wanted = "a request or a reply, as a JSON object"
            return f"expected {wanted}, but found: {printable_bytes(found, 80)}"
        while True:
            try:
                fields, end = _scan(self.text, self.at)
            except RecursionError:
                return _TOO_DEEP
            except json.JSONDecodeError as error:
                if error.pos < len(self.text) - _NEAR_THE_END and "Unterminated" not in error.msg:
                    line = self.line + self.text.count("\n", self.at, error.pos)
                    return f"the message is not JSON ({error.msg.removesuffix(' at')}, line {line})"
                if self._read_more():
                    continue
                is_long = len(self.text) - self.at > MAX_BYTES
                return f"the message {TOO_LONG if is_long else 'is cut off, or is not closed'}"
            following = self._end_of_gap(end)
            if following > len(self.text) - _NEAR_THE_END and self._read_more():
                continue
            if (another := _ANOTHER_KEY.match(self.text, end)) and another[1] not in fields:
                return "the message is not JSON (it goes on after its closing brace)"
            return set(fields), end


def _at_least(size: int, chunks: Iterator[bytes]) -> bytes:
    taken = bytearray()
    for chunk in chunks:
        taken += chunk
        if len(taken) > size:
            break
    return bytes(taken)
