"""Where the reference implementation cites each rule."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import attrs

import poch_ref
from poch_conformance.spec.rules import rule_order

RULE_NUMBER = re.compile(r"(?<![\w.])[1-9]\.[1-9]\d*(?![\w%]|\.\d)")


@attrs.frozen
class Citation:
    """A function, class or table of the reference. `source` is its text, from `line` on."""

    module: str  # such as "poch_ref.betting"
    function: str
    line: int
    source: str = attrs.field(repr=False)

    @property
    def place(self) -> str:
        """`poch_ref/betting.py:11`."""
        return f"{self.module.replace('.', '/')}.py:{self.line}"


@cache
def citations() -> dict[str, list[Citation]]:
    """By rule number, the definitions whose comments, docstrings or strings name it.

    A number that the spec lacks is listed like any other. A rule's own chapter comes first.
    """
    found: defaultdict[str, list[tuple[bool, Citation]]] = defaultdict(list)
    for path in sorted(Path(poch_ref.__file__).parent.glob("*.py")):
        text = path.read_text(encoding="utf-8")
        for citation in definitions(f"poch_ref.{path.stem}", text):
            for number in set(RULE_NUMBER.findall(citation.source)):
                elsewhere = not text.startswith(f'"""Chapter {rule_order(number)[0]}:')
                found[number].append((elsewhere, citation))
    return {
        number: [citation for _, citation in sorted(found[number], key=lambda each: each[0])]
        for number in sorted(found, key=rule_order)
    }


def definitions(module: str, text: str) -> Iterator[Citation]:
    """A module's top-level definitions, each with its decorators and the comment above it."""
    lines = text.splitlines()
    for node in ast.parse(text).body:
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                first = min(each.lineno for each in (node, *node.decorator_list))
            case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
                first = node.lineno
            case _:
                continue
        while first > 1 and lines[first - 2].startswith("#"):
            first -= 1
        yield Citation(module, name, first, "\n".join(lines[first - 1 : node.end_lineno]))
