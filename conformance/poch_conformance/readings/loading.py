"""Loads a user's readings. Only a flag, a keyword or the settings may name their file."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from poch_conformance.errors import InputError
from poch_conformance.files import FilePath, place
from poch_conformance.misreadings.misreading import OWN_READINGS, Misreading, catalogued
from poch_conformance.misreadings.played_rules import own_readings_in
from poch_conformance.protocol.named_rule_sets import BY_NAME
from poch_conformance.readings.defining import DEFINED
from poch_conformance.text import printable
from poch_conformance.user_code import run_file
from poch_ref.options import OPTIONS, RuleSet

Readings = Misreading | FilePath | Iterable[Misreading | FilePath]

_SOURCES: list[Misreading | FilePath] = []  # of those in use


@contextmanager
def readings_in_use(given: Readings = (), rules: object = None) -> Iterator[None]:
    """Within this context, these are the user's readings, unless `use_readings` names others.

    A rule set from an earlier result may come without them, since it holds those that it declares.
    """
    before = dict(OWN_READINGS), list(_SOURCES)
    try:
        use_readings(given or (own_readings_in(rules) if isinstance(rules, RuleSet) else ()))
        yield
    finally:
        _set(*before)


def use_readings(given: Readings) -> None:
    """Readings, files of readings, or a list of these."""
    sources = list(given) if isinstance(given, list | tuple | set) else [given]
    once = {Path(e).resolve() if isinstance(e, str | os.PathLike) else id(e): e for e in sources}
    own: dict[str, Misreading] = {}
    for each in (each for source in once.values() for each in _readings_of(source)):
        is_taken = each.id in catalogued() or each.id in OPTIONS or each.id in BY_NAME
        if own.setdefault(each.id, each) is not each or is_taken:
            see = f" (`poch explain {each.id}`: that may be your rule)" * is_taken
            problem = f"the name {each.id} is taken{see}. Give this reading another."
            raise InputError(f"{place(str(each.file), each.line)}: {problem}")
    _set(own, list(once.values()))  # type: ignore[arg-type]


def loading_again() -> Callable[[], None] | None:
    """What gives another process the readings in use; None if they do not all come from files."""
    are_files = not any(isinstance(each, Misreading) for each in _SOURCES)
    return partial(use_readings, tuple(_SOURCES)) if are_files else None


def _set(own: dict[str, Misreading], sources: list[Misreading | FilePath]) -> None:
    OWN_READINGS.clear()
    OWN_READINGS.update(own)
    _SOURCES[:] = sources


def _readings_of(source: object) -> list[Misreading]:
    if isinstance(source, Misreading) and source.file:
        return [source]
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{printable(repr(source))} is neither a file nor made by @reading.")
    if os.fspath(source) == "-":
        raise InputError("Readings cannot come from standard input. Give their file.")
    known, module = len(DEFINED), run_file(os.fspath(source), "poch_readings")
    imported = (each for each in vars(module).values() if isinstance(each, Misreading))
    if not (found := list(dict.fromkeys([*DEFINED[known:], *imported]))):
        problem = "the file has no reading. `poch init reading 6.26` writes one to start from."
        raise InputError(f"{place(source)}: {problem}")
    return found
