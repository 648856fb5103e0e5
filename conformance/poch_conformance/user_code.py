"""Runs a Python file that the user has named, and says where in it something went wrong."""

import linecache
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType

from poch_conformance.errors import InputError
from poch_conformance.files import place, read_text
from poch_conformance.text import printable


def run_file(path: str, module_name: str) -> ModuleType:
    """What it prints goes to standard error, since standard output may carry a report."""
    text, module = read_text(path), ModuleType(module_name)
    sys.modules[module_name] = module
    module.__file__, folder = path, str(Path(path).resolve().parent)
    linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
    sys.path.insert(0, folder)
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(text, path, "exec", dont_inherit=True, optimize=0), vars(module))
    except (Exception, SystemExit) as error:
        line = getattr(error, "lineno", 0) or line_of(error, path)
        raise InputError(f"{place(path, line)}: {described(error)}") from None
    finally:
        sys.path.remove(folder)
    return module


def line_of(error: BaseException, file: str) -> int:
    """The last line of this file that the error passed through, or 0."""
    steps = traceback.walk_tb(error.__traceback__)
    return [0, *(line for frame, line in steps if frame.f_code.co_filename == file)][-1]


def described(error: BaseException) -> str:
    return printable(traceback.format_exception_only(error)[-1].strip(), 1000)
