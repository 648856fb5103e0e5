"""Finding a word, in English, German or French, in the spec's glossary and text."""

import re
import unicodedata
from functools import cache, lru_cache

import attrs

from poch_conformance.report.prose import table_rows
from poch_conformance.spec.rules import spec_folder

_NOT_IN_THE_SOURCES = "\u2020"


@attrs.frozen
class Term:
    """A row of the glossary. `place` names rules, a chapter, or both."""

    english: str
    meaning: str
    german: str
    french: str
    place: str

    @property
    def names(self) -> list[str]:
        cells = (self.english, self.german, self.french)
        return [name for cell in cells for name in cell.split(", ") if name]

    @property
    def rules(self) -> list[str]:
        return re.findall(r"\d+\.\d+", self.place)


@cache
def load_glossary() -> tuple[Term, ...]:
    readme = (spec_folder() / "README.md").read_text(encoding="utf-8")
    table = readme.partition("\n## Glossary\n")[2].partition("\n## ")[0]
    return tuple(Term(*row) for row in table_rows(table.replace(_NOT_IN_THE_SOURCES, ""))[1:])


@lru_cache(maxsize=1024)
def fold(text: str) -> str:
    """Words without case, accents, punctuation or a plural s. König, Koenig and konigs agree."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(char for char in letters if not unicodedata.combining(char))
    words = re.findall(r"[^\W_]+", bare.replace("oe", "o"))
    return " ".join(re.sub(r"(?<=\w\w[^s])s$", "", word) for word in words)


def mentions(text: str, words: str) -> bool:
    """Whether the text has these whole words, in this order."""
    return bool(fold(words)) and f" {fold(words)} " in f" {fold(text)} "
