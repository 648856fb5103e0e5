"""The spec's Markdown and the reference's code as HTML for one page."""

import keyword
import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from poch_conformance.spec.citations import RULE_NUMBER
from poch_conformance.spec.rules import load_chapters, spec_rules

REGISTER = "ambiguities.md"

_ENTRY = re.compile(r"A\d+\b")
_TICKED = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
_PYTHON = re.compile(
    r'(?P<comment>#.*|"""[\s\S]*?""")|(?P<string>"[^"\n]*")'
    rf"|\b(?P<keyword>{'|'.join(keyword.kwlist)})\b"
)


def slug(heading: str) -> str:
    """The anchor that GitHub gives a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def markdown(text: str, *, section: str = "") -> Markup:
    """Blocks of Markdown, with raw HTML shown as text. Headings go down one level.

    `section` keeps the headings' anchors apart from those of other files.
    """
    parser = _parser()
    tokens = parser.parse(text)
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
        if token.type == "heading_open" and following:
            token.attrSet("id", _heading_anchor(section, following.content))
        if token.children:
            token.children = _linked(token.children, section)
    html = parser.renderer.render(tokens, parser.options, {})
    # A wide table or block scrolls by itself, and must then be within the keyboard's reach.
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    return Markup(html.replace("</table>", "</table></div>"))


def inline(text: str) -> Markup:
    """One line of Markdown."""
    return Markup(markdown(text).strip().removeprefix("<p>").removesuffix("</p>"))


def ticked(text: str) -> Markup:
    """Plain text with its `code` set off. Unlike Markdown, this is safe for an engine's words."""
    return Markup(_TICKED.sub(r"<code>\1</code>", str(escape(text))))


def python(source: str, rule: str) -> Markup:
    """Code with its comments, strings and keywords set off, and this rule's number marked."""
    parts, end = [], 0
    for match in _PYTHON.finditer(source):
        text = RULE_NUMBER.sub(
            lambda found: f"<mark>{rule}</mark>" if found[0] == rule else found[0], escape(match[0])
        )
        parts += [escape(source[end : match.start()]), f'<i class="{match.lastgroup}">{text}</i>']
        end = match.end()
    return Markup("".join([*parts, escape(source[end:])]))


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table")


def _heading_anchor(section: str, heading: str) -> str:
    entry = _ENTRY.match(heading)
    return entry[0].lower() if entry else f"{section}-{slug(heading)}"


def _linked(tokens: list[Token], section: str) -> list[Token]:
    """Point links at this page, drop those that would lead nowhere, and link rule numbers."""
    linked: list[Token] = []
    within, kept = False, True
    for token in tokens:
        if token.type == "link_open":
            target = _target(str(token.attrGet("href")), section)
            token.attrSet("href", target)
            within, kept = True, bool(target)
        elif token.type == "link_close":
            within = False
        elif token.type == "text" and not within:
            # Plain `str`: older renderers add to their output, and a `Markup` would escape it all.
            token = Token("html_inline", "", 0, content=str(link_rules(token.content)))
        if kept or not token.type.startswith("link_"):
            linked.append(token)
    return linked


def link_rules(text: str) -> Markup:
    """Plain text in which each rule's number links to the rule."""

    def link(found: re.Match[str]) -> str:
        is_rule = found[0] in spec_rules() and not found.string.endswith(
            "version ", 0, found.start()
        )
        return f'<a href="#{found[0]}">{found[0]}</a>' if is_rule else found[0]

    return Markup(RULE_NUMBER.sub(link, escape(text)))


def _target(href: str, section: str) -> str:
    """Where a link of the spec leads on the page; "" for a file that is not part of it."""
    if href.startswith(("http://", "https://")):
        return href
    file, _, fragment = href.partition("#")
    section = _sections().get(file, "") if file else section
    if not section:
        return ""
    if re.fullmatch(r"a\d+", fragment):
        return f"#{fragment}"
    if fragment in _rules_by_slug():
        return f"#{_rules_by_slug()[fragment]}"
    return f"#{section}-{fragment}" if fragment else f"#{section}"


@cache
def _sections() -> dict[str, str]:
    chapters = {chapter.file: f"chapter-{chapter.number}" for chapter in load_chapters()}
    return {"README.md": "about", REGISTER: "register", **chapters}


@cache
def _rules_by_slug() -> dict[str, str]:
    return {slug(f"{number} {rule.title}"): number for number, rule in spec_rules().items()}
