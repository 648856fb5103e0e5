"""Chapter 5: which moves a seat has in the betting, and how much it may stake."""

from poch_ref.equipment import Seat, is_whole
from poch_ref.errors import Veto
from poch_ref.moves import CALL, PASS, Bet, Bets, Call, Pass
from poch_ref.ranking import has_pair
from poch_ref.state import Betting, Game


def betting_moves(game: Game, betting: Betting) -> list[Pass | Call | Bets]:
    """The moves to which no rule objects."""
    passing = None if pass_veto(game, betting) else PASS
    calling = None if call_veto(game, betting) else CALL
    return [move for move in (passing, calling, possible_bets(game, betting)) if move]


def betting_veto(game: Game, betting: Betting, move: Pass | Call | Bet) -> Veto | None:
    """The rule that objects to a move, if one does."""
    if isinstance(move, Pass):
        return pass_veto(game, betting)
    if isinstance(move, Call):
        return call_veto(game, betting)
    if not is_whole(move.stake):
        return "5.3", "a bet is a whole number of chips"
    return bet_veto(game, betting, move.stake)


def pass_veto(game: Game, betting: Betting) -> Veto | None:
    """5.3, 5.8: a seat may nearly always pass."""
    if betting.last_word:
        return "5.17", "the last word is a call or a raise"
    must_open = game.table.rules.opening == "must-bet" and not any(betting.stakes)
    if must_open and possible_bets(game, betting):
        return "5.4", "a seat that can open the betting must do so"
    return None


def call_veto(game: Game, betting: Betting) -> Veto | None:
    """5.9: a call matches the highest stake."""
    rules, highest = game.table.rules, max(betting.stakes)
    if highest == 0:
        return "5.3", "there is no bet to call"
    if lacks_set(game, betting.turn):
        return "5.18", "a seat without a pair can only pass"
    chips = means(game, betting, betting.turn)
    if rules.debt or chips >= highest:  # 7.1
        return None
    if chips == 0:
        return "5.21", "a seat with no chips and no stake can only pass"
    if rules.short_stack == "side-pots":  # 5.23
        return None
    return "5.22", "a seat that cannot cover the call must pass"


def bet_veto(game: Game, betting: Betting, stake: int) -> Veto | None:
    """A bet lies between the least bet and every ceiling."""
    if lacks_set(game, betting.turn):
        return "5.18", "a seat without a pair can only pass"
    if stake < least_bet(game, betting):
        if any(betting.stakes):
            return "5.10", "a raise must be more than the highest stake"
        return "5.3", "a bet is at least one chip"
    if (highest := highest_bet(game, betting)) is None or stake <= highest:
        return None
    vetoes = (veto for most, veto in ceilings(game, betting) if stake > most)
    return next(vetoes, ("5.3", "that is above the highest bet"))


def possible_bets(game: Game, betting: Betting) -> Bets | None:
    """All the bets that `bet_veto` lets through."""
    if lacks_set(game, betting.turn):
        return None
    least, most = least_bet(game, betting), highest_bet(game, betting)
    return Bets(least, most) if most is None or least <= most else None


def least_bet(game: Game, betting: Betting) -> int:
    """5.3: one chip opens. 5.10: one more than the highest stake raises."""
    return max(betting.stakes) + 1


def highest_bet(game: Game, betting: Betting) -> int | None:
    """The lowest of the ceilings, if there is one."""
    limits = ceilings(game, betting)
    return min(limits)[0] if limits else None


def ceilings(game: Game, betting: Betting) -> list[tuple[int, Veto]]:
    """Each upper limit on the stake of the seat to move, with the rule that sets it."""
    rules, limits = game.table.rules, []
    if rules.raise_step == "one":
        limits.append((max(betting.stakes) + 1, ("5.19", "the stake goes up by exactly one")))
    if rules.max_stake:
        limits.append((rules.max_stake, ("5.20", "that is above the highest stake allowed")))
    if not rules.debt:  # 7.1
        own = means(game, betting, betting.turn)
        limits.append((own, ("5.21", "a seat bets only chips that it has")))
        if rules.short_stack == "cap":
            limits.append((cap(game, betting), ("5.28", "another seat could not match that")))
    return limits


def cap(game: Game, betting: Betting) -> int:
    """5.28: the means of the poorest seat still in that could take part."""
    able = [means(game, betting, seat) for seat in betting.still_in if not lacks_set(game, seat)]
    return min((chips for chips in able if chips > 0), default=0)


def means(game: Game, betting: Betting, seat: Seat) -> int:
    """5.21: the most that a seat can have at stake."""
    return betting.stakes[seat] + game.stacks[seat]


def lacks_set(game: Game, seat: Seat) -> bool:
    """5.18: whether the seat is kept from betting by its cards."""
    return game.table.rules.need_set and not has_pair(game.hands[seat])
