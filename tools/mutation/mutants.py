"""Every mutant of the reference: cosmic-ray's operators, and one more for strings."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import poch_ref

SOURCES = {path.stem: path.read_text() for path in sorted(Path(*poch_ref.__path__).glob("*.py"))}

_NAME = re.compile(r'"([\w-]*)"')
_CARD_LETTERS = re.compile(r"[2-9TJQKA]{2,}|[cdhs]{4}")


class Mutant(NamedTuple):
    """`name` is the function or table, then the line as mutated: it outlives edits elsewhere."""

    name: str
    module: str
    source: str
    lines: range | None  # of the statement; None if it runs at import, and so may bear on any game


class ReplaceString:
    """Misspells a name; in a row of ranks or suits, drops the first or last, or swaps two.

    Messages, docstrings and rule numbers are left alone.
    """

    def mutation_positions(self, node: Any) -> list[object]:
        return [(node.start_pos, node.end_pos) for _ in self._changes(node)]

    def mutate(self, node: Any, index: int) -> Any:
        node.value = f'"{self._changes(node)[index]}"'
        return node

    def _changes(self, node: Any) -> list[str]:
        if node.type != "string" or not (match := _NAME.fullmatch(node.value)):
            return []
        if not _CARD_LETTERS.fullmatch(text := match[1]):
            return [f"XX{text}"]
        at = len(text) // 2
        return [text[1:], text[:-1], text[: at - 1] + text[at] + text[at - 1] + text[at + 1 :]]


def mutants_of(module: str, source: str) -> Iterator[Mutant]:
    lines, operators, seen = source.splitlines(keepends=True), _operators(), Counter[str]()
    for top in ast.parse(source).body:
        first = min(each.lineno for each in (top, *getattr(top, "decorator_list", ()))) - 1
        block = lines[first : top.end_lineno]
        for changed in dict.fromkeys(_changes("".join(block), operators)):
            offset, text = _first_change(block, changed.splitlines(keepends=True))
            owner, statement = _place(top, first + offset + 1)
            name = f"{module}.{owner}: {text}"
            seen[name] += 1
            yield Mutant(
                name if seen[name] == 1 else f"{name} ({seen[name]})",
                module,
                "".join([*lines[:first], changed, *lines[top.end_lineno :]]),
                statement,
            )


def _operators() -> list[Any]:
    """All but the two that must be given the names of variables."""
    provider = import_module("cosmic_ray.operators.provider").OperatorProvider()
    kinds = (provider[name] for name in provider)
    return [*(kind() for kind in kinds if not kind.arguments()), ReplaceString()]


def _changes(code: str, operators: list[Any]) -> Iterator[str]:
    trees, mutating = import_module("cosmic_ray.ast"), import_module("cosmic_ray.mutating")
    nodes = list(trees.ast_nodes(trees.get_ast(code)))
    for operator in operators:
        places = [place for node in nodes for place in operator.mutation_positions(node)]
        for occurrence in range(len(places)):
            yield mutating.mutate_code(code, operator, occurrence)


def _first_change(before: list[str], after: list[str]) -> tuple[int, str]:
    offset = next(at for at, line in enumerate(before) if line != after[at])
    text = after[offset]
    if "".join(after).count("@") < "".join(before).count("@"):
        offset = next(at for at in range(offset, len(before)) if "@" in before[at])
        text = f"without {before[offset]} {before[offset + 1]}"
    return offset, " ".join(text.partition("  # ")[0].split())


def _place(top: ast.stmt, line: int) -> tuple[str, range | None]:
    """The name of what holds this line and, in a function's body, the lines of its statement."""
    around = [
        node
        for node in ast.walk(top)
        if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    names = [node.name for node in around if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    owner = ".".join(names) or getattr(top, "name", re.split("[ :,]", ast.unparse(top))[0])
    if not any(isinstance(node, ast.FunctionDef) for node in around[:-1]):
        return owner, None
    return owner, range(around[-1].lineno, (around[-1].end_lineno or line) + 1)
