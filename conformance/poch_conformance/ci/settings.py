"""The settings of a check, from flags and from `poch.toml` or `[tool.poch]`."""

import os
import re
import sys
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

import attrs

from poch_conformance.ci.engine_settings import ENGINE_KEYS, address_of, read_headers
from poch_conformance.ci.selection import rules_named
from poch_conformance.ci.toml_tables import entries_of
from poch_conformance.errors import InputError
from poch_conformance.files import BACKSLASH_HINT, line_of_key, parse_toml, read_text, relative
from poch_conformance.properties.own_laws import NO_LAWS, OwnLaws, load_laws
from poch_conformance.protocol.address import Address, is_url, require_url
from poch_conformance.protocol.jsonline import show
from poch_conformance.protocol.rulesets import is_name, read_rule_set, rules_from_table
from poch_conformance.protocol.shell import split_words
from poch_conformance.referee.result import SEARCHES
from poch_ref import RuleSet

REPORTS = ("json", "junit", "html", "badge")

_PLACES = {"command", "url"}
_EFFORT = ("requests", "time", "long")
_MOST_JOBS = 256
_MOST_SECONDS = 10**9
_OUR_TABLE = re.compile(r"\btool\W+poch\b", re.IGNORECASE)
_EATEN_BACKSLASH = re.compile(r"\S[\b\t\n\f\r]\w")  # what TOML makes of "bin\node.exe"
_QUOTED_LINE = re.compile(r", in `.*`")
_HAS_SECRETS = re.compile(r"\bheaders\b|://[^\s/]*@", re.IGNORECASE)


@attrs.frozen(kw_only=True)
class Settings:
    """Each is named like its flag. `file` is the settings file that was read.

    `address` holds `command` or `url`, with `headers` and `timeout`.
    """

    file: str | None = None
    address: Address = attrs.Factory(Address)
    rules: tuple[RuleSet, ...] = ()
    seed: int | None = None
    requests: int | None = None
    time: float | None = None
    long: bool = False
    jobs: int = 1
    search: str = "all"
    properties: OwnLaws = NO_LAWS
    failures: str | None = None
    only: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    require_reached: bool = False
    exitfirst: bool = False
    baseline: str | None = None
    json: str | None = None
    junit: str | None = None
    html: str | None = None
    badge: str | None = None


def load_settings(
    given: Mapping[str, Any],
    file: str | None = None,
    start: Path | None = None,
    keys: Collection[str] | None = None,
) -> Settings:
    """What is `given` wins over `file`, which by default is the nearest from `start` upwards.

    With `keys`, the other settings are left unread.
    """
    path, keys = settings_file(file, start), keys or KEYS
    given = _with_url({k: value for k, value in given.items() if k in keys and value is not None})
    entries = {key: entry for key, entry in (_read(path) if path else {}).items() if key in keys}
    if given.keys() & _PLACES:
        entries = {key: entry for key, entry in entries.items() if key not in _PLACES}
    if given.keys() & _EFFORT:
        entries = {key: entry for key, entry in entries.items() if key not in _EFFORT}
    for key in given.keys() - {"headers"}:  # those are added to the file's
        entries[key] = given[key], Path(), f"--{key.replace('_', '-')}"
    values: dict[str, Any] = {}
    for key in sorted(entries, key=lambda key: (key != "properties", key)):  # `only` may name a law
        value, folder, where = entries[key]
        try:
            values[key] = _READERS[key](value, folder)
            if key in ("only", "skip"):
                rules_named(values[key], values.get("properties", NO_LAWS).files)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
    if values.get("long") and "requests" in values:
        raise InputError("`long` and `requests` both set the number of requests; give one.")
    address = address_of(_with_url(values), given, path)
    others = {key: value for key, value in values.items() if key not in (*ENGINE_KEYS, "readings")}
    return Settings(file=str(path) if path else None, address=address, **others)


def _with_url(values: dict[str, Any]) -> dict[str, Any]:
    """A URL in the place of a command is the `url`."""
    if values.keys() >= _PLACES:
        raise InputError("Give either an adapter's command or a URL, not both.")
    words = _listed(values.get("command", ()))
    if not words or not is_url(words[0]):
        return values
    if len(words) > 1:
        raise InputError("Nothing may follow a URL. Give it with --url, among the other flags.")
    others = {key: value for key, value in values.items() if key != "command"}
    return others | {"url": words[0]}


def code_files(key: str, given: Any, file: str | None = None, start: Path | None = None) -> Any:
    """What is `given`, or else the settings' files of `properties` or `readings`.

    The run may need no other setting, so a file that does not name this one is left alone.
    """
    path = None if given else settings_file(file, start)
    if path is None or not line_of_key(read_text(path).lower(), key):
        return given or ()
    value, folder, where = _read(path).get(key, ([], Path(), ""))
    try:
        return [_path(each, folder) for each in _listed(value)]
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def settings_file(named: str | None, start: Path | None = None) -> Path | None:
    """The `named` file, or else the nearest. The search ends at the top of a repository."""
    if named is not None:
        return Path(named)
    start = start or Path.cwd()
    for folder in (start, *start.parents):
        own, shared = folder / "poch.toml", folder / "pyproject.toml"
        if os.path.lexists(own):
            return relative(own)
        if os.access(shared, os.R_OK) and _has_our_table(shared):
            return relative(shared)
        if os.path.lexists(folder / ".git"):
            break
    return None


def _has_our_table(path: Path) -> bool:
    """A file that does not mention the table is not parsed, so its faults are not ours."""
    text = read_text(path) if path.is_file() else ""
    try:
        return bool(_OUR_TABLE.search(text)) and our_table(parse_toml(text, path)) is not None
    except InputError:  # reading the settings will say what is wrong
        return True


def our_table(table: Any) -> Any:
    for name in ("tool", "poch"):
        pairs = table.items() if isinstance(table, dict) else ()
        table = next((value for key, value in pairs if key.lower() == name), None)
    return table


def _read(path: Path) -> dict[str, tuple[Any, Path, str]]:
    """By key: its value, the folder that paths start from, and its place for a message."""
    text = read_text(path)
    try:
        table = parse_toml(text, path)
    except InputError as error:  # it quotes the line, which may hold a secret
        hidden = _QUOTED_LINE.sub("", str(error))
        raise InputError(hidden if _HAS_SECRETS.search(text) else str(error)) from None
    if (ours := our_table(table)) is not None:
        before = text[: found.start()] if (found := _OUR_TABLE.search(text)) else ""
        table, text = ours, "\n" * before.count("\n") + text[len(before) :]  # same line numbers
    return {
        key: (value, path.parent, f"{where}: {key}")
        for key, (where, value) in entries_of(table, _READERS, path, text).items()
    }


def _expected(wanted: str, value: object) -> InputError:
    return InputError(f"expected {wanted}, not {show(value)}.")


def _whole(least: int | None = None, most: int = 2**63) -> Callable[[object, Path], int]:
    def read(value: object, _: Path) -> int:
        if type(value) is float and value.is_integer():
            value = int(value)
        if type(value) is not int:
            raise _expected("a whole number", value)
        if least is not None and not least <= value <= most:
            raise _expected(f"at least {least}" if value < least else f"at most {most}", value)
        return value

    return read


def _seconds(value: object, _: Path) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise _expected("a number of seconds", value)
    if not 0 < value <= _MOST_SECONDS:
        raise InputError(f"expected more than 0 and at most {_MOST_SECONDS} seconds, not {value}.")
    return value


def _switch(value: object, _: Path) -> bool:
    if not isinstance(value, bool):
        raise _expected("true or false", value)
    return value


def _path(value: object, folder: Path) -> str:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or not text.strip() or "\0" in text:
        raise _expected("a path", value)
    _require_backslashes(text)
    return text if text == "-" or folder == Path() else str(folder / text)


def _require_backslashes(text: str) -> None:
    if sys.platform == "win32" and _EATEN_BACKSLASH.search(text):
        raise InputError(f"{show(text)} has a control character in it.{BACKSLASH_HINT}")


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _rule_names(value: object, _: Path) -> tuple[str, ...]:
    for name in _listed(value):
        if type(name) not in (str, int):  # as a number, 4.10 would be 4.1
            raise _expected('a rule in quotes, such as "4.6", or a chapter', name)
    return tuple(map(str, _listed(value)))


def _search(value: object, _: Path) -> object:
    if value not in SEARCHES:
        raise _expected(f"one of {', '.join(SEARCHES)}", value)
    return value


def _laws(value: object, folder: Path) -> OwnLaws:
    return load_laws([each if callable(each) else _path(each, folder) for each in _listed(value)])


def _rule_sets(value: object, folder: Path) -> tuple[RuleSet, ...]:
    def read(each: object) -> RuleSet:
        if isinstance(each, RuleSet):
            return each
        if not isinstance(each, str | os.PathLike):
            return rules_from_table(each)
        return read_rule_set(each if is_name(each, folder) else _path(each, folder))

    return tuple(dict.fromkeys(map(read, _listed(value))))


def _command(value: object, _: Path) -> tuple[str, ...]:
    if is_url(value):
        return (require_url(value),)
    if isinstance(value, str):
        _require_backslashes(value)
    try:
        words = split_words(value) if isinstance(value, str) else _listed(value)
    except ValueError as error:
        raise InputError(f"the command cannot be split into words: {error}.") from None
    if not words or not all(isinstance(word, str | os.PathLike) for word in words):
        raise _expected('a list of words, such as ["node", "adapter.js"]', value)
    return tuple(map(os.fspath, words))


_READERS: dict[str, Callable[[object, Path], object]] = {
    "command": _command,
    "url": lambda value, _: require_url(value),
    "headers": lambda value, _: read_headers(value),
    "rules": _rule_sets,
    "seed": _whole(),
    "requests": _whole(1),
    "time": _seconds,
    "long": _switch,
    "jobs": _whole(1, _MOST_JOBS),
    "timeout": _seconds,
    "search": _search,
    "properties": _laws,
    "readings": lambda *_: None,  # see `code_files`: they are loaded before any rule set is read
    "failures": _path,
    "only": _rule_names,
    "skip": _rule_names,
    "require_reached": _switch,
    "exitfirst": _switch,
    "baseline": _path,
    **dict.fromkeys(REPORTS, _path),
}
KEYS = tuple(_READERS)
