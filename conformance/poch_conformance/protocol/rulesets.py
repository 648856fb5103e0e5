"""Rule sets as JSON, as files and as words."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from poch_conformance.errors import InputError
from poch_conformance.files import FilePath, line_of_key, parse_toml, place, read_text
from poch_conformance.misreadings.house_rules import applies_under, first_clash, why_no_house_rule
from poch_conformance.misreadings.misreading import OWN_READINGS, known_misreadings
from poch_conformance.misreadings.played_rules import house_rules_in, with_house_rules
from poch_conformance.protocol import jsonline
from poch_conformance.protocol.jsonline import show
from poch_conformance.protocol.messages import RulesJson
from poch_conformance.protocol.named_rule_sets import BY_NAME
from poch_conformance.text import did_you_mean
from poch_ref.errors import InvalidSetup
from poch_ref.options import BASES, LEAST, OPTIONS, RuleSet

Value = str | int | bool

_KEYS = ("base", "options", "house_rules")
_LARGEST_NUMBER = 2**31 - 1
_LONGEST_CACHED = 2000
_MORE_NAMES = " `poch explain rule sets` lists the other names."


class _BadKey(InputError):
    """An error with the keys, as they were written, whose line it may be about."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


def rules_from_json(obj: object) -> RuleSet:
    """Read `{"base": ..., "options": {...}}`, or raise `InputError`.

    Another field is ignored (9.4), unless it looks like a misspelt or misplaced one.
    """
    try:
        text = msgspec.json.encode(obj)
    except (TypeError, ValueError):
        return _read(obj, strict=False)
    is_cached = len(text) <= _LONGEST_CACHED
    return _cached(text, *OWN_READINGS.values()) if is_cached else _read(obj, strict=False)


@lru_cache(maxsize=1024)
def _cached(text: bytes, *_readings_in_use: object) -> RuleSet:
    return _read(msgspec.json.decode(text), strict=False)


def rules_from_table(table: object) -> RuleSet:
    """Read a rule set that a person wrote, in which an unknown key is an error."""
    return _read(table, strict=True)


def is_name(word: object, folder: FilePath = "") -> bool:
    """Whether this names a rule set. A user's file may have had one of the later names first."""
    if not isinstance(word, str):
        return False
    return _fold(word) in BASES or (_fold(word) in BY_NAME and not Path(folder, word).is_file())


def read_rule_set(name_or_path: RuleSet | FilePath) -> RuleSet:
    """Give the rule set of this name, or read the rule-set file at this path."""
    if isinstance(name_or_path, RuleSet):
        return name_or_path
    name = os.fspath(name_or_path)
    if is_name(name_or_path):
        return BASES.get(_fold(name)) or rules_from_table({"base": name})
    if name != "-" and not os.path.lexists(name):
        raise InputError(
            f'"{place(name)}" is neither a base ({", ".join(BASES)}) nor a file.'
            + (did_you_mean(name, [*BASES, *BY_NAME]) or _MORE_NAMES)
        )
    text = read_text(name)
    table = _parse_json(text, name) if text.lstrip().startswith("{") else parse_toml(text, name)
    try:
        return rules_from_table(table)
    except _BadKey as error:
        line = max((line_of_key(text, key) for key in error.keys), default=0)
        raise InputError(f"{place(name, line)}: {error}") from None


def _parse_json(text: str, path: str) -> object:
    try:
        return jsonline.parse(text.encode(), unique_keys=True)
    except jsonline.NotJson as error:
        raise InputError(f"{place(path)}: the file {error}.") from None


def _fold(word: str) -> str:
    return word.strip().lower()


def _by_folded_key(table: object, what: str, key: str = "") -> dict[str, tuple[str, Any]]:
    """Map each key in lower case to the key as written and its value."""
    if not isinstance(table, Mapping):
        raise _BadKey(f"{what} must be a table of names and values, not {show(table)}.", key)
    entries: dict[str, tuple[str, Any]] = {}
    for written, value in table.items():
        name = _fold(str(written))
        if name in entries:
            raise _BadKey(f"{show(name)} is given twice.", entries[name][0], written)
        entries[name] = (written, value)
    return entries


def _read(table: object, *, strict: bool) -> RuleSet:
    entries = _by_folded_key(table, "a rule set")
    for name, (written, value) in entries.items():
        if name in OPTIONS:
            raise _BadKey(f"the option {name} belongs under `options`.", written)
        missing = [key for key in _KEYS if key not in entries]
        meant = did_you_mean(name, {*missing} - {"house_rules"}) or option_meant(name, value)
        meant = meant or did_you_mean(name, missing, cutoff=0.6 if strict else 0.8)
        if name not in _KEYS and (strict or meant):
            problem = f"unknown key {show(written)}: a rule set has `base`, `options` and"
            problem += " `house_rules`."
            raise _BadKey(problem + (meant or did_you_mean(name, OPTIONS)), written)
    options_key, given = entries.get("options", ("", None))
    changes = {} if given is None else _by_folded_key(given, "`options`", options_key)
    for key in {"base", "house_rules"} & changes.keys():
        raise _BadKey(f"`{key}` belongs before `options`, not under it.", changes[key][0])
    if "base" not in entries:
        raise _BadKey(f"the rule set names no `base` ({', '.join(BASES)}).")
    named = BY_NAME.get(_fold(str(entries["base"][1])))
    start: dict[str, Any] = named.table if named else {}
    base = start.get("base") or _choice("base", *entries["base"], tuple(BASES))
    options = {name: _option(name, *entry) for name, entry in changes.items()}
    declared = _house_rules(*entries.get("house_rules", ("", None)), start.get("house_rules", []))
    try:
        rules = RuleSet.of(base, **start.get("options", {}) | options)
    except InvalidSetup as error:
        involved = (written for name, (written, _) in changes.items() if name in str(error))
        raise _BadKey(f"the rule set is refused: {error}.", *involved) from None
    for name in (each for each in declared if not applies_under(rules, each)):
        problem = f"{name} is a reading of rule {known_misreadings()[name].rule}, which does not"
        raise _BadKey(f"{problem} apply under {describe(rules)}.", "house_rules")
    return with_house_rules(rules, declared)


def unknown_keys(table: Mapping[str, object]) -> list[str]:
    return [key for key in table if _fold(key) not in _KEYS]


def belongs_in_rules(key: str) -> bool:
    """Whether this key means something only inside a rule set."""
    return _fold(key) in (*_KEYS, *OPTIONS)


def option_meant(key: str, value: object) -> str:
    """A sentence for an error, if this key and its value look like a misspelt option; else ""."""
    for name in OPTIONS if key not in _KEYS else ():
        if did_you_mean(key, [name]) or name.startswith(f"{key}_"):
            with suppress(_BadKey):
                _option(name, key, value)
                return f' Did you mean the option "{name}", under `options`?'
    return ""


def _house_rules(written: str, given: object, inherited: list[str]) -> list[str]:
    listed = [] if given is None else [given] if isinstance(given, str) else given
    if not isinstance(listed, list | tuple) or not all(isinstance(e, str) for e in listed):
        raise _BadKey(f"house_rules is {show(given)}, but must be a list of ids.", written)
    ids = [*inherited, *(_fold(each).replace("_", "-") for each in listed)]
    for problem in filter(None, map(why_no_house_rule, ids)):
        raise _BadKey(problem, written)
    if pair := ids and first_clash(ids):
        problem = "cannot be played together: one would undo the other"
        raise _BadKey(f"the house rules {' and '.join(pair)} {problem}.", written)
    return ids


def _option(name: str, written: str, value: object) -> Value:
    values = OPTIONS.get(name)
    if values is None:
        raise _BadKey(f"unknown option {show(written)}.{did_you_mean(name, OPTIONS)}", written)
    if not isinstance(values, tuple):
        if type(value) is float and value.is_integer():
            value = int(value)
        if type(value) is int and LEAST.get(name, 0) <= value <= _LARGEST_NUMBER:
            return value
        wanted = f"a whole number from {LEAST.get(name, 0)} to {_LARGEST_NUMBER}"
    elif isinstance(values[0], str):
        return _choice(name, written, value, tuple(map(str, values)))
    elif isinstance(value, bool):
        return value
    else:
        wanted = "true or false"
    hint = ", without quotes" if isinstance(value, str) else ""
    raise _BadKey(f"{name} is {show(value)}, but must be {wanted}{hint}.", written)


def _choice(name: str, written: str, value: object, values: tuple[str, ...]) -> str:
    if isinstance(value, str) and _fold(value) in values:
        return _fold(value)
    meant = did_you_mean(value, values) if isinstance(value, str) else ""
    problem = f"{name} is {show(value)}, but must be one of {', '.join(values)}."
    raise _BadKey(problem + meant, written)


def settings_of(rules: RuleSet) -> dict[str, Value]:
    """Give `base` and the value of every option."""
    return {name: getattr(rules, name) for name in ("base", *OPTIONS)}


def changed_options(rules: RuleSet) -> dict[str, Value]:
    """Give the options in which a rule set differs from its base."""
    base = BASES[rules.base]
    return {name: now for name in OPTIONS if (now := getattr(rules, name)) != getattr(base, name)}


def rules_to_json(rules: RuleSet) -> RulesJson:
    """Write a rule set as the protocol does: the base, and only what differs from it."""
    fields = {"options": changed_options(rules), "house_rules": list(house_rules_in(rules))}
    return {"base": rules.base} | {name: value for name, value in fields.items() if value}


def option_line(name: str, value: Value | Sequence[str]) -> str:
    """Write one setting as a rule-set file does: `ties = "split"`."""
    return f"{name} = {json.dumps(value)}"


def _option_lines(rules: RuleSet) -> list[str]:
    return [option_line(name, value) for name, value in changed_options(rules).items()]


def rules_to_toml(rules: RuleSet) -> str:
    """Write a rule-set file."""
    options = _option_lines(rules)
    lines = [option_line("base", rules.base)]
    lines += [option_line("house_rules", ids)] if (ids := house_rules_in(rules)) else []
    lines += ["", "[options]", *options] if options else []
    return "\n".join(lines) + "\n"


def named_like(rules: RuleSet) -> str | None:
    """The name of the base or the named rule set (1.15) that is exactly this one, if any."""
    names = (name for name in (*BASES, *BY_NAME) if rules_from_json({"base": name}) == rules)
    return next(names, None)


def describe(rules: RuleSet) -> str:
    """Name a rule set in one line: `modern with ties = "split", rounds = 5`."""
    parts = [", ".join(_option_lines(rules)), house_rules_text(house_rules_in(rules))]
    changes = " and ".join(filter(None, parts))
    return f"{rules.base} with {changes}" if changes else rules.base


def house_rules_text(ids: Sequence[str]) -> str:
    return f"the house rule{'s' * (len(ids) > 1)} {', '.join(ids)}" if ids else ""
