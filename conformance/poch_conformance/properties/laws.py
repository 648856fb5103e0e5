"""What a law is: a function that is told of one step of a game, and asserts what must hold."""

import inspect
from collections.abc import Callable, Iterable
from types import ModuleType

import attrs

from poch_conformance.protocol.messages import Dealt, Refused, Request, State
from poch_conformance.protocol.states import state_in

ACCEPTED = (State, Dealt)  # the replies to a move and to a deal that the engine has made


class Violation(AssertionError):
    """A broken law: what is wrong, what was expected, and what came.

    The suite's own laws raise it outright, since `python -O` drops an `assert`.
    """

    assertion = ""  # in a user's law: the one that failed, as it is written


@attrs.frozen
class Law:
    """`check` judges the replies of the kinds in `on`, `when` the request meets a condition."""

    name: str
    check: Callable[..., object]
    on: tuple[type, ...]
    when: Callable[[State, Request], bool] | None
    takes_reply: bool

    def __call__(self, *step: object, **reply: object) -> object:
        return self.check(*step, **reply)


DEFINED: list[Law] = []  # all that were ever made, so that none hides another of its name


def law(
    name: str,
    *,
    on: tuple[type, ...] = (*ACCEPTED, Refused),
    when: Callable[[State, Request], bool] | None = None,
) -> Callable[[Callable[..., object]], Law]:
    """Make a law of `check(before, request, after)`, which may also take the `reply` itself."""
    if not isinstance(name, str):
        raise TypeError('a law needs a name, as in @law("no-big-pot")')

    def define(check: Callable[..., object]) -> Law:
        DEFINED.append(Law(name, check, on, when, "reply" in inspect.signature(check).parameters))
        return DEFINED[-1]

    return define


def laws_in(module: ModuleType) -> tuple[Law, ...]:
    return tuple(each for each in vars(module).values() if isinstance(each, Law))


def apply_laws(
    laws: Iterable[Law], before: State, request: Request, reply: object
) -> tuple[tuple[str, ...], list[tuple[Law, Violation]]]:
    """The names of the laws that judged this reply, and those that it breaks."""
    after = state_in(reply)
    judged, broken, kind = [], [], type(reply)
    for each in laws:
        if kind in each.on and (each.when is None or each.when(before, request)):
            judged.append(each.name)
            try:
                if each.takes_reply:
                    each.check(before, request, after, reply=reply)
                else:
                    each.check(before, request, after)
            except Violation as violation:
                broken.append((each, violation))
    return tuple(judged), broken
