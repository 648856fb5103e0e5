"""Writing for a terminal: colour where it is wanted, wrapped lines, and any encoding."""

import os
import shutil
import textwrap
from collections.abc import Iterable
from typing import TextIO

from poch_conformance.report.commentary import Line
from poch_conformance.text import inert, without_commands

_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_PLAIN_SIGNS = str.maketrans("\xd7\u2013\u2212\u2020\u2663\u2666\u2665\u2660", "x--*cdhs")
_WIDEST = 100
_LABEL_WIDTH = 13


def is_terminal(stream: TextIO) -> bool:
    """Whether the stream is a terminal that understands escape codes."""
    return stream.isatty() and os.environ.get("TERM") != "dumb"


class Console:
    """A stream for people to read. Off a terminal the text is plain and 100 columns wide."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.coloured = is_terminal(stream) and not os.environ.get("NO_COLOR")
        columns = shutil.get_terminal_size().columns if stream.isatty() else _WIDEST
        self.width = max(40, min(columns, _WIDEST))

    def paint(self, text: str, styles: str) -> str:
        """Text in styles such as "bold red"."""
        codes = ";".join(_STYLES[style] for style in styles.split())
        return f"\x1b[{codes}m{text}\x1b[0m" if self.coloured and codes and text else text

    def write(self, text: str = "", end: str = "\n") -> None:
        encoding = getattr(self.stream, "encoding", None) or "utf-8"
        try:
            text.encode(encoding)
        except UnicodeEncodeError:
            plain = text.translate(_PLAIN_SIGNS)
            text = plain.encode(encoding, "backslashreplace").decode(encoding)
        self.stream.write(without_commands(text) + end)

    def wrap(self, text: str, indent: int) -> list[str]:
        """Break text at spaces, so that it fits to the right of `indent` columns.

        Only the first row of a text that is not indented can be a verdict of the suite's own.
        """
        wrapper = textwrap.TextWrapper(
            self.width - indent, break_long_words=False, break_on_hyphens=False
        )
        rows = [row for line in text.split("\n") for row in wrapper.wrap(line)]
        return [inert(row) if indent or at else row for at, row in enumerate(rows)]

    def paragraph(self, text: str, styles: str = "", indent: int = 2) -> None:
        for row in self.wrap(text, indent):
            self.write(" " * indent + self.paint(row, styles))

    def fact(self, label: str, lines: Iterable[Line], styles: str = "", wrap: bool = True) -> None:
        """A label, with lines beside it. Each ends with its rule, if it has one."""
        if len(label) >= _LABEL_WIDTH:  # no room beside it
            self.write(f"  {self.paint(label, styles or 'dim')}")
            label = ""
        for text, rule in lines:
            text = f"{text} ({rule})" if rule else text
            for row in self.wrap(text, _LABEL_WIDTH + 2) if wrap else [text]:
                margin = self.paint(label, styles or "dim") + " " * (_LABEL_WIDTH - len(label))
                self.write(f"  {margin}{row}")
                label = ""

    def heading(self, text: str, aside: str = "") -> None:
        self.write(f"\n{self.paint(text, 'bold')}{self.paint(aside and f' ({aside})', 'dim')}")

    def story(self, lines: Iterable[Line], styles: str = "") -> None:
        """Sentences, each with its rule in the margin."""
        for text, rule in lines:
            for row in self.wrap(text, 8):
                self.write(f"  {self.paint(f'{rule:<5}', 'dim')} {self.paint(row, styles)}")
                rule = ""
