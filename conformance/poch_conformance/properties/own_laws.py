"""A user's own laws: read from their files, and run so that no mistake in one passes unnoticed."""

import ast
import linecache
import os
import pickle
import re
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout, suppress
from functools import lru_cache, partial

import attrs
from msgspec.structs import replace

from poch_conformance.errors import InputError
from poch_conformance.files import FilePath, place
from poch_conformance.properties.built_in import PROPERTIES
from poch_conformance.properties.laws import DEFINED, Law, Violation, laws_in
from poch_conformance.protocol.messages import State
from poch_conformance.text import printable
from poch_conformance.user_code import described, line_of, run_file

Sources = Law | FilePath | Iterable[Law | FilePath]

_NAME = re.compile(r"(?![\d.-]+$)[^\s,]([^,]{0,78}[^\s,])?")


@attrs.frozen
class OwnLaws:
    """`files` gives the file of each law by its name. `sources` is what they were loaded from."""

    laws: tuple[Law, ...] = ()
    files: dict[str, str] = attrs.Factory(dict)
    sources: tuple[Law | FilePath, ...] = ()

    def __reduce__(self) -> tuple[object, ...]:
        return load_laws, (self.sources,)  # another process reads the files for itself

    @property
    def are_files(self) -> bool:
        return not any(isinstance(each, Law) for each in self.sources)


NO_LAWS = OwnLaws()


def load_laws(given: Sources) -> OwnLaws:
    """Laws, files of laws, or a list of these."""
    sources = tuple(given) if isinstance(given, list | tuple | set) else (given,)
    laws, files = [], {}
    for each in dict.fromkeys(law for source in sources for law in _laws_of(source)):
        file, line = _home(each)
        if not _NAME.fullmatch(each.name) or not each.name.isprintable() or each.name in PROPERTIES:
            raise InputError(
                f"{place(file, line)}: a law cannot be called `{printable(each.name)}`. It needs a"
                " name of its own, of up to 80 characters, that is no number and has no comma."
            )
        when = each.when and partial(_run_condition, each)
        laws.append(attrs.evolve(each, check=partial(_run, each), when=when))
        files[each.name] = file
    return OwnLaws(tuple(laws), files, sources)


def _laws_of(source: object) -> list[Law]:
    if isinstance(source, Law):
        if sys.flags.optimize:
            raise InputError(f"`python -O` has emptied the law {source.name}. Give its file.")
        return [source]
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{printable(repr(source))} is neither a file nor a law made by @law.")
    path, known = os.fspath(source), len(DEFINED)
    module = run_file(path, "poch_laws")
    found = [*DEFINED[known:], *laws_in(module)]
    if not (laws := [e for e in found if not e.check.__module__.startswith("poch_conformance.")]):
        raise InputError(f'{place(path)}: the file has no law. Mark each with @law("its-name").')
    return laws


def _run_condition(law: Law, *step: object) -> bool:
    assert law.when is not None
    try:
        return bool(law.when(*map(_without_made, step)))  # type: ignore[arg-type]
    except Exception as error:
        problem = f"the `when` of the law {law.name} raised {described(error)}"
        raise InputError(f"{place(*_home(law))}: {problem}") from None


def _without_made(value: object) -> object:
    """`made` tells how a state came about, and is no part of it."""
    return replace(value, made=None) if type(value) is State and value.made is not None else value


def _run(law: Law, *step: object, **reply: object) -> None:
    """The law gets copies, so that it cannot change what the referee remembers."""
    file, line = _home(law)
    try:
        with redirect_stdout(sys.stderr):
            copies, named = pickle.loads(pickle.dumps(([*map(_without_made, step)], reply)))
            result = law(*copies, **named)
    except AssertionError as error:
        line = line_of(error, file) or line
        said = str(error).strip() or f"`{linecache.getline(file, line).strip()}` fails"
        violation = Violation(f"{printable(said, 1000, keep_lines=True)} ({place(file, line)})")
        violation.assertion = _assertion_at("".join(linecache.getlines(file)), line)
        raise violation from None
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        line, problem = line_of(error, file) or line, f"raised {described(error)}"
    else:
        if result is None or result is True:
            return
        problem = f"returned {printable(repr(result))}, but must `assert` what it demands."
    raise InputError(f"{place(file, line)}: the law {law.name} {problem}")


@lru_cache
def _assertion_at(source: str, line: int) -> str:
    """Without its message and its layout, so that it stays the same while the file is edited."""
    with suppress(SyntaxError):  # the file may have been edited since it was imported
        for node in ast.walk(ast.parse(source)):
            is_there = isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0)
            if is_there and isinstance(node, ast.Assert | ast.Raise | ast.Expr):
                return ast.unparse(node.test if isinstance(node, ast.Assert) else node)
    return f"line {line}"


def _home(law: Law) -> tuple[str, int]:
    code = getattr(law.check, "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (law.name, 0)
