"""Cuts a file of records into games, and each game into its steps, without holding either whole.

A game's list of steps may be as long as the file, and no TOML or JSON parser gives an item with
its line, or goes on after an error. So the brackets are matched here, and the pieces go to the
parsers.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import attrs

from poch_conformance.files import MAX_TEXT_BYTES
from poch_conformance.spool import Spool
from poch_conformance.text import printable

GAME_KEYS = frozenset(
    ["base", "options", "house_rules", "players", "dealer", "stacks", "pools", "steps", "meta"]
)

_JSON_TOKEN = (
    r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|(?P<comment>(?:\#|//).*)"""
    r"""|\{(?=\s{0,100}"(?P<key>[^"\n]{0,80})")|[][{},\n]|["'].*|/|[^][{},\n"'\#/]+"""
)
_TOML_TOKEN = r"""(?P<quotes>\"{3}|'{3})(?s:.*?)(?:(?P=quotes)|\Z)|""" + _JSON_TOKEN
_LOOK_AHEAD = 200
_LONGEST_SET_UP = 100_000
_STEPS_KEY = re.compile(r"""(?:^|[\n{,])\s*["']?\s*steps\s*["']?\s*[=:]\s*$""", re.IGNORECASE)
_STEP_KEYS = ("hands", "turned", "expect", "refused", "rule")
_SPACE = " \t\n\xa0\ufeff"
_OPENER = {"]": "[", "}": "{"}
_NOT_CLOSED = "the game is cut off, or a bracket or a quotation mark in it is not closed"


class _Token(NamedTuple):
    text: str
    line: int
    indent: int | None  # if it is the first on its line
    key: str | None  # of a `{`: the first key in it
    after: str  # the last character before it, spaces aside


class Stray(NamedTuple):
    """What is wrong between the games."""

    line: int
    last_line: int
    reason: str


@attrs.define
class GameText:
    """`head` is the game with an empty list of steps. Each step comes with its line."""

    line: int
    last_line: int = 0
    head: str = ""
    before_steps: str = ""  # the start of `head`
    steps: Spool[tuple[int, str]] = attrs.Factory(Spool)
    damage: str | None = None  # why the end of `head` cannot be trusted


def games_in(chunks: Iterable[str], *, is_json: bool) -> Iterator[GameText | Stray]:
    """A TOML file is one game. In JSON each object is one, on one line or on several."""
    splitter = _Splitter(_tokens(chunks, _JSON_TOKEN if is_json else _TOML_TOKEN), is_json)
    array_at = 0  # the line of a `[` that is open
    while (token := splitter.token) is not None:
        if is_json and not token.text.strip(f"[],{_SPACE}"):
            array_at = {"[": token.line, "]": 0}.get(token.text, array_at)
            splitter.advance()
        elif is_json and token.text != "{":
            yield splitter.stray(token)
            array_at = 0  # its end may be in the stray text
        else:
            yield splitter.game(token)
    if array_at:
        yield Stray(
            array_at, array_at, "the array that opens here is not closed: the file is cut off"
        )


def _tokens(chunks: Iterable[str], pattern: str) -> Iterator[_Token]:
    """All but the comments. Of a token that is too long, the rest of the line is dropped."""
    rest, line, after, is_too_long, tokens = "", 1, "", False, re.compile(pattern)
    indent: int | None = 0
    for chunk in chain(filter(None, chunks), [""]):
        text, rest = rest + chunk, ""
        if is_too_long:
            text = "".join(text.partition("\n")[1:])
            is_too_long = not text
        for found in tokens.finditer(text):
            token = found[0]
            if chunk and found.end() > len(text) - _LOOK_AHEAD:  # it may go on in the next chunk
                if not (is_too_long := len(token) > MAX_TEXT_BYTES):
                    rest = text[found.start() :]
                    break
                token, rest = '"' + token[:80].replace('"', ""), text[found.end() :]
            if found["comment"] is None:
                yield _Token(token, line, indent, found["key"], after)
                line += token.count("\n")
                if visible := token.strip(_SPACE):
                    indent, after = None, visible[-1]
                elif token == "\n" or indent is not None:
                    indent = 0 if token == "\n" else len(token)
            if is_too_long:
                break


class _Splitter:
    """`token` is the next to be taken. A damaged game ends where the next one plainly begins."""

    def __init__(self, tokens: Iterator[_Token], is_json: bool) -> None:
        self._tokens, self._is_json = tokens, is_json
        self.token = next(tokens, None)
        self._last_line = 1  # of anything but spaces
        self._indent = 0  # of the latest game
        self._first_key: str | None = None  # of the file's first game: a log repeats it

    def advance(self) -> None:
        if self.token and self.token.text.strip(_SPACE):
            self._last_line = self.token.line
        self.token = next(self._tokens, None)

    def _begins_a_game(self, token: _Token, *, in_set_up: bool = False) -> bool:
        """In a set-up, the value of `meta` may look like the start of a game."""
        if not self._is_json or token.text != "{" or token.key is None:
            return False
        if token.key.lower() not in GAME_KEYS and token.key != self._first_key:
            return False
        is_outermost = token.indent is not None and token.indent <= self._indent
        return is_outermost or (token.after != ":" and not in_set_up)

    def stray(self, first: _Token) -> Stray:
        start = ""
        while (token := self.token) and not self._begins_a_game(token):
            if token.text == "{" and token.indent == 0 and token.key not in _STEP_KEYS:
                break
            start += token.text[:100] * (len(start) < 100 and token.line == first.line)
            self.advance()
        reason = f"this is no game, nor part of one: {printable(start.strip(), 80)}"
        return Stray(first.line, self._last_line, reason)

    def game(self, first: _Token) -> GameText:
        game, head, depth, size = GameText(first.line), "", 0, 0
        self._indent = self._indent if first.indent is None else first.indent
        self._first_key = self._first_key or first.key
        while token := self.token:
            key_is_due = self._is_json and depth == 1 and token.after != ":"
            if depth and (
                self._begins_a_game(token, in_set_up=True) or (key_is_due and token.text == "{")
            ):
                break
            self.advance()
            text = token.text
            is_first_list = text == "[" and depth == self._is_json and not game.before_steps
            if is_first_list and _STEPS_KEY.search(head[-200:]):
                game.before_steps = head
                self._take_steps(game)
                text = "[]" + "\n" * (self._last_line - token.line)
            depth += (text in ("{", "[")) - (text in ("}", "]"))
            if (size := size + len(text.strip())) > _LONGEST_SET_UP:
                game.damage, game.before_steps = "this is too long to be a game's set-up", ""
            else:
                head += text
            if self._is_json and depth <= 0:
                break
        game.head, game.last_line = head, self._last_line
        if self._is_json and (depth > 0 or self._goes_on()):
            game.damage = game.damage or _NOT_CLOSED
        return game

    def _goes_on(self) -> bool:
        """Whether a key follows what seemed to be the closing brace."""
        while self.token and not self.token.text.strip(f",{_SPACE}"):
            self.advance()
        return bool(self.token and self.token.after == "," and self.token.text[0] == '"')

    def _take_steps(self, game: GameText) -> None:
        """Read up to the end of the list. A step with wrong brackets is left to the parser."""
        step, first, opened = "", 0, list[str]()
        while (token := self.token) and not self._begins_a_game(token):
            self.advance()
            text = token.text
            is_end = text == "]" and "[" not in opened
            if is_end or (not opened and text in (",", "\n")):
                if step:
                    game.steps.append((first, step.strip()))
                if is_end:
                    game.damage = _NOT_CLOSED if opened and self._is_json else None
                    return
                step = ""
            elif step or text.strip(_SPACE):
                first = first if step else token.line
                step += text * (len(step) <= MAX_TEXT_BYTES)
                if text in ("{", "[") and len(opened) < _LOOK_AHEAD:
                    opened.append(text)
                elif _OPENER.get(text) in opened:
                    while opened.pop() != _OPENER[text]:
                        pass
        game.damage = _NOT_CLOSED
