"""Readings of your own: `@reading`, and what a reading needs to give its answer.

The names in `__all__` are public. docs/readings.md explains them.
"""

from poch_conformance.readings.defining import reading
from poch_conformance.readings.payments import pay, within_means
from poch_conformance.readings.rounds import history
from poch_ref import Bet, Call, Game, Move, NameSuit, Pass, Play, RuleSet
from poch_ref.events import Anted, Contested, Moved, Noted, Paid
from poch_ref.ranking import best_set, ranks_in_order
from poch_ref.state import Betting, Stops, holder_of
from poch_ref.thirty_one import POINTS

__all__ = [
    "POINTS",
    "Anted",
    "Bet",
    "Betting",
    "Call",
    "Contested",
    "Game",
    "Move",
    "Moved",
    "NameSuit",
    "Noted",
    "Paid",
    "Pass",
    "Play",
    "RuleSet",
    "Stops",
    "best_set",
    "history",
    "holder_of",
    "pay",
    "ranks_in_order",
    "reading",
    "within_means",
]
