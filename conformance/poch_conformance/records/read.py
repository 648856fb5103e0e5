"""Reads a file of games, and tells by its content whether it holds records or a transcript."""

import codecs
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import attrs
import msgspec

from poch_conformance.errors import InputError
from poch_conformance.files import CutOff, FilePath, line_of_key, parse_toml, place, read_chunks
from poch_conformance.protocol import jsonline
from poch_conformance.protocol.account import Account, UnusableFile
from poch_conformance.protocol.framing import Messages
from poch_conformance.protocol.jsonline import Malformed, NotJson, RepeatedKey, show
from poch_conformance.protocol.messages import Exchange, NewRequest
from poch_conformance.protocol.rulesets import belongs_in_rules, option_meant, rules_from_table
from poch_conformance.protocol.transcript import read_transcript
from poch_conformance.records.split import GAME_KEYS, GameText, Stray, games_in
from poch_conformance.records.typed import check_pools, read_step, with_plain_keys
from poch_conformance.spec.examples import ExampleStep, Expect
from poch_conformance.spool import Spool
from poch_conformance.text import did_you_mean, printable
from poch_ref import RuleSet

_PEEKED_BYTES = 1 << 15
_TELLING_KEY = re.compile(
    rb"""(?i)"op"\s*:\s*"(?:hello|new|deal|move|rank|view)"|"""
    rb"""(?<![\w-])(["']?steps["']?\s*[=:]|players\s*=)"""
)
_IS_JSON = re.compile(rb'(?:\s|(?:#|//).*)*+(?:\[\s*)?\{|(?s:.*?)^[^#\n]*"steps"\s*:', re.MULTILINE)
_OF_THE_RULES = ("base", "options", "house_rules")
_OF_THE_TABLE = ("players", "dealer", "stacks", "pools")


_LONGEST_MOVE = 20  # characters, of the usual ones


class RecordStep(NamedTuple):
    step: ExampleStep
    line: int
    number: int  # in its game, from 1


@attrs.frozen
class Record:
    """One game, as far as it could be read. `rules` is None if it names no base."""

    line: int
    last_line: int
    rules: RuleSet | None
    new: NewRequest
    steps: Spool[RecordStep] | Sequence[RecordStep]
    pieces: int  # what it counts for in the account: its set-up and its steps


class Records(NamedTuple):
    games: Iterator[Record]


def read_games(account: Account, *, needs_rules: bool = True) -> Records | Iterator[Exchange]:
    """Stream the account's file, and leave in the account what cannot be read.

    Unless the caller `needs_rules`, a game is given even if its rule set cannot be read.
    """
    head, rest = _peek(read_chunks(account.path))
    if (key := _TELLING_KEY.search(head)) is None or not key[1]:
        return read_transcript(account, rest, needs_rules=needs_rules)
    reader = _RecordReader(account, is_json=bool(_IS_JSON.match(head)), needs_rules=needs_rules)
    return Records(reader.records(Messages(account.path, rest)))


def start_of(path: FilePath) -> bytes:
    return _peek(read_chunks(path))[0]


def _peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The start of the file, and the file."""
    head = b""
    try:
        for chunk in chunks:
            if len(head := head + chunk) >= _PEEKED_BYTES:
                break
    except CutOff as error:
        chunks = _raising(error)
    return head, chain([head], chunks)


def _raising(error: Exception) -> Iterator[bytes]:
    yield b""
    raise error


class _RecordReader:
    def __init__(self, account: Account, *, is_json: bool, needs_rules: bool) -> None:
        self._account, self._is_json, self._needs_rules = account, is_json, needs_rules
        # Whether a set-up comes wholly before its steps. Only then has a damaged game kept it.
        self._steps_come_last: bool | None = None

    def records(self, source: Messages) -> Iterator[Record]:
        account, is_usable = self._account, False
        chunks = codecs.iterdecode(source.chunks(), "utf-8", "replace")
        for text in games_in(chunks, is_json=self._is_json):
            if isinstance(text, Stray):
                account.given += 1
                account.leave("line", text.line, text.reason, until=text.last_line)
                continue
            account.given += 1 + len(text.steps)
            if source.cut_off and not self._is_json:  # its [options] may have come last
                text.damage = "the game is cut off"
            if record := self._record(text):
                is_usable = True
                yield record
        if source.cut_off:
            account.leave("file", 0, source.cut_off, 0)
        if not is_usable:
            raise UnusableFile(account, "the file holds no game")

    def _record(self, text: GameText) -> Record | None:
        account, new = self._account, None
        try:
            table = self._set_up(text)
            new = _new(table)
            rules = self._rules(table, text)
        except (Malformed, InputError) as error:
            line, reason = _without_place(str(error), account.path)
            account.leave("game", line or text.line, reason, until=0 if line else text.last_line)
            account.leave_more(len(self._steps(text, new.players)) if new else len(text.steps))
            return None
        steps = self._steps(text, new.players)
        pieces = len(steps)
        if text.damage:
            reason = f"{text.damage}; only the steps before the damage were judged"
            account.leave("game", text.line, reason, 0, text.last_line)
        if text.damage or pieces < len(text.steps):
            # An `expect` that comes last would be held against the end of the forced moves.
            steps.append(RecordStep(Expect(), text.last_line, pieces + 1))
        return Record(text.line, text.last_line, rules, new, steps, 1 + pieces)

    def _set_up(self, text: GameText) -> dict[str, Any]:
        if text.damage and not (self._steps_come_last and text.before_steps):
            raise Malformed(text.damage)
        if self._is_json:
            head = f"{text.before_steps}[]}}" if text.damage else text.head
            table = _value(head, is_json=True, subject="the game")
        else:
            table = parse_toml(text.head, self._account.path)
        assert isinstance(table, dict)
        table = with_plain_keys(table)
        missing = {*_OF_THE_RULES, *_OF_THE_TABLE, "steps"} - table.keys()
        for key in (each for each in table if each not in GAME_KEYS and not belongs_in_rules(each)):
            if meant := did_you_mean(key, missing):
                raise Malformed(f"unknown key {show(key)}.{meant}")
        for key in (each for each in ("players", "steps") if each in missing):
            hint = "" if self._is_json else "; it must stand before any table such as [options]"
            raise Malformed(f"the game has no `{key}`{hint}")
        if table["steps"] != []:
            raise Malformed("`steps` must be one list, before any table such as [options]")
        if self._is_json and not text.damage and self._steps_come_last is not False:
            later = list(table)[list(table).index("steps") + 1 :]
            self._steps_come_last = {*later} <= {"meta"}
        return table

    def _rules(self, table: dict[str, Any], text: GameText) -> RuleSet | None:
        """Also names each key that has no meaning here."""
        named = {key: table[key] for key in _OF_THE_RULES if key in table}
        for key in (each for each in table if each not in GAME_KEYS):
            if belongs_in_rules(key) or option_meant(key, table[key]):
                named[key] = table[key]  # to be refused, not to be dropped
            else:
                advice = "Your own data belongs under `meta`"
                advice = "It belongs inside `steps`" if key == "expect" else advice
                line = text.line if self._is_json else line_of_key(text.head, key)
                self._account.leave("key", line, f"the key {show(key)} was not used. {advice}", 0)
        try:
            return rules_from_table(named) if named else None
        except InputError as error:
            if self._needs_rules:
                raise
            self._account.leave("key", text.line, str(error), 0)
            return None

    def _steps(self, text: GameText, players: int) -> Spool[RecordStep]:
        """The steps before the first bad one. Every bad one is named."""
        steps, account, is_whole = Spool[RecordStep](), self._account, True
        for number, (line, written) in enumerate(text.steps, 1):
            read = _recurring_step if len(written) < _LONGEST_MOVE else _step
            try:
                step = read(written, self._is_json, players)
            except (Malformed, ValueError, TypeError, msgspec.ValidationError) as error:
                cause = f"step {number}, {printable(written, 80)}: {printable(str(error), 300)}"
                if is_whole and number < len(text.steps):
                    cause = f"{cause.removesuffix('.')}. The rest of its game was not judged"
                account.leave("line", line, cause)
                is_whole = False
            else:
                if is_whole:
                    steps.append(RecordStep(step, line, number))
                else:
                    account.leave_more(1)
        return steps


def _step(written: str, is_json: bool, players: int) -> ExampleStep:
    return read_step(_value(written, is_json=is_json), players)


_recurring_step = lru_cache(4096)(_step)  # a file has only so many different moves


def _without_place(message: str, path: FilePath) -> tuple[int, str]:
    """The line that a message about this file names, or 0; and the rest of the message."""
    at = re.match(rf"{re.escape(place(path))}(?::(\d+))?: ", message)
    return (int(at[1] or 0), message[at.end() :]) if at else (0, message)


def _new(table: dict[str, Any]) -> NewRequest:
    fields = {key: table[key] for key in _OF_THE_TABLE if key in table}
    if isinstance(fields.get("pools"), dict):
        fields["pools"] = with_plain_keys(fields["pools"])
    new = jsonline.convert(
        msgspec.to_builtins(fields) | {"op": "new"}, msgspec.json.Decoder(NewRequest)
    )
    check_pools(new.pools or {})
    new.dealer = new.players - 1 if new.dealer is None else new.dealer
    return new


def _value(text: str, *, is_json: bool, subject: str = "") -> object:
    if text[:1] == '"' == text[-1:] and text.count('"') == 2 and "\\" not in text:
        return text[1:-1]
    text = text.replace("\xa0", " ")
    try:
        if is_json:
            return jsonline.parse(text.encode(), unique_keys=True)
        return tomllib.loads(f"step = {text}")["step"]
    except (NotJson, tomllib.TOMLDecodeError, RecursionError) as error:
        if subject or isinstance(error, RepeatedKey):
            raise Malformed(f"{subject or 'it'} {error}") from None
        form = "JSON" if is_json else "TOML"
        advice = "look at its quotation marks, brackets and commas, and for a repeated key"
        raise Malformed(f"this is not {form}; {advice}") from None
