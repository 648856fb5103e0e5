"""Writes docs/decisions.md from the code. A test fails when the two have parted."""

from pathlib import Path

from poch_conformance.report.decisions_page import decisions_page

PAGE = Path(__file__).parents[1] / "docs/decisions.md"


def page() -> str:
    (title, decisions), (heading, values) = decisions_page()
    made = "<!-- Made by tools/write_decisions_page.py; change the code, not this page. -->"
    see = "This page goes with [Readings of your own](readings.md)."
    return f"# {title}\n\n{made}\n\n{see}\n\n{decisions}\n\n## {heading}\n\n{values}\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
