"""The languages that have a template, and how an adapter in each is built and run."""

from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from poch_conformance.errors import InputError
from poch_conformance.files import place
from poch_conformance.text import did_you_mean, printable


class Language(NamedTuple):
    """`build` (empty if there is no such step) and `run` are commands for the file's folder."""

    file: str
    build: tuple[str, ...]
    run: tuple[str, ...]
    project_file: str | None = None


LANGUAGES = {
    "python": Language("adapter.py", (), ("python3", "adapter.py")),
    "javascript": Language("adapter.js", (), ("node", "adapter.js")),
    "go": Language("adapter.go", ("go", "build", "-o", "adapter", "adapter.go"), ("./adapter",)),
    "rust": Language("adapter.rs", ("rustc", "adapter.rs"), ("./adapter",)),
    "java": Language("Adapter.java", ("javac", "Adapter.java"), ("java", "-cp", ".", "Adapter")),
    "csharp": Language(
        "Adapter.cs",
        ("dotnet", "build", "-o", "out"),
        ("dotnet", "out/Adapter.dll"),
        "Adapter.csproj",
    ),
}
_ALIASES = {"py": "python", "js": "javascript", "node": "javascript", "golang": "go", "rs": "rust"}
_ALIASES |= dict.fromkeys(["c#", "cs", "dotnet"], "csharp")


def find_language(name: str) -> Language:
    """Look a language up by its name or a usual short form, in any letter case."""
    folded = name.strip().lower()
    if language := LANGUAGES.get(_ALIASES.get(folded, folded)):
        return language
    raise InputError(
        f'There is no template for "{printable(name)}", only for {", ".join(LANGUAGES)}.'
        + did_you_mean(name, LANGUAGES)
    )


def write_template(language: Language, folder: Path) -> Path:
    """Write the language's adapter into a folder."""
    templates = files("poch_conformance.starter") / "templates"
    names = filter(None, (language.file, language.project_file))
    return write_new({name: (templates / f"{name}.txt").read_bytes() for name in names}, folder)


def write_examples(folder: Path) -> None:
    """The JavaScript example comes to lie in the folder itself, as the manual's commands expect."""
    here = Path(__file__).resolve().parent
    source = here / "examples" if (here / "examples").is_dir() else here.parents[1] / "examples"
    contents = {}
    for path in sorted(source.glob("*/*.*")):
        name = path.relative_to(source).as_posix()
        if path.name != "README.md" or name.startswith("transcripts/"):  # that one has the credits
            contents[name.removeprefix("javascript/")] = path.read_bytes()
    write_new(contents, folder)


def write_new(contents: Mapping[str, bytes], folder: Path) -> Path:
    """Make the folder if need be, and overwrite nothing. Gives the path of the first file."""
    names = {folder / name: name for name in contents}
    paths = list(names)
    try:
        for each in sorted(paths, key=Path.exists, reverse=True):  # so that none is written in vain
            each.parent.mkdir(parents=True, exist_ok=True)
            with each.open("xb") as file:
                file.write(contents[names[each]])
    except FileExistsError as error:
        problem = "already exists, and is left as it is. Choose another folder with --out."
        raise InputError(f"{place(error.filename)} {problem}") from None
    except OSError as error:
        raise InputError(f"{place(paths[0])}: cannot be written: {error.strerror}.") from None
    return paths[0]
