"""The matches of a search, as a short list."""

from collections.abc import Sequence

from poch_conformance.misreadings.played_rules import all_readings_in
from poch_conformance.protocol.rulesets import settings_of
from poch_conformance.report.console import Console
from poch_conformance.report.prose import first_sentence
from poch_conformance.report.search import Page
from poch_conformance.spec.rules import spec_rules
from poch_ref import RuleSet

_MARGIN = 8


def write_answers(console: Console, pages: Sequence[Page], rules: RuleSet | None) -> None:
    for page in pages:
        title = page.title + ("" if page.is_for(rules) else " (not in this game)")
        name = page.name if page.rules else ""  # a section is asked for by its title
        for row in console.wrap(title, _MARGIN):
            console.write(console.paint(f"  {name:<{_MARGIN - 2}}{row}", "bold"))
            name = ""
        console.paragraph(first_sentence(_text(page, rules)), indent=_MARGIN)
        for each in all_readings_in(rules) if rules else ():
            if each.rule == page.name:
                prevailing = f"House rule {each.id}, which prevails: {each.claim}"
                console.paragraph(prevailing, indent=_MARGIN)
    console.write()
    console.paragraph(f"To see one in full: poch explain {pages[0].name}", "dim", indent=0)


def _text(page: Page, rules: RuleSet | None) -> str:
    if rules and page.is_for(rules) and page.name in spec_rules():
        return spec_rules()[page.name].text_under(settings_of(rules))
    return page.markdown
