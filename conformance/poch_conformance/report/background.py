"""What spec/README.md has beside the rules: the history, the old boards and the works cited."""

import re

from poch_conformance.report.console import Console
from poch_conformance.report.glossary import fold, mentions
from poch_conformance.report.prose import write_heading, write_markdown
from poch_conformance.spec.readme import readme_sections

Background = dict[str, str]  # Markdown, by its heading

_HISTORY, _BOARDS, _WORKS = "History and names", "The old boards", "Works cited"
_NAME_OR_YEAR = re.compile(r"(?<=[\w,]\s)[A-Z]\w+(?:\s[A-Z]\w+)*|\b\d{4}\b")
_OTHER_NAMES = {"history": _HISTORY, "old board": _BOARDS, "source": _WORKS}


def find_section(words: str) -> Background:
    """The whole section that these words name, if they name one."""
    headings = {fold(heading): heading for heading in readme_sections()} | _OTHER_NAMES
    heading = headings.get(fold(words))
    return {heading: readme_sections()[heading]} if heading else {}


def background_sections() -> dict[str, tuple[str, str]]:
    """The headings and texts that a search may find, by the name that prints them."""
    return {name.lower(): (name, readme_sections()[name]) for name in (_HISTORY, _BOARDS)}


def find_background(words: str, known_term: bool = False) -> Background:
    """The paragraphs that have this name or year, and the works of that name.

    A term of the game stands in many paragraphs, and finds only those that set it in italics.
    """

    def is_about(paragraph: str) -> bool:
        texts = re.findall(r"\*([^*]+)\*", paragraph)
        texts += [] if known_term else _NAME_OR_YEAR.findall(paragraph)
        return any(mentions(text, words) for text in texts)

    sections = readme_sections()
    found = {
        heading: list(filter(is_about, sections[heading].split("\n\n")))
        for heading in (_HISTORY, _BOARDS)
    }
    works = re.findall(r"^(- \*\*(.+?)\*\*.*(?:\n(?!- ).+)*)", sections[_WORKS], re.MULTILINE)
    found[_WORKS] = [item for item, name in works if mentions(name, words)]
    return {heading: "\n\n".join(parts) for heading, parts in found.items() if parts}


def write_background(console: Console, background: Background) -> None:
    for heading, markdown in background.items():
        write_heading(console, heading)
        write_markdown(console, markdown)
