"""The properties that every engine must have, and how to add your own.

`chips`, `cards`, `moves` and `ranking` state the laws of chapter 8; every command runs them.
The names in `__all__` are public. They import Hypothesis only when they are called.
"""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from poch_conformance.properties.laws import law

if TYPE_CHECKING:
    from hypothesis.stateful import RuleBasedStateMachine

__all__ = ["hand_order_test", "law", "state_machine"]


def state_machine(
    adapter: Any = None, rules: Any = None, *, properties: Any = None, readings: Any = None
) -> "type[RuleBasedStateMachine]":
    """A state machine that draws deals and moves, legal and illegal, against this engine.

    The arguments are those of `conformance_tests`. Its `TestCase` is a test for pytest.
    """
    from poch_conformance.ci.in_pytest import engine_under_test

    return engine_under_test(sys._getframe(1), adapter, rules, properties, readings).state_machine()


def hand_order_test(
    adapter: Any = None, rules: Any = None, *, readings: Any = None
) -> Callable[[], None]:
    """A `@given` test of the order of hands. It is skipped for an adapter that cannot `rank`."""
    from poch_conformance.ci.in_pytest import engine_under_test

    return engine_under_test(sys._getframe(1), adapter, rules, (), readings).hand_order_test()
