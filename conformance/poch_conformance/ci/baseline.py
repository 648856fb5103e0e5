"""Baseline files: the known failures, each with a rule, a reason and its saved game."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

import attrs

from poch_conformance.checking.saved import is_option
from poch_conformance.ci.toml_tables import entries_of
from poch_conformance.diagnosis.differences import Difference
from poch_conformance.diagnosis.finding import Explanation
from poch_conformance.errors import InputError
from poch_conformance.files import parse_toml, place, read_text
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.protocol.jsonline import show
from poch_conformance.referee.result import Known
from poch_conformance.spec.register import parse_setting
from poch_conformance.spec.rules import is_number, spec_rules

FORMAT = 3  # before it, an entry had only its game, and was for all the rule sets of a run

_ENTRY_KEYS = ("rule", "reason", "game")
_OPTIONAL_TEXTS = ("pinned", "assertion", "path")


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
        entry = attrs.evolve(entry, is_old=version < FORMAT)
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
    table = entries_of(fields, (*_ENTRY_KEYS, *_OPTIONAL_TEXTS, "plays", "repeatable"), path, text)
    for key in (each for each in _ENTRY_KEYS if each not in table):
        raise InputError(f"{place(path)}: entry {number} has no `{key}`.")
    texts: dict[str, Any] = {}
    for key in (each for each in (*_ENTRY_KEYS, *_OPTIONAL_TEXTS) if each in table):
        where, value = table[key]
        if not isinstance(value, str) or not value.strip():
            raise InputError(f"{where}: {key} must be text in quotes, not {show(value)}.")
        texts[key] = value.strip()
    if (rule := texts["rule"]) not in (*spec_rules(), *laws):
        hint = "" if is_number(rule) else " If it is a law of your own, give --properties."
        raise InputError(f"{table['rule'][0]}: the spec has no rule {show(rule)}.{hint}")
    for key in texts.keys() & {"game", "pinned"}:
        file = Path(path).parent / texts[key].replace("\\", "/")
        if not os.access(file.as_posix().replace("\0", "?"), os.F_OK):
            raise InputError(f"{table[key][0]}: the saved game {place(file)} is missing.")
        texts[key] = str(file)
    where, repeatable = table.get("repeatable", ("", True))
    if type(repeatable) is not bool:
        raise InputError(f"{where}: repeatable must be true or false, not {show(repeatable)}.")
    return Known(**texts, repeatable=repeatable, plays=_plays(*table.get("plays", ("", []))))


def _plays(where: str, given: object) -> tuple[str, ...]:
    listed = given if isinstance(given, list) else [given]
    for each in listed:
        difference = _difference(each) if isinstance(each, str) else Difference("")
        is_reading = difference.value is None and difference.name in known_misreadings()
        if not is_reading and not is_option((difference.name, difference.value)):
            problem = f"plays has {show(each)}, which is no option's value and no known reading"
            raise InputError(f"{where}: {problem}. Give a reading of your own with --readings.")
    return tuple(map(str, listed))


def _difference(text: str) -> Difference:
    name, equals, value = (each.strip(" \"'") for each in text.lower().partition("="))
    return Difference(*parse_setting(f"{name} = {value}")) if equals else Difference(name)


def explanation_of(entry: Known) -> Explanation:
    return tuple(map(_difference, entry.plays))
