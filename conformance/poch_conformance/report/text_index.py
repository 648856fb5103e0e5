"""English texts in SQLite's full-text search (FTS5), in memory."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property

from poch_conformance.errors import InputError
from poch_conformance.report.everyday_words import IRREGULAR

Phrase = tuple[str, ...]


def words_of(text: str) -> Phrase:
    """Letters and digits alone, so nothing typed can reach FTS5 as its query language."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("\u2019", "'"))
    bare = "".join(char for char in letters if not unicodedata.combining(char))
    bare = re.sub(r"\bcan(?:'t| not)\b", "cannot", bare)
    bare = re.sub(r"\b(do|does|did|is|are|was|has|have|wo)n'?t\b", "not", bare)
    return tuple(
        IRREGULAR.get(word, word) for word in re.findall(r"[^\W_]+", re.sub(r"'s\b", "", bare))
    )


class TextIndex:
    """Each text has one field for each of `weights`, and is known by its place among the texts."""

    def __init__(self, texts: Iterable[Sequence[str]], weights: Sequence[float] = (1,)) -> None:
        self._rows = [[" ".join(words_of(field)) for field in text] for text in texts]
        self._bm25 = f"bm25(texts, {', '.join(map(str, weights))})"
        self._database = database = sqlite3.connect(":memory:")
        fields = ", ".join(f"field{number}" for number in range(len(weights)))
        try:
            database.execute(f"CREATE VIRTUAL TABLE texts USING fts5({fields}, tokenize=porter)")
        except sqlite3.OperationalError as error:
            raise InputError(
                f"searching needs SQLite with FTS5, which this Python lacks ({error}). "
                "A rule (5.12), an entry (A1) or an option can still be looked up."
            ) from None
        database.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(texts, instance)")
        database.executemany(
            f"INSERT INTO texts (rowid, {fields}) VALUES (?{', ?' * len(weights)})",
            [(place, *row) for place, row in enumerate(self._rows)],
        )

    @cached_property
    def vocabulary(self) -> set[str]:
        return {word for row in self._rows for field in row for word in field.split()}

    def scores(self, phrase: Phrase) -> dict[int, float]:
        """The texts that have these words in a row, each with its BM25 score."""
        return self._match(_quoted(phrase))

    def scores_near(self, first: Phrase, second: Phrase, gap: int) -> dict[int, float]:
        """The same for two phrases in either order, with at most `gap` words between them."""
        return self._match(f"NEAR({_quoted(first)} {_quoted(second)}, {gap})")

    def stems(self) -> list[Phrase]:
        """Each text as the tokenizer reads it."""
        found: list[list[str]] = [[] for _ in self._rows]
        query = "SELECT doc, term FROM stems ORDER BY doc, col, offset"
        for place, stem in self._database.execute(query):
            found[place].append(stem)
        return [*map(tuple, found)]

    def _match(self, query: str) -> dict[int, float]:
        select = f"SELECT rowid, -{self._bm25} FROM texts WHERE texts MATCH ?"
        return dict(self._database.execute(select, [query]))


def stems_of(texts: Iterable[str]) -> list[Phrase]:
    return TextIndex([text] for text in texts).stems()


def _quoted(phrase: Phrase) -> str:
    return f'"{" ".join(phrase)}"'
