"""Reading files however they were saved, and writing files so that nothing is ever half there."""

import codecs
import gzip
import io
import json
import os
import re
import shutil
import sys
import tomllib
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from poch_conformance.errors import InputError
from poch_conformance.text import printable

FilePath = str | os.PathLike[str]

MAX_TEXT_BYTES = 1 << 20
BACKSLASH_HINT = r" In TOML, text with backslashes needs single quotes, as in 'bin\node.exe'."

_CHUNK_BYTES = 1 << 16
_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_TEXT_OR_MISSPELLING = re.compile(
    r"""(?P<text>(?P<quotes>"{3}|'{3})(?s:.*?)(?:(?P=quotes)|\Z)|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|#.*)"""
    r"|\b(?i:true|false)\b|\xa0"
)
_BAD_ESCAPE = re.compile("Unescaped|Invalid hex|Escaped")
_MAX_DOTS_IN_A_LINE = 1000  # a dotted key costs the TOML parser the square of its length


class CutOff(InputError):
    """The file ends inside its compressed data."""


def place(path: FilePath, line: int = 0) -> str:
    """Name a file, or a line of it, for a message: `rules.toml:3`."""
    name = "standard input" if os.fspath(path) == "-" else printable(os.fspath(path), 1000)
    return f"{name}:{line}" if line else name


def relative(path: FilePath, start: FilePath = os.curdir) -> Path:
    """The way from `start` to `path`; on Windows there is none to another drive."""
    try:
        return Path(os.path.relpath(path, start))
    except ValueError:
        return Path(path).absolute()


def read_chunks(path: FilePath) -> Iterator[bytes]:
    """Stream a file (`-` is standard input) as UTF-8, unzipped, with `\\n` for every line end."""
    try:
        with _opened(path) as file:
            # The standard library tells UTF-8, UTF-16 and UTF-32 apart, with or without a mark.
            encoding = json.detect_encoding(file.peek(4)[:4])
            errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
            decoder = io.IncrementalNewlineDecoder(
                codecs.getincrementaldecoder(encoding)(errors), translate=True
            )
            # `read` and `TextIOWrapper` would lose the last piece of a gzip file that is cut off.
            while data := file.read1(_CHUNK_BYTES):
                yield decoder.decode(data).encode(errors=errors)
            yield decoder.decode(b"", final=True).encode(errors=errors)
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{place(path)}: the gzip data is damaged ({error}).") from None
    except OSError as error:
        raise InputError(f"{place(path)}: cannot be read: {error.strerror}.") from None
    except EOFError:
        raise CutOff(f"{place(path)}: the gzip data is cut off.") from None


@contextmanager
def _opened(path: FilePath) -> "Iterator[io.BufferedReader[Any] | gzip.GzipFile]":
    file: io.BufferedReader[Any]
    with ExitStack() as stack:
        if os.fspath(path) == "-":
            file = io.BufferedReader(cast(io.RawIOBase, sys.stdin.buffer))
            stack.callback(file.detach)  # or it would close standard input
        else:
            file = stack.enter_context(Path(path).open("rb"))
        is_zipped = file.peek(2).startswith(b"\x1f\x8b")
        yield stack.enter_context(gzip.GzipFile(fileobj=file)) if is_zipped else file


def read_text(path: FilePath, limit: int = MAX_TEXT_BYTES) -> str:
    """Read a small text file whole, with `\\n` for every line end."""
    data = bytearray()
    for chunk in read_chunks(path):
        data += chunk
        if len(data) > limit:
            raise InputError(f"{place(path)}: the file is longer than the limit of {limit} bytes.")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")  # what Windows editors call ANSI


def parse_toml(text: str, path: FilePath) -> dict[str, Any]:
    """Parse the text of a TOML file, in which `True` and a no-break space may have been typed."""
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if line.count(".") > _MAX_DOTS_IN_A_LINE:
            raise InputError(f"{place(path, number)}: the line is nested too deeply.")
    with suppress(RecursionError, ValueError):
        return tomllib.loads(text)
    try:
        return tomllib.loads(respelt(text))
    except RecursionError:
        raise InputError(f"{place(path)}: the file is nested too deeply.") from None
    except ValueError as error:
        raise _not_toml(lines, str(error), path) from None


def respelt(toml: str) -> str:
    """With `true` for `True`, and plain spaces, except in quotes and comments."""
    return _TEXT_OR_MISSPELLING.sub(
        lambda found: found["text"] or found[0].lower().replace("\xa0", " "), toml
    )


def _not_toml(lines: list[str], error: str, path: FilePath) -> InputError:
    at = _TOML_PLACE.search(error)
    if at is None:
        return InputError(f"{place(path)}: not valid TOML: {printable(error)}.")
    number, column = int(at[1] or len(lines)), int(at[2] or 1) - 1
    line, cause = lines[number - 1], error[: at.start()]
    hint = ' Text needs straight quotes, as in "modern".' if cause == "Invalid value" else ""
    hint = BACKSLASH_HINT if "\\" in line[:column] and _BAD_ESCAPE.match(cause) else hint
    return InputError(
        f"{place(path, number)}: not valid TOML: {printable(cause)}, in `{printable(line)}`.{hint}"
    )


def line_of_key(text: str, key: str) -> int:
    """Find the first line of a TOML or JSON text that sets `key` or opens its table; 0 if none."""
    pattern = re.compile(rf"""(?<![\w-]){re.escape(key)}["']?\s*[=:\].]""")
    lines = enumerate(text.split("\n"), 1)
    return next((number for number, line in lines if pattern.search(line.partition("#")[0])), 0)


def require_writable(path: FilePath) -> None:
    """Refuse, before any work is done, a path that `write_atomically` could not write."""
    with _writing(path) as target:
        if target is not None:
            scratch = _scratch_beside(target)
            scratch.touch(exist_ok=False)
            scratch.unlink()


def write_atomically(path: FilePath, text: str | bytes) -> None:
    """Replace a file in one step: a reader sees all of the old text or all of the new."""
    data = text.encode("utf-8", "backslashreplace") if isinstance(text, str) else text
    with _writing(path) as target:
        if target is None:
            with Path(path).open("ab") as stream:
                stream.write(data)
            return
        scratch = _scratch_beside(target)
        try:
            with scratch.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def locked(path: FilePath, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Take turns with other processes that lock this path. `waiting` is called if one has it."""
    from filelock import FileLock, Timeout

    require_writable(path)
    with ExitStack() as held:
        with _writing(path) as target:
            if target is not None:
                # A file beside the target carries the lock, since writing replaces the target.
                name = f".poch-{zlib.crc32(os.fsencode(target.name.lower())):08x}.lock"
                lock = FileLock(target.with_name(name))
                try:
                    held.enter_context(lock.acquire(blocking=False))
                except Timeout:
                    waiting()
                    held.enter_context(lock.acquire())
                if sys.platform != "win32":  # there, the library removes the file
                    held.callback(target.with_name(name).unlink, missing_ok=True)
        yield


@contextmanager
def _writing(path: FilePath) -> Iterator[Path | None]:
    """Give the file to replace, or None for a device or pipe; turn a failure into its message."""
    given, problem = Path(path), f"{place(path)}: cannot be written"
    try:
        if given.is_dir() or os.fspath(path).endswith((os.sep, "/")):
            raise InputError(f"{problem}: it is a folder.")
        if not given.parent.is_dir():
            raise InputError(f"{problem}: there is no folder {place(given.parent)}.")
        if given.exists() and not os.access(given, os.W_OK):
            raise InputError(f"{problem}: it is read-only.")
        is_stream = given.exists() and (not given.is_file() or _names_descriptor(given))
        yield None if is_stream else Path(os.path.realpath(given))
    except OSError as error:
        raise InputError(f"{problem}: {error.strerror}.") from None


def _names_descriptor(path: Path) -> bool:
    # /dev/stdout may lead to a plain file, which is still the shell's and must not be replaced.
    return str(path.parent) in ("/dev", "/dev/fd", "/proc/self/fd")


def _scratch_beside(target: Path) -> Path:
    return target.with_name(f".poch-{os.urandom(6).hex()}.tmp")
