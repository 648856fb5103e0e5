"""The one loop that plays a scenario."""

from abc import ABC, abstractmethod
from random import Random

from poch_conformance.generate.players import Players
from poch_conformance.generate.scenarios import PHASES, RoundPlan, Scenario


class Driver(ABC):
    """A subclass says where deals and moves come from, and where they go."""

    longest_round = 400  # turns; far more than the players here ever take
    random: Random

    def play(self, scenario: Scenario) -> None:
        self.random = Random(scenario.seed)
        if not self.start(scenario):
            return
        for plan in scenario.plans():
            if (players := self.deal(plan)) is None:
                return
            for _ in range(self.longest_round):
                if not self.take_turn(players, plan):
                    break
            for _ in range((scenario.breaks_off or 0) * plan.is_last):
                self.take_turn(players, plan._replace(phases=PHASES["end"]))
        if scenario.breaks_off is None:
            self.finish(scenario)

    @abstractmethod
    def start(self, scenario: Scenario) -> bool:
        """Set up the game; False if that cannot be done."""

    @abstractmethod
    def deal(self, plan: RoundPlan) -> Players | None:
        """Deal, and seat the players for the round. None ends the game."""

    @abstractmethod
    def take_turn(self, players: Players, plan: RoundPlan) -> bool:
        """Let the seat to move act. False once the round has been played as far as planned."""

    def finish(self, scenario: Scenario) -> None:  # noqa: B027 (most have nothing to do)
        """Called after the last round."""
