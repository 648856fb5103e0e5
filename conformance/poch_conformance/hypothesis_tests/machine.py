"""The state machine: Hypothesis draws the table, the deals, and each move, legal or not.

What is drawn never depends on a reply, so an engine that ignores seeds does not upset Hypothesis.
"""

from collections.abc import Callable

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from poch_conformance.generate.deal_builders import THEMES
from poch_conformance.generate.players import BETTING_STYLES
from poch_conformance.generate.scenarios import SHUFFLED
from poch_conformance.generate.stacks import POOLS, STACKS
from poch_conformance.hypothesis_tests.steps import Steps

# Hypothesis mixes the larger numbers that it finds in loaded source files into what it draws.
# Drawing only small ones keeps a seed's games the same whatever else is imported.
CHOICES = st.integers(0, 63)
SEEDS = st.tuples(CHOICES, CHOICES, CHOICES).map(lambda parts: int.from_bytes(bytes(parts)))
SET_UP = {
    "table": CHOICES,
    "dealer": CHOICES,
    "stacks": st.sampled_from(STACKS),
    "pools": st.sampled_from(POOLS),
    "seed": SEEDS,
}


class GameMachine(RuleBasedStateMachine):
    """A subclass takes each step on an engine, at once or later."""

    def take(self, step: Callable[..., None], *drawn: object) -> None:
        """`step` is a method of `Steps`, and `drawn` are its arguments."""
        raise NotImplementedError

    @initialize(**SET_UP)  # type: ignore[call-overload, untyped-decorator]
    def new_game(self, table: int, dealer: int, stacks: str, pools: str, seed: int) -> None:
        self.take(Steps.new_game, table, dealer, stacks, pools, seed)

    @rule(
        style=st.sampled_from(["quiet", *sorted(BETTING_STYLES.keys() - {"quiet"})]),
        cards=st.sampled_from([*THEMES, SHUFFLED]),
        seed=SEEDS,
    )
    def deal(self, style: str, cards: str, seed: int) -> None:
        self.take(Steps.deal, style, cards, seed)

    @rule(choice=CHOICES)
    def legal_move(self, choice: int) -> None:
        self.take(Steps.legal_move, choice)

    @rule(above_least=st.none() | CHOICES)
    def bet(self, above_least: int | None) -> None:
        self.take(Steps.bet, above_least)

    @rule(choice=CHOICES, seed=SEEDS)
    def illegal_move(self, choice: int, seed: int) -> None:
        self.take(Steps.illegal_move, choice, seed)
