"""Writes a baseline file anew, and keeps the comments that its owner has added."""

import os
import re
from collections.abc import Collection, Mapping, MutableMapping
from pathlib import Path
from typing import Any

import attrs
import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Table

from poch_conformance.ci.baseline import FORMAT
from poch_conformance.errors import InputError
from poch_conformance.files import place, read_text, relative, respelt, write_atomically
from poch_conformance.referee.result import Known
from poch_conformance.spec.rules import rule_order
from poch_conformance.text import printable

_HEADER = "# Known failures. `poch check --write-baseline` keeps each reason and comment."
_EMPTY_LINE = re.compile(r"^[ \t]*\n", re.MULTILINE)


@attrs.define(eq=False)
class _Written:
    """An entry in the file. Comments that touch it go with it; those `apart` always stay."""

    table: Table = attrs.Factory(tomlkit.table)
    above: str = ""
    below: str = ""
    apart: str = ""

    def get(self, key: str) -> str:
        return str(self.table.get(_as_typed(self.table, key), "")).strip()

    def text(self) -> str:
        heading = f"[[known]]{self.table.trivia.comment_ws}{self.table.trivia.comment}"
        return f"{self.above}{heading}\n{self.table.as_string()}{self.below}\n{self.apart}"


def write_baseline(path: str, entries: Collection[Known]) -> None:
    """Games are named by their path from the file, so that the two can move together."""
    head, old, end = _read(path)
    by_rule = []
    for entry in entries:
        fields = {"rule": entry.rule, "reason": entry.reason, "game": _from(path, entry.game)}
        fields |= {"pinned": _from(path, entry.pinned) if entry.pinned else ""}
        fields |= {"assertion": entry.assertion or "", "path": entry.path or ""}
        written = _take(old, fields)
        for key, text in fields.items():
            if written.get(key) != text:
                is_exact = key in ("assertion", "path")
                _set(
                    written.table,
                    key,
                    text if is_exact else printable(text, len(text), keep_lines=True),
                )
        if written.table.get(_as_typed(written.table, "plays"), []) != [*entry.plays]:
            _set(written.table, "plays", [*entry.plays])
        if written.get("repeatable") or not entry.repeatable:
            _set(written.table, "repeatable", entry.repeatable)
        by_rule.append((entry.rule, written.text()))
    by_rule += ((gone.get("rule"), gone.apart) for gone in old)
    by_rule.sort(key=lambda each: rule_order(each[0]))
    parts = (text.strip("\n") for text in (head, *(text for _, text in by_rule), end))
    write_atomically(path, "\n\n".join(filter(None, parts)) + "\n")


def _from(baseline: str, file: str) -> str:
    return relative(os.path.realpath(file), Path(baseline).parent.resolve()).as_posix()


def _take(old: list[_Written], fields: Mapping[str, str]) -> _Written:
    """The entry that had this game, or else this reason; or a new one."""
    for key in ("game", "reason"):
        for each in old:
            if (each.get("rule"), each.get(key)) == (fields["rule"], fields[key]):
                old.remove(each)
                return each
    return _Written()


def _read(path: str) -> tuple[str, list[_Written], str]:
    """The text before the entries, the entries, and the comments at the end."""
    text = read_text(path) if os.path.lexists(path) else f"{_HEADER}\nformat = {FORMAT}"
    try:
        document = tomlkit.parse(respelt(text).removesuffix("\n") + "\n")
    except TOMLKitError as error:
        raise InputError(f"{place(path)}: not valid TOML: {printable(str(error))}.") from None
    tables = document.pop(_as_typed(document, "known"), None)
    _set(document, "format", FORMAT)
    *after_format, above = _cut_last_comments(document)
    old = []
    for table in tables if isinstance(tables, AoT) else ():
        *own, above_next = _cut_last_comments(table.value)
        old.append(_Written(table, above, "".join(own[:1]), "\n".join(own[1:])))
        above = above_next
    return document.as_string() + "\n".join(after_format), old, above


def _cut_last_comments(keys: Container) -> list[str]:
    """Those after the last key, in paragraphs. tomlkit puts the next entry's among them."""
    text = ""
    while keys.body and keys.body[-1][0] is None:
        text = keys.body.pop()[1].as_string() + text
    return _EMPTY_LINE.split(text)


def _as_typed(table: Mapping[str, Any], key: str) -> str:
    return next((each for each in table if each.strip().lower() == key), key)


def _set(table: MutableMapping[str, Any], key: str, value: object) -> None:
    """An empty text or list is left out."""
    if value in ("", []):
        table.pop(_as_typed(table, key), None)
    else:
        table[_as_typed(table, key)] = value
