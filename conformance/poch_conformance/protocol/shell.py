"""Commands as text: split as people write them, and quoted so that they can be pasted."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence

_WINDOWS_WORD = re.compile(r"""'([^']*)'(?!\S)|(?!')((?:"[^"]*"|[^\s"])+)|\S""")
# PowerShell cuts an unquoted flag at a dot or a colon.
_PLAIN_ON_WINDOWS = re.compile(r"-[\w-]*|[\w./\\:+][\w./\\:+~-]*")


def split_words(text: str) -> list[str]:
    """The words of a command. On Windows a backslash is no escape. Raises `ValueError`."""
    if sys.platform != "win32":
        return shlex.split(text)
    words = []
    for word in _WINDOWS_WORD.finditer(text):
        if word.lastindex is None:
            raise ValueError("No closing quotation")
        words.append(word[1] if word.lastindex == 1 else word[2].replace('"', ""))
    return words


def pasteable(words: Iterable[str]) -> str:
    """One line for this system's shell: sh, or else cmd.exe.

    PowerShell reads it alike, unless a word is empty or has one of $ ` " %.
    """
    if sys.platform != "win32":
        return shlex.join(words)
    # No quotes keep cmd.exe from expanding %NAME%, so the sign is escaped outside them.
    return " ".join(
        "^%".join(part and quoted_for_cmd(part) for part in word.split("%")) or '""'
        for word in words
    )


def quoted_for_cmd(word: str) -> str:
    """A word that passes cmd.exe, `%` aside, and that a program then reads back as it was."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    doubled = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{doubled}"'


def replay_line(arguments: Sequence[str], engine: Sequence[str]) -> str:
    """`poch replay` with these arguments. `engine` is the `arguments` of an `Address`."""
    return pasteable(["poch", "replay", *arguments, *(engine or ["--", "COMMAND"])])
