"""Messages to lines and back. A reply of the wrong form becomes `Broken`, with its rule.

A typed decoder reads the usual message in one pass. Whatever it will not take is parsed again
without types, to drop what is not judged or to say what is wrong.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec
from msgspec.json import Decoder

from poch_conformance.errors import InputError
from poch_conformance.protocol import forms, jsonline, wire
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.jsonline import Malformed, NotJson, is_plain, show
from poch_conformance.protocol.messages import State
from poch_conformance.text import printable, printable_bytes
from poch_conformance.version import PROTOCOL_VERSION

_RAW_LIMIT = 2000
_LONGEST_LIST = 200_000  # a generator may never end
_DECODE_ERRORS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

_encode = msgspec.json.Encoder().encode
_REQUEST: Decoder[msg.Request] = Decoder(msg.Request)
_ENVELOPE: Decoder[Any] = Decoder(wire.Envelope)
_STATE: Decoder[Any] = Decoder(wire.StateReply)
_REPLY_TO: dict[type[msg.Request], Decoder[Any]] = {
    msg.HelloRequest: Decoder(wire.HelloReply),
    msg.NewRequest: _STATE,
    msg.DealRequest: Decoder(wire.DealReply),
    msg.MoveRequest: _STATE,
    msg.RankRequest: Decoder(wire.RankReply),
    msg.ViewRequest: Decoder(wire.ViewReply),
}


def encode_request(request: msg.Request) -> bytes:
    """Write a request as one line, with its line end."""
    return _encode(request) + b"\n"


def decode_request(line: bytes) -> msg.Request:
    """Read a request, or raise `InputError`. Whether a game could hold it is not checked here."""
    try:
        try:
            request = _REQUEST.decode(line) if is_plain(line) else None
        except _DECODE_ERRORS:
            request = None
        if request is None or request.id == -1:
            message = _parse_object(line)
            request = jsonline.convert(message, _REQUEST)
            if "id" not in message:
                raise Malformed("`id` is missing")
        forms.check_request(request)
    except NotJson as error:
        raise InputError(f"the request {error}: {printable_bytes(line)}") from None
    except Malformed as error:
        raise InputError(f"the request is malformed: {error}.") from None
    return request


def encode_reply(id: int | None, reply: msg.Reply) -> bytes:
    """Write a reply as one line, with its line end. `Broken` is written as an `error`."""
    message: dict[str, Any]
    match reply:
        case State():
            message = {"id": id, "state": reply}
        case msg.Refused():
            message = {"id": id, "refused": _encodable(reply.text), "state": reply.state}
        case msg.Unsupported():
            message = {"id": id, "unsupported": _encodable(reply.text)}
        case msg.Dealt() | msg.Ranked() | msg.Viewed():
            message = {"id": id, **msgspec.structs.asdict(reply)}
        case msg.Hello():
            message = {"id": id, "protocol": PROTOCOL_VERSION, **msgspec.structs.asdict(reply)}
        case msg.Broken():
            message = {"id": id, "error": _encodable(reply.message)}
        case _:
            raise TypeError(f"{type(reply).__name__} is not a reply")
    if isinstance(state := message.get("state"), State) and state.made is not None:
        message |= {"made": state.made, "state": msgspec.structs.replace(state, made=None)}
    try:
        return _encode(message) + b"\n"
    except TypeError:
        return _encode(_plain(message, "")) + b"\n"


def _plain(value: Any, field: str) -> Any:
    """A reply with ranges, generators, numpy's values and the like turned into JSON's own."""
    with suppress(TypeError):
        return msgspec.Raw(_encode(value))
    if isinstance(value, msgspec.Struct):
        value = {k: v for k, v in msgspec.structs.asdict(value).items() if v is not None}
    if hasattr(value, "tolist"):
        return _plain(value.tolist(), field)
    for kind, copy in ((str, str.__str__), (int, int.__int__), (float, float.__float__)):
        if isinstance(value, kind):
            return copy(value)  # type: ignore[arg-type]
    if isinstance(value, Mapping):
        keys = (msgspec.json.decode(_encode(_plain(key, field))) for key in value)
        items = zip(keys, value.values(), strict=True)
        return {str(key): _plain(each, f"{field}.{key}".lstrip(".")) for key, each in items}
    if isinstance(value, Iterable):
        places = enumerate(islice(value, _LONGEST_LIST + 1))
        if len(plain := [_plain(each, f"{field}[{at}]") for at, each in places]) <= _LONGEST_LIST:
            return plain
        raise TypeError(f"`{field}` has more than {_LONGEST_LIST:,} items")
    raise TypeError(f"`{field}` is of the type {type(value).__name__}, which JSON cannot hold")


def _encodable(text: object) -> str:
    return str(text).encode("utf-8", "replace").decode()


def decode_reply(request: msg.Request, line: bytes, players: int | None) -> msg.Reply:
    """Read the reply to `request`; never raise. `players` is the table in play, if it is known."""
    try:
        try:
            reply = _REPLY_TO[type(request)].decode(line) if is_plain(line) else None
        except _DECODE_ERRORS:
            reply = None
        if reply is None:
            reply = _decode_slowly(request, line)
        if reply.id != request.id:
            return _wrong_id(request, f"has the `id` {show(reply.id)}", line)
        if reply.error is not None:
            return _error(request, reply.error, line)
        return forms.checked_reply(request, reply, players)
    except NotJson as error:
        return _not_json(request, str(error), line)
    except _BadId as error:
        return _wrong_id(request, str(error), line)
    except Malformed as error:
        rule = "9.3" if isinstance(request, msg.HelloRequest) else "9.4"
        return _salvage(
            _broken(rule, request, f"is malformed: {error}.", line), request, line, players
        )


def _salvage(
    broken: msg.Broken, request: msg.Request, line: bytes, players: int | None
) -> msg.Broken:
    """If an unknown pool is all that is wrong, the game can still be followed."""
    message = jsonline.fields_of(line)
    state = message.get("state")
    if not isinstance(state, dict) or not isinstance(pools := state.get("pools"), dict):
        return broken
    stray = [pools.pop(name) or 0 for name in list(pools) if name not in wire.POOLS]
    if stray and all(type(chips) is int for chips in stray) and sum(map(bool, stray)) <= 1:
        reply = decode_reply(request, json.dumps(message).encode(), players)
        if isinstance(reply, State | msg.Dealt | msg.Refused):
            broken.salvaged, broken.stray_chips = reply, sum(stray)
    return broken


class _BadId(Exception):
    pass


def _parse_object(line: bytes) -> dict[str, Any]:
    if not line.strip():
        raise NotJson("is an empty line")
    message = jsonline.parse(line)
    if not isinstance(message, dict):
        raise NotJson("is not a JSON object")
    return message


def _decode_slowly(request: msg.Request, line: bytes) -> Any:
    message = _parse_object(line)
    if "id" not in message:
        raise _BadId("has no `id`")
    if type(message["id"]) is not int or message["id"] != request.id:
        raise _BadId(f"has the `id` {show(message['id'])}")
    if message.get("error") is not None:
        return wire.Envelope(id=request.id, error=message["error"])
    if message.get("unsupported") is not None:
        return jsonline.convert(message, _ENVELOPE)
    if message.get("refused") is not None:
        forms.check_refusable(request)
        decoder = _STATE
    else:
        decoder = _REPLY_TO[type(request)]
    if isinstance(state := message.get("state"), dict):
        _drop_unjudged(state)
    return jsonline.convert(message, decoder)


def _drop_unjudged(state: dict[str, Any]) -> None:
    if state.get("phase") in wire.IDLE_PHASES:
        state.pop("hands", None)
    if state.get("phase") != "over":
        state.pop("winners", None)
    if isinstance(pools := state.get("pools"), dict):
        state["pools"] = {pool: 0 if chips is None else chips for pool, chips in pools.items()}


def name_request(request: msg.Request) -> str:
    """Name a request for a message: "`move` (seat 1: bet 3)"."""
    match request:
        case msg.MoveRequest():
            return f"`move` (seat {request.seat}: {printable(request.move)})"
        case msg.ViewRequest():
            return f"`view` (seat {request.seat})"
        case msg.NewRequest():
            return f"`new` ({request.players} players)"
        case _:
            return f"`{request.__struct_config__.tag}`"


def _broken(rule: str, request: msg.Request, fault: str, line: bytes) -> msg.Broken:
    message = f"The reply to {name_request(request)} {fault}"
    return msg.Broken(rule, message, printable_bytes(line, _RAW_LIMIT))


def _not_json(request: msg.Request, fault: str, line: bytes) -> msg.Broken:
    if not line.strip():
        return _broken("9.1", request, f"{fault}. End each reply with one line end only.", line)
    if not line.lstrip().startswith(b"{"):
        hint = "\nStandard output is for replies only: send banners and logs to standard error."
    elif jsonline.is_cut_off(line):
        hint = "\nA reply must be on one line: turn off pretty-printing."
    else:
        hint = ""
    return _broken("9.1", request, f"{fault}: {printable_bytes(line)}{hint}", line)


def _wrong_id(request: msg.Request, fault: str, line: bytes) -> msg.Broken:
    fault = f"{fault}, but must repeat the request's, {request.id}: {printable_bytes(line)}"
    return _broken("9.2", request, fault, line)


def _error(request: msg.Request, error: object, line: bytes) -> msg.Broken:
    text = printable(error, 2000, keep_lines=True) if isinstance(error, str) else show(error, 500)
    fault = f"is an `error`: {text.strip() or '(no text; leave the field out if all is well)'}"
    return _broken("9.5", request, fault, line)


def table_after(request: msg.Request, reply: msg.Reply, players: int | None) -> int | None:
    """Give the size of the table in play after an exchange, for the next `decode_reply`."""
    if type(request) is msg.NewRequest and type(reply) is not msg.Unsupported:
        return request.players
    return players
