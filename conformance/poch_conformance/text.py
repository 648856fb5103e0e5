"""Showing text that came from an engine or a file, and suggesting what a word was meant to be."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

# A CI server obeys `::error::` at the start of a line, blanks aside, and `##[error]` anywhere.
_LINE_COMMAND = re.compile(r"^( *)(?=::)", re.MULTILINE)
_INLINE_COMMAND = re.compile(r"(?<=#)#(?=\w*\[)")
_VERDICT = re.compile(
    r"^( *)(?=PASS|FAIL|ERROR|PARTIAL|UNMET|FITS|NO RULE|STOP|(?:ok|skip)  )", re.MULTILINE
)
_QUOTED = r"\1| "


def printable(text: str, limit: int = 200, *, keep_lines: bool = False) -> str:
    """Cut text to `limit` characters, and escape all that a terminal or XML would act on or refuse.

    That is controls, direction marks, lone surrogates and non-characters. Lines after the first
    are made `inert`. Escaping twice is safe.
    """
    if len(text) > limit:
        text = text[:limit] + "..."
    if "##" in text:
        text = _INLINE_COMMAND.sub(r"\\x23", text)
    if text.isprintable():
        return text
    first, newline, rest = "".join(
        char if char.isprintable() or (keep_lines and char == "\n") else ascii(char)[1:-1]
        for char in text
    ).partition("\n")
    return first + newline + inert(rest)


def inert(text: str) -> str:
    """Put `| ` before each line that would look like a verdict, or be obeyed by a CI server."""
    return _VERDICT.sub(_QUOTED, without_commands(text))


def without_commands(text: str) -> str:
    """Text in which a CI server finds nothing to obey."""
    return _LINE_COMMAND.sub(_QUOTED, _INLINE_COMMAND.sub(r"\\x23", text))


def inert_json(text: str) -> str:
    """The same JSON, in which a CI server finds nothing to obey if it is printed."""
    return _INLINE_COMMAND.sub(r"\\u0023", text)


def printable_bytes(data: bytes, limit: int = 200) -> str:
    """Show bytes as `printable` shows text; those that are not UTF-8 appear as `\\xff`."""
    return printable(data[: 4 * limit + 4].decode("utf-8", "backslashreplace").strip(), limit)


def did_you_mean(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    """Give a sentence to append to an error, with its leading space, or "" if nothing is near."""
    by_folded = {choice.lower(): choice for choice in choices}
    near = get_close_matches(word[:100].strip().lower(), by_folded, n=1, cutoff=cutoff)
    return f' Did you mean "{by_folded[near[0]]}"?' if near else ""
