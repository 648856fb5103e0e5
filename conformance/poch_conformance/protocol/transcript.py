"""Transcripts (9.12): requests and their replies in a file."""

import gzip
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from poch_conformance.errors import InputError
from poch_conformance.files import FilePath, write_atomically
from poch_conformance.protocol import jsonline
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.account import Account, UnusableFile
from poch_conformance.protocol.codec import decode_reply, decode_request, encode_reply, table_after
from poch_conformance.protocol.framing import REPLY_FIELDS, Messages
from poch_conformance.protocol.messages import Exchange
from poch_conformance.protocol.rulesets import belongs_in_rules, rules_from_json, unknown_keys
from poch_conformance.text import did_you_mean, printable, printable_bytes

_OUR_FIELD = "poch"
_BROKEN_RULES = ("9.1", "9.2", "9.3", "9.4", "9.5")
_OF_A_SET_UP = ("rules", "stacks", "pools", "dealer")
_OF_A_GAME = (msg.DealRequest, msg.MoveRequest, msg.ViewRequest)


class _Asked(NamedTuple):
    request: msg.Request
    line: int
    text: bytes


def read_transcript(
    account: Account, chunks: Iterator[bytes] | None = None, *, needs_rules: bool = True
) -> Iterator[Exchange]:
    """Stream the exchanges of the account's file, and leave in the account what is damaged.

    A malformed reply is the engine's fault, and comes as `Broken`. A file without one whole
    exchange raises `InputError`. Unless the caller `needs_rules`, a game is given even if the
    rule set that it names cannot be read.
    """
    source, reader = Messages(account.path, chunks), _TranscriptReader(account, needs_rules)
    is_usable = False
    for line, text in source:
        account.given += 1
        if exchange := reader.take(line, text):
            is_usable = True
            yield exchange
    reader.finish()
    if source.cut_off:
        account.leave("file", 0, source.cut_off, 0)
    if not is_usable:
        state = "holds no request with its reply" if account.given else "is empty"
        raise UnusableFile(account, f"the file {state}")


class _TranscriptReader:
    """Pairs requests with replies. Once a game has lost a message, the rest of it is left out."""

    def __init__(self, account: Account, needs_rules: bool) -> None:
        self._account, self._needs_rules = account, needs_rules
        self._asked: _Asked | None = None
        self._players: int | None = None
        self._last_id: int | None = None
        self._bad_line = 0  # the latest since the last exchange
        self._lost_at = 0  # the line at which the game in play lost a message
        self._is_loss_named = False
        self._claims: tuple[msg.RulesJson, ...] = ()
        self._are_claims_stale = False  # a later `hello` was lost
        self._is_ours = False  # the suite wrote the file

    def take(self, line: int, text: bytes | str) -> Exchange | None:
        if isinstance(text, str):
            self._leave_line(line, text)
        elif (asked := self._asked) is None:
            self._take_request(line, text)
        else:
            reply: msg.Reply | None = decode_reply(asked.request, text, self._players)
            if type(reply) is msg.Broken:
                reply = self._engines_fault(asked, line, text, reply)
            if reply is not None:
                self._asked = None
                return self._exchange(asked, reply, line)
        return None

    def _take_request(self, line: int, text: bytes) -> None:
        try:
            self._asked = _Asked(decode_request(text), line, text)
        except InputError as error:
            fields = jsonline.fields_of(text)
            if "op" in fields or REPLY_FIELDS.isdisjoint(fields):
                self._leave_line(line, _cause(text, str(error)))
            else:
                self._leave_half(line, "this reply follows no request of its own")
                self._are_claims_stale |= "name" in fields and bool(self._claims)

    def _engines_fault(
        self, asked: _Asked, line: int, text: bytes, reply: msg.Broken
    ) -> msg.Broken | None:
        """None if the fault is the file's. Restores a `Broken` that `write_transcript` stored."""
        try:
            fields = jsonline.parse(text)
        except jsonline.NotJson as error:
            self._leave_line(line, _cause(text, f"the reply {error}: {printable_bytes(text)}"))
            return None
        is_request = isinstance(fields, dict) and "op" in fields and REPLY_FIELDS.isdisjoint(fields)
        if is_request or self._bad_line > asked.line:
            self._give_up_waiting(
                asked, f"this request has no reply: another follows at line {line}"
            )
            self._take_request(line, text)
            return None
        match fields:
            case {"error": str(said), "poch": {"rule": rule, "raw": str() | None as raw}} if (
                rule in _BROKEN_RULES
            ):
                said = printable(said, len(said), keep_lines=True)
                return msg.Broken(rule, said, raw and printable(raw, len(raw)))
        return reply

    def finish(self) -> None:
        """A file may end before a reply (9.12). A request alone holds nothing to judge."""
        if self._asked:
            self._account.leave_more(1)

    def _give_up_waiting(self, asked: _Asked, reason: str) -> None:
        self._asked = None
        self._bad_line *= self._bad_line > asked.line  # an earlier one was not its reply
        self._leave_half(asked.line, reason)
        self._are_claims_stale |= type(asked.request) is msg.HelloRequest and bool(self._claims)

    def _leave_line(self, line: int, reason: str) -> None:
        self._account.leave("line", line, reason)
        self._bad_line = line

    def _leave_half(self, line: int, reason: str) -> None:
        """Half an exchange. If the other half is a bad line, that one is named already."""
        if self._bad_line:
            self._account.leave_more(1)
        else:
            self._account.leave("line", line, reason)
        self._lose(self._bad_line or line)
        self._bad_line = 0

    def _lose(self, line: int) -> None:
        if not self._lost_at:
            self._lost_at, self._is_loss_named, self._players = line, False, None

    def _exchange(self, asked: _Asked, reply: msg.Reply, line: int) -> Exchange | None:
        request = asked.request
        if self._bad_line and request.id - 1 != self._last_id:  # else it was only a stray line
            self._lose(self._bad_line)
        self._bad_line, self._last_id = 0, request.id
        if type(request) in _OF_A_GAME:
            if self._lost_at:
                self._leave_rest_of_game(asked.line, line)
                return None
        elif type(reply) is msg.Hello:
            self._claims, self._are_claims_stale = reply.rules, False
        elif isinstance(request, msg.NewRequest | msg.RankRequest):
            if type(reply) is not msg.Unsupported and not self._accepts(asked, request, line):
                return None
            self._players = table_after(request, reply, self._players)
        self._account.asked_at = asked.line
        return Exchange(request, reply, line)

    def _leave_rest_of_game(self, first: int, last: int) -> None:
        if self._is_loss_named:
            self._account.leave_more(2, until=last)
        else:
            reason = f"the rest of this game cannot be followed without line {self._lost_at}"
            self._account.leave("game", first, reason, 2, until=last)
            self._is_loss_named = True

    def _accepts(self, asked: _Asked, request: msg.NewRequest | msg.RankRequest, last: int) -> bool:
        """Whether it is known by what rules and from what set-up this is to be judged."""
        is_new = type(request) is msg.NewRequest
        try:
            self._check_keys(asked, request)
        except InputError as error:
            self._account.leave("game" if is_new else "line", asked.line, str(error), 2, last)
            if is_new:
                self._lost_at, self._is_loss_named, self._players = asked.line, True, None
            return False
        self._lost_at *= not is_new
        return True

    def _check_keys(self, asked: _Asked, request: msg.NewRequest | msg.RankRequest) -> None:
        fields = jsonline.fields_of(asked.text)
        self._is_ours |= _OUR_FIELD in fields
        others = {k: v for k, v in fields.items() if k not in ("op", *request.__struct_fields__)}
        for key in others:
            if meant := did_you_mean(key, {*_OF_A_SET_UP} - fields.keys(), cutoff=0.85):
                raise InputError(f"unknown field {jsonline.show(key)}.{meant}")
        try:
            for key in filter(belongs_in_rules, others):
                raise InputError(f"{jsonline.show(key)} belongs inside `rules`.")
            if request.rules is not None:
                rules_from_json(request.rules)
            elif self._are_claims_stale:
                raise InputError("it names no rule set, and the `hello` before it is damaged.")
        except InputError as error:
            if self._needs_rules:
                raise
            self._account.leave("key", asked.line, str(error), 0)
            request.rules = None
        # An adapter may label its own claim (9.4), and the suite repeats the claim as it came.
        if request.rules and request.rules not in self._claims and not self._is_ours:
            for key in unknown_keys(request.rules):
                reason = f"`rules` has the unknown key {jsonline.show(key)}"
                self._account.leave("key", asked.line, reason, 0)


def _cause(text: bytes, otherwise: str) -> str:
    is_cut = jsonline.is_cut_off(text)
    return (
        f"the line is cut off, or is not closed: {printable_bytes(text, 80)}"
        if is_cut
        else otherwise
    )


def write_transcript(
    path: FilePath, exchanges: Iterable[Exchange], note: Mapping[str, Any] | None = None
) -> None:
    """Save exchanges atomically, numbered from 1. `read_note` gives the note back."""
    lines = []
    for number, (request, reply, _) in enumerate(exchanges, 1):
        lines.append(_request_line(number, request, note if number == 1 else None))
        if isinstance(reply, msg.Broken):
            ours = {"rule": reply.rule, "raw": reply.raw}
            lines.append(_line({"id": number, "error": reply.message, _OUR_FIELD: ours}))
        else:
            lines.append(encode_reply(number, reply))
    data = b"".join(lines)
    write_atomically(path, gzip.compress(data, mtime=0) if Path(path).suffix == ".gz" else data)


def _request_line(number: int, request: msg.Request, note: Mapping[str, Any] | None) -> bytes:
    fields = {"id": number} | msgspec.to_builtins(request) | {"id": number}
    return _line(fields | {_OUR_FIELD: dict(note)} if note else fields)


def _line(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def read_note(path: FilePath) -> dict[str, Any]:
    """Give the note that `write_transcript` stored, or an empty one."""
    _, text = next(iter(Messages(path)), (0, b""))
    note = jsonline.fields_of(text).get(_OUR_FIELD) if isinstance(text, bytes) else None
    return note if isinstance(note, dict) else {}
