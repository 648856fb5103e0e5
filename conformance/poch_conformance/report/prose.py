"""The spec's Markdown as text for a terminal."""

import re
from collections.abc import Sequence

from poch_conformance.report.commentary import Line
from poch_conformance.report.console import Console

_BLOCK = re.compile(r"^```.*?^```$|(?:^(?!```)[^\n]+\n?)+", re.MULTILINE | re.DOTALL)
_LINK = re.compile(r"\[([^\]]+)\]\([^)]*\)")
_ITEM = re.compile(r"^(-|\d+\.) ", re.MULTILINE)
_GAP = "  "


def plain(markdown: str) -> str:
    """One line, without links or emphasis. Backticks stay: they set names apart from words."""
    return " ".join(_LINK.sub(r"\1", markdown).replace("*", "").split())


def first_sentence(markdown: str) -> str:
    return re.split(r"(?<=[.?])\s(?=[A-Z`])", plain(markdown.strip().partition("\n\n")[0]))[0]


def table_rows(markdown: str) -> list[list[str]]:
    """The cells of a table, from its head down."""
    lines = [line for line in markdown.splitlines() if line.startswith("|")]
    rows = [[plain(cell).replace("`", "") for cell in line.split("|")[1:-1]] for line in lines]
    return rows[:1] + rows[2:]


def write_heading(console: Console, text: str) -> None:
    console.paragraph(text, "bold", indent=0)


def write_fact(console: Console, label: str, markdown: str | None) -> None:
    """A label with its text beside it, if there is any."""
    if markdown:
        console.fact(label, [Line(plain(markdown), "")])


def write_markdown(console: Console, markdown: str) -> None:
    """Paragraphs, lists, tables and code, each followed by an empty line."""
    for block in _BLOCK.findall(markdown):
        if block.startswith("```"):
            write_code(console, "\n".join(block.splitlines()[1:-1]))
        elif block.startswith("|"):
            write_table(console, table_rows(block))
        elif _ITEM.match(block):
            parts = _ITEM.split(block)
            for mark, item in zip(parts[1::2], parts[2::2], strict=True):
                _write_row(console, [mark, plain(item)], [len(mark), console.width - 7])
        else:
            console.paragraph(plain(block.lstrip("# ")))
        console.write()


def write_code(console: Console, code: str) -> None:
    for line in code.splitlines():
        console.write(f"    {line}".rstrip())


def write_table(console: Console, rows: Sequence[Sequence[str]]) -> None:
    """Aligned columns. The widest are narrowed until the table fits, but no word is broken."""
    columns = list(zip(*rows, strict=True))
    widths = [max(1, *map(len, column)) for column in columns]
    least = [max(map(len, " ".join(column).split()), default=1) for column in columns]
    for _ in range(sum(widths) + len(_GAP) * len(widths) - console.width):
        if slack := [place for place, width in enumerate(widths) if width > least[place]]:
            widths[max(slack, key=widths.__getitem__)] -= 1
    for row in (rows[0], ["-" * width for width in widths], *rows[1:]):
        _write_row(console, row, widths)


def _write_row(console: Console, row: Sequence[str], widths: Sequence[int]) -> None:
    cells = [console.wrap(text, console.width - w) for text, w in zip(row, widths, strict=True)]
    for line in range(max(map(len, cells))):
        parts = ("".join(c[line : line + 1]).ljust(w) for c, w in zip(cells, widths, strict=True))
        console.write((_GAP + _GAP.join(parts)).rstrip())
