"""Keeps the values of headers out of whatever a server sends back."""

import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from poch_conformance.protocol import messages as msg

HIDDEN = "***"

_SHORTEST = 4  # characters; anything shorter cannot be told from ordinary text
_UNMISTAKABLE = 12  # a shorter value may also be a word of the protocol, such as "boxed"


class Secrets:
    """Finds each value, and each token or password in one, however it was escaped."""

    def __init__(self, values: Iterable[str]) -> None:
        parts = {part for value in values for part in _parts(value) if len(part) >= _SHORTEST}
        self._any = _pattern(parts)
        in_strings = (part for part in parts if not part.isdigit() and '"' not in part)
        self._long = _pattern(part for part in in_strings if len(part) >= _UNMISTAKABLE)

    def hide(self, text: str) -> str:
        return self._any.sub(HIDDEN, text) if self._any else text

    def hide_in_body(self, body: bytes) -> bytes:
        """For a reply that is yet to be read: a message may cut it off in mid-secret."""
        if self._long is None:
            return body
        text = self._long.sub(HIDDEN, body.decode("utf-8", "surrogateescape"))
        return text.encode("utf-8", "surrogateescape")

    def hide_in_reply(self, reply: msg.Reply) -> msg.Reply:
        """Changes only the free text, never the game."""
        match reply if self._any else None:
            case msg.Hello(name, version) as hello:
                return replace(hello, name=self.hide(name), version=self.hide(version))
            case msg.Refused(text, state):
                return msg.Refused(self.hide(text), state)
            case msg.Unsupported(text):
                return msg.Unsupported(self.hide(text))
            case msg.Viewed(view):
                return msg.Viewed(self._hide_in_json(view))
            case msg.Broken(_, message, raw, salvaged) as broken:
                return replace(
                    broken,
                    message=self.hide(message),
                    raw=raw and self.hide(raw),
                    salvaged=salvaged and self.hide_in_reply(salvaged),
                )
        return reply

    def _hide_in_json(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.hide(key): self._hide_in_json(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self._hide_in_json(each) for each in value]
        is_secret = isinstance(value, str | int) and self.hide(str(value)) != str(value)
        return self.hide(str(value)) if is_secret else value


def _parts(value: str) -> Iterator[str]:
    """The value, the token after a word such as `Bearer`, each cookie's value, and a password."""
    yield value
    for piece in re.split("[;,]", value):
        token = piece.strip().rpartition(" ")[2]
        yield from (token, token.partition("=")[2].strip('"'))
    if value.lower().startswith("basic "):
        with suppress(ValueError):
            name, _, password = b64decode(value[6:]).decode().partition(":")
            yield password or name


def _pattern(secrets: Iterable[str]) -> re.Pattern[str] | None:
    longest_first = sorted(secrets, key=len, reverse=True)
    choices = "|".join("".join(map(_spellings, secret)) for secret in longest_first)
    return re.compile(choices) if choices else None


def _spellings(char: str) -> str:
    """The character as it stands, and as JSON, a URL or HTML may write it."""
    if char.isascii() and char.isalnum():
        return char
    in_url = "".join(f"%{byte:02x}" for byte in char.encode())
    plus = r"|\+" * (char == " ")
    return rf"(?i:\\{{0,3}}{re.escape(char)}|\\{{1,2}}u{ord(char):04x}|{in_url}|&#?\w+;{plus})"
