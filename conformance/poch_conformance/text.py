"""Showing text that came from an engine or a file, and suggesting what a word was meant to be."""

from collections.abc import Iterable
from difflib import get_close_matches


def printable(text: str, limit: int = 200, *, keep_lines: bool = False) -> str:
    """Cut text to `limit` characters, and escape all that a terminal or XML would act on or refuse.

    That is controls, direction marks, lone surrogates and non-characters. Escaping twice is safe.
    """
    if len(text) > limit:
        text = text[:limit] + "..."
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or (keep_lines and char == "\n") else ascii(char)[1:-1]
        for char in text
    )


def printable_bytes(data: bytes, limit: int = 200) -> str:
    """Show bytes as `printable` shows text; those that are not UTF-8 appear as `\\xff`."""
    return printable(data[: 4 * limit + 4].decode("utf-8", "backslashreplace").strip(), limit)


def did_you_mean(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    """Give a sentence to append to an error, with its leading space, or "" if nothing is near."""
    by_folded = {choice.lower(): choice for choice in choices}
    near = get_close_matches(word[:100].strip().lower(), by_folded, n=1, cutoff=cutoff)
    return f' Did you mean "{by_folded[near[0]]}"?' if near else ""
