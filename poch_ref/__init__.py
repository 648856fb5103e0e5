"""The reference implementation of Poch, written to be read beside the spec.

Numbers such as 5.12 in comments, events and errors are the spec's rule numbers.
All values are frozen attrs classes, without slots because they are then quicker to build.
The names below are the public API; the modules behind them may change.
"""

from poch_ref.errors import IllegalMove, InvalidSetup
from poch_ref.game import deal, legal_moves, make_move
from poch_ref.moves import Ante, Bet, Bets, Call, Move, NameSuit, Pass, Play
from poch_ref.options import RuleSet
from poch_ref.ranking import compare_hands
from poch_ref.setup import new_game
from poch_ref.state import Game

__all__ = [
    "Ante",
    "Bet",
    "Bets",
    "Call",
    "Game",
    "IllegalMove",
    "InvalidSetup",
    "Move",
    "NameSuit",
    "Pass",
    "Play",
    "RuleSet",
    "compare_hands",
    "deal",
    "legal_moves",
    "make_move",
    "new_game",
]
