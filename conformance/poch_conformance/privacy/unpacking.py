"""Takes the texts in a view apart: into words, and into the JSON or other text that they wrap."""

import base64
import html
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from poch_conformance.protocol.jsonline import MAX_BYTES

TIME = re.compile(
    r"(?:\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?"
    r"|(?![2-9]s|10s)(?:PT(?:\d+M)?)?\d{1,6}(?:\.\d+)? ?(?:[mµun]?s|S|secs?|seconds?)"  # not spades
)
NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[+-]\d{1,3})?")

_UUID = r"(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
_WORD = re.compile(
    rf"{_UUID}|(?:{TIME.pattern}|{NUMBER.pattern})(?![\w+/-])|(?:(?!{_UUID})[\w+/-])+|\S"
)
_OPENS_JSON = re.compile(r"""\{\s*"|\[\s*["\[{\d-]""")
_MOST_TRIES = 200  # in one text; each failed try may read to its end
_SHORTEST_WRAPPED = 16  # bytes; fewer would be readable by chance in some random id
_SIGNATURE_SIZES = (0, 20, 32)  # bytes after the text: none, SHA-1's or SHA-256's
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


class Word(str):
    """A part of a text that cannot be taken apart any further."""


def unpacked(text: str) -> list[object]:
    """The text's words and JSON values, in their order. A `str` among them wraps more."""
    if not text.lstrip().startswith(("{", "[")):  # JSON is read first, since it may hold quotes
        text = unquote(html.unescape(text))
    return list(_items(text))


def _items(text: str) -> Iterator[object]:
    done = 0
    for _, opening in zip(range(_MOST_TRIES), _OPENS_JSON.finditer(text), strict=False):
        if opening.start() >= done:
            with suppress(ValueError, RecursionError):
                value, end = json.JSONDecoder().raw_decode(text, opening.start())
                yield from _words(text[done : opening.start()])
                yield value
                done = end
    yield from _words(text[done:])


def _words(text: str) -> Iterator[str]:
    wrapped = None
    for word in _WORD.findall(text):
        if word != "=" or not wrapped:  # base64's padding tells only how long the text is
            wrapped = _wrapped_in(word) if len(word) > _SHORTEST_WRAPPED else None
            yield wrapped or Word(word)


def _wrapped_in(word: str) -> str | None:
    """The text that a word spells in hexadecimal or base64, compressed or not. It may be signed."""
    for decode in (bytes.fromhex, lambda each: base64.urlsafe_b64decode(each + "==")):
        with suppress(ValueError):
            data = decode(word)
            with suppress(zlib.error):
                data = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(data, MAX_BYTES) or data
            for size in _SIGNATURE_SIZES:
                cut = max(0, len(data) - size)
                if text := _readable(data[:cut]):
                    return f"{text} {data[cut:].hex()}".rstrip()
    return None


def _readable(data: bytes) -> str | None:
    with suppress(UnicodeError):
        text = data.decode()
        if len(text) >= _SHORTEST_WRAPPED and "".join(text.split()).isprintable():
            return text
    return None
