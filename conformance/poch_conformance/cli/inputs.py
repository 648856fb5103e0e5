"""The files that a run reads, found before it starts, so that no output replaces one of them."""

import argparse
import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from poch_conformance.errors import InputError
from poch_conformance.files import FilePath, parse_toml, read_text

OUTPUT_FLAGS = ("json", "junit", "html", "badge", "out", "save")

_KEY_OR_WORD = re.compile(r"""([\w-]+)\s*=|"([^"\n]*)"|'([^'\n]*)'|([\w./\\:~+-]+)""")


def identity(path: FilePath) -> object:
    """Equal for all the names of one file: through links and hard links, and in any letter case."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return os.path.normcase(os.path.realpath(os.fspath(path).replace("\0", "?")))
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def files_read(args: argparse.Namespace, keys: Collection[str] | None = None) -> set[object]:
    """The identity of each file that an argument names, or a setting among `keys` (None: any).

    A run that stops at a mistake still writes its reports, so this must stop at none.
    """
    given = {name: value for name, value in vars(args).items() if name not in OUTPUT_FLAGS}
    found = set(_files_named(given, Path()))
    if "config" in given:
        from poch_conformance.ci.settings import our_table, settings_file

        with suppress(InputError):
            if file := settings_file(args.config):
                table = _table_in(file)
                table = _by_key(our_table(table) or table)
                used = {k: table[k] for k in keys or table if k in table and k not in OUTPUT_FLAGS}
                found |= {identity(file), *_files_named(used, file.parent)}
    return found


def _files_named(values: Mapping[str, Any], folder: Path) -> Iterator[object]:
    for key, value in values.items():
        for text in _texts(value):
            if key == "baseline":  # it counts even if this run is to make it
                yield identity(folder / text)
                games = _texts(_table_in(folder / text))
                paths = [(folder / text).parent / game.replace("\\", "/") for game in games]
            elif key == "paths" and os.path.isdir(text):  # noqa: PTH112 (this takes any text)
                paths = _games_in(text)
            elif key in ("command", "sides"):
                paths = _files_of_command(text, folder)
            else:
                paths = [Path("/dev/stdin") if text == "-" else folder / text]
            yield from map(identity, filter(os.path.isfile, paths))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str | os.PathLike):
        yield os.fspath(value)
    elif isinstance(value, list | tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _by_key(table: object) -> dict[str, Any]:
    pairs = table.items() if isinstance(table, dict) else ()
    return {key.strip().lower(): value for key, value in pairs}


def _table_in(file: Path) -> dict[str, Any]:
    """A TOML file; or, if it is damaged, the texts and words after each key."""
    text, table, key = "", dict[str, Any](), ""
    with suppress(InputError):
        text = read_text(file) if os.path.isfile(file) else ""  # noqa: PTH113 (a pipe reads once)
        return parse_toml(text, file)
    for name, *texts in _KEY_OR_WORD.findall(text):
        key = name or key
        table.setdefault(key, []).extend(filter(None, texts))
    return table


def _games_in(folder: str) -> list[Path]:
    from poch_conformance.ci.replays import saved_games

    try:
        return list(map(Path, saved_games([folder])))
    except InputError:
        return list(Path(folder).rglob("*"))


def _files_of_command(text: str, folder: Path) -> list[Path]:
    """`text` is a word of a command, or all of it."""
    from poch_conformance.protocol.command import find_program
    from poch_conformance.protocol.shell import split_words

    words = [text]
    with suppress(ValueError):
        words += split_words(text)
    words += [word.partition("=")[2] for word in words]
    modules = [word.replace(".", "/") + ending for word in words for ending in (".py", ".js")]
    programs = [Path(found) for word in words if (found := find_program(word, str(folder)))]
    return [*(folder / word for word in (*words, *modules)), *programs]
