"""One message as JSON: its limits, a forgiving parse, and words for what is wrong with it."""

import json
import re
import sys
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NoReturn, TypeVar

import msgspec

from poch_conformance.protocol.wire import CARDS, POOLS
from poch_conformance.text import did_you_mean, printable

MAX_BYTES = 8 << 20
MAX_DEPTH = 200
TOO_LONG = f"is longer than the limit of {MAX_BYTES >> 20} MiB"

T = TypeVar("T")

_QUOTE = ord('"')
_NOT_MARKS = bytes(set(range(256)) - set(b'[]{}"'))
_INVALID = re.compile(r"(?P<cause>.*?)(?: - at (?P<key>`key` in )?`\$(?P<path>[^`]*)`)?", re.DOTALL)
_KINDS = {"int": "an integer", "str": "a string", "array": "a list", "object": "an object"}


class NotJson(Exception):
    """The text is no JSON within the limits. The message follows a subject: "is not UTF-8"."""


class RepeatedKey(NotJson):
    """JSON would keep only the later value."""


class Malformed(Exception):
    """The JSON is not what the protocol asks for. The message names the field."""


def is_plain(line: bytes) -> bool:
    """Say quickly whether a typed decoder, which skips unknown fields unchecked, may be trusted."""
    if len(line) > 2 * MAX_DEPTH and (  # a bracket that is not closed fails in the decoder
        len(line) > MAX_BYTES or (line.count(b"[") + line.count(b"{") > MAX_DEPTH and _deep(line))
    ):
        return False
    return line.isascii() or line.decode("utf-8", "ignore").encode() == line


def _steps(line: bytes) -> Iterator[int]:
    """Give 1 for each bracket outside a string that opens, and -1 for each that closes."""
    marks = line.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_MARKS)
    quoted = False
    for mark in marks.replace(b'""', b""):
        if mark == _QUOTE:
            quoted = not quoted
        elif not quoted:
            yield 1 if mark in b"[{" else -1


def _deep(line: bytes) -> bool:
    return any(depth > MAX_DEPTH for depth in accumulate(_steps(line)))


def is_cut_off(line: bytes) -> bool:
    """Say whether the line starts an object, within the limits, and never closes it."""
    if len(line) > MAX_BYTES or _deep(line) or not line.lstrip().startswith(b"{"):
        return False
    return sum(_steps(line)) > 0


def parse(line: bytes, *, unique_keys: bool = False) -> Any:
    """Parse any JSON within the limits. `3.0` is the integer 3, as it is in JSON Schema."""
    if len(line) > MAX_BYTES:
        raise NotJson(TOO_LONG)
    if _deep(line):
        raise NotJson(f"is nested deeper than the limit of {MAX_DEPTH} levels")
    try:
        text = line.decode().removeprefix("\ufeff")
        return json.loads(
            text,
            parse_float=_number,
            parse_int=_integer,
            parse_constant=_no_json,
            object_pairs_hook=_without_repeats if unique_keys else None,
        )
    except UnicodeDecodeError as error:
        raise NotJson(f"is not valid UTF-8 (byte {error.start + 1})") from None
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise NotJson(f"is not JSON ({cause} at character {error.pos + 1})") from None


def fields_of(line: bytes) -> dict[str, Any]:
    """Give the fields of a line that may be anything: none, unless it is an object."""
    try:
        message = parse(line)
    except NotJson:
        return {}
    return message if isinstance(message, dict) else {}


def id_of(line: bytes) -> int | None:
    """Find the `id` of a line that may be anything."""
    found = fields_of(line).get("id")
    return found if type(found) is int else None


def _number(text: str) -> int | float:
    value = max(-sys.float_info.max, min(float(text), sys.float_info.max))
    return int(value) if value.is_integer() and abs(value) <= 2**53 else value


def _integer(text: str) -> int | float:
    return int(text) if len(text) <= 100 else _number(text)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise RepeatedKey(f"has the key {show(key)} twice")
        table[key] = value
    return table


def _no_json(word: str) -> NoReturn:
    raise NotJson(f"is not JSON (it holds {word})")


def show(value: object, limit: int = 60) -> str:
    """Write a value as JSON, short and safe to print."""
    return printable(json.dumps(value, ensure_ascii=False, default=str), limit)


def convert(message: dict[str, Any], decoder: "msgspec.json.Decoder[T]") -> T:
    """Give a parsed message its type, or raise `Malformed`. A lone surrogate becomes `?`."""
    try:
        return decoder.decode(json.dumps(message, ensure_ascii=False).encode("utf-8", "replace"))
    except msgspec.ValidationError as error:
        raise Malformed(_explain(str(error), message)) from None


def _explain(error: str, message: dict[str, Any]) -> str:
    parts = _INVALID.fullmatch(error)
    assert parts is not None
    cause = parts["cause"]
    field, value = _locate(message, parts["path"] or "")
    if missing := re.fullmatch(r"Object missing required field `(\w+)`", cause):
        name = f"{field}.{missing[1]}".lstrip(".")
        return f"`{name}` is missing"
    if parts["key"]:
        return unknown_pool(field, next(key for key in value if key not in POOLS))
    if field.endswith("phase"):
        return f"`{field}` is {show(value)}, not one of deal, ante, bet, play, over"
    if field.startswith("order["):
        return f"`{field}` is {show(value)}, not 1, 0 or -1"
    if field == "op":
        return f"`op` is {show(value)}, not one of hello, new, deal, move, rank, view"
    if re.search(r"turned$|hands\[\d+\]\[\d+\]$", field):
        return unknown_card(field, value)
    expected = re.match(r"Expected `(\w+)[^`]*`, got", cause)
    if expected and expected[1] in _KINDS:
        return f"`{field}` is {show(value)}, not {_KINDS[expected[1]]}"
    return f"`{field}` is {show(value)}: {printable(cause)}"


def _locate(message: dict[str, Any], path: str) -> tuple[str, Any]:
    """Follow one of msgspec's paths, in which `[...]` is some value of a table of chips."""
    field = ""
    value: Any = message
    for name, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", path):
        if index.isdigit():
            field, value = f"{field}[{index}]", value[int(index)]
        else:
            key = name or next(key for key, chips in value.items() if type(chips) is not int)
            field, value = f"{field}.{printable(key, 40)}", value[key]
    return field.lstrip("."), value


def unknown_card(field: str, value: object) -> str:
    """Say that a field holds no card."""
    meant = value.replace("10", "T").capitalize() if isinstance(value, str) else None
    example = f'write "{meant}"' if meant in CARDS else 'such as "Ah" or "Td"'
    return f"`{field}` is {show(value)}, not a card ({example})"


def unknown_pool(field: str, name: str) -> str:
    """Say that a field names a pool that no board has."""
    hint = did_you_mean(name, POOLS).strip() or f"the pools are {', '.join(POOLS)}"
    return f"`{field}` names the unknown pool {show(name)} ({hint[0].lower()}{hint[1:]})"
