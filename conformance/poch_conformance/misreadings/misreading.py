"""A misreading: one function of the reference, replaced by what a hasty reader would write."""

import dis
import importlib
import inspect
import pkgutil
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, TypeVar

import attrs

from poch_conformance.misreadings import catalogue
from poch_conformance.misreadings.rewire import Function, Logic, rewire
from poch_ref import RuleSet

_Result = TypeVar("_Result")
Ref = Callable[..., _Result]  # the reference's own function, by what it returns


@attrs.frozen(eq=False, slots=False)
class Misreading:
    """`claim` is the wrong rule, as a sentence. The fault shows, for one, under `rules`.

    A user's own reading has a `file`, and `needs` some further functions replaced.
    """

    id: str
    rule: str
    claim: str
    rules: RuleSet
    replaces: Function
    replacement: Function
    file: str | None = None
    line: int = 0
    needs: tuple[tuple[Function, Function], ...] = ()

    def __reduce__(self) -> tuple[object, ...]:
        return _by_id, (self.id,)  # another process has loaded it for itself

    @cached_property
    def builds_on_the_reference(self) -> bool:
        """Whether it calls the function that it replaces, and so leaves room for another."""
        code = inspect.unwrap(self.replacement).__code__
        used = (each.argval for each in dis.get_instructions(code))
        return any(code.co_varnames[0] in (u if type(u) is tuple else (u,)) for u in used)


OWN_READINGS: dict[str, Misreading] = {}  # those that the user has loaded, by id


def misreads(
    rule: str, replaces: str, base: str, /, **options: Any
) -> Callable[[Function], Misreading]:
    """Turn a function into a misreading: its name is the id and its docstring the claim.

    It `replaces` a function of `poch_ref`, and takes that function as `ref`, then its arguments.
    """

    def define(replacement: Function) -> Misreading:
        name, claim = replacement.__name__.replace("_", "-"), (replacement.__doc__ or "").strip()
        ref = pkgutil.resolve_name(f"poch_ref.{replaces}")
        return Misreading(name, rule, claim, RuleSet.of(base, **options), ref, replacement)

    return define


def logic_with(misreadings: Sequence[Misreading]) -> Logic:
    """The reference as it would be with all of these misreadings."""
    needed = dict.fromkeys(pair for each in misreadings for pair in each.needs)
    return rewire([*((each.replaces, each.replacement) for each in misreadings), *needed])


def known_misreadings() -> dict[str, Misreading]:
    """The catalogue, and then the user's own readings."""
    return _with_own(*OWN_READINGS.values()) if OWN_READINGS else catalogued()


@lru_cache(1)
def _with_own(*own: Misreading) -> dict[str, Misreading]:
    return catalogued() | {each.id: each for each in own}


def _by_id(name: str) -> Misreading:
    return known_misreadings()[name]


@cache
def catalogued() -> dict[str, Misreading]:
    """The catalogue by id, in the order of the rules."""
    found = [
        value
        for module in pkgutil.iter_modules(catalogue.__path__, f"{catalogue.__name__}.")
        for value in vars(importlib.import_module(module.name)).values()
        if isinstance(value, Misreading)
    ]
    found.sort(key=lambda each: [int(part) for part in each.rule.split(".")])
    return {each.id: each for each in found}
