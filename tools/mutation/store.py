"""Keeps work between runs, for as long as the code that it depends on stays the same."""

import hashlib
import pickle
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Generic, TypeVar

from poch_conformance.files import write_atomically

T = TypeVar("T")


def fingerprint(paths: Iterable[Path], *more: object) -> str:
    contents = [path.read_bytes() for path in sorted(paths)]
    return hashlib.sha256(repr([contents, more]).encode()).hexdigest()[:16]


class Store(Generic[T]):
    """A file for each key, so that several processes can write and a run can be interrupted."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, key: object) -> T | None:
        path = self._path(key)
        return pickle.loads(path.read_bytes()) if path.exists() else None

    def put(self, key: object, value: T) -> T:
        write_atomically(self._path(key), pickle.dumps(value))
        return value

    def get_or_make(self, key: object, make: Callable[[], T]) -> T:
        known = self.get(key)
        return self.put(key, make()) if known is None else known

    def _path(self, key: object) -> Path:
        return self._folder / fingerprint((), key)
