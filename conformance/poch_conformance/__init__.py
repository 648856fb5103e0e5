"""A conformance suite for engines of the card game Poch.

The public API is the names in `__all__`, here and in `properties`, `readings`, `strategies` and
`pytest_plugin`. The names here are imported on first use, so
that the `poch` command and the pytest plugin start quickly.
"""

from importlib import import_module

TYPE_CHECKING = False  # as `typing` has it, without the time that importing it takes
if TYPE_CHECKING:
    from poch_conformance.auditing import audit
    from poch_conformance.checking.check import check
    from poch_conformance.errors import InputError
    from poch_conformance.protocol.adapter import Adapter, RankingAdapter, ViewingAdapter, serve
    from poch_conformance.protocol.messages import (
        DealRequest,
        Dealt,
        Hello,
        MadeMove,
        MoveRequest,
        NewRequest,
        Ranked,
        RankRequest,
        Refused,
        State,
        Unsupported,
        Viewed,
        ViewRequest,
    )
    from poch_conformance.referee.result import Failure, Result, RuleResult

__all__ = [
    "Adapter",
    "DealRequest",
    "Dealt",
    "Failure",
    "Hello",
    "InputError",
    "MadeMove",
    "MoveRequest",
    "NewRequest",
    "RankRequest",
    "Ranked",
    "RankingAdapter",
    "Refused",
    "Result",
    "RuleResult",
    "State",
    "Unsupported",
    "ViewRequest",
    "Viewed",
    "ViewingAdapter",
    "audit",
    "check",
    "serve",
]

_HOMES = (  # the cheapest first
    "errors",
    "protocol.messages",
    "protocol.adapter",
    "referee.result",
    "auditing",
    "checking.check",
)


def __getattr__(name: str) -> object:
    for home in _HOMES if name in __all__ else ():
        module = import_module(f"{__name__}.{home}")
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
