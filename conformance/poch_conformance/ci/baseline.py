"""Baseline files: the known failures, each with a rule, a reason and its saved game."""

import os
from collections.abc import Collection
from pathlib import Path

from poch_conformance.ci.toml_tables import entries_of
from poch_conformance.errors import InputError
from poch_conformance.files import parse_toml, place, read_text
from poch_conformance.protocol.jsonline import show
from poch_conformance.referee.result import Known
from poch_conformance.spec.rules import is_number, spec_rules

FORMAT = 2  # format 1 had no `repeatable`, and only one entry for each rule

_ENTRY_KEYS = ("rule", "reason", "game")


def games_folder(path: str) -> Path:
    """Where the games of new entries are saved."""
    return Path(path).with_name(f"{Path(path).stem}-games")


def read_baseline(path: str, laws: Collection[str] = ()) -> list[Known]:
    """The entries, each `unconfirmed` until its game is played."""
    if not os.path.lexists(path):
        raise InputError(f"{place(path)}: there is no such baseline; --write-baseline makes one.")
    text = read_text(path)
    table = entries_of(parse_toml(text, path), ("format", "known"), path, text)
    where, version = table.get("format", (place(path), None))
    if type(version) is int and version > FORMAT:
        raise InputError(f"{where}: this baseline was written by a later release of the suite.")
    if type(version) is not int or version < 1:
        raise InputError(f"{where}: a baseline begins with `format = {FORMAT}`.")
    where, listed = table.get("known", ("", []))
    if not isinstance(listed, list):
        raise InputError(f"{where}: each entry begins with `[[known]]`, in double brackets.")
    entries: dict[object, Known] = {}
    for number, fields in enumerate(listed, 1):
        entry = _entry(fields, path, _from_entry(text, number), number, laws)
        if entries.setdefault((entry.rule, entry.game), entry) is not entry:
            raise InputError(f"{place(path)}: entry {number} repeats rule {entry.rule}.")
    return list(entries.values())


def _from_entry(text: str, number: int) -> str:
    """The text with all before this entry blanked, so that a key is found on its own line."""
    lines = text.split("\n")
    starts = [at for at, line in enumerate(lines) if line.lstrip().startswith("[[")]
    start = starts[number - 1] if number <= len(starts) else 0
    return "\n" * start + "\n".join(lines[start:])


def _entry(fields: object, path: str, text: str, number: int, laws: Collection[str]) -> Known:
    table = entries_of(fields, (*_ENTRY_KEYS, "repeatable"), path, text)
    for key in _ENTRY_KEYS:
        if key not in table:
            raise InputError(f"{place(path)}: entry {number} has no `{key}`.")
        where, value = table[key]
        if not isinstance(value, str) or not value.strip():
            raise InputError(f"{where}: {key} must be text in quotes, not {show(value)}.")
    rule, reason, game = (table[key][1].strip() for key in _ENTRY_KEYS)
    if rule not in (*spec_rules(), *laws):
        hint = "" if is_number(rule) else " If it is a law of your own, give --properties."
        raise InputError(f"{table['rule'][0]}: the spec has no rule {show(rule)}.{hint}")
    file = Path(path).parent / game.replace("\\", "/")
    if not os.access(file.as_posix().replace("\0", "?"), os.F_OK):
        raise InputError(f"{table['game'][0]}: the saved game {place(file)} is missing.")
    where, repeatable = table.get("repeatable", ("", True))
    if type(repeatable) is not bool:
        raise InputError(f"{where}: repeatable must be true or false, not {show(repeatable)}.")
    return Known(rule, reason, str(file), repeatable=repeatable)
