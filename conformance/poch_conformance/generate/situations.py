"""The kinds of game that the directed search plays. The referee holds each to every rule."""

import attrs

from poch_conformance.generate.scenarios import SCREENED, SHUFFLED, Situation
from poch_ref import RuleSet
from poch_ref.equipment import BOARDS

SHORT_STACKS = ("tiny", "tiny", "steps", "one_short", "below_ante")
_SHORT = "short stacks and side pots"
_CAUTIOUS = ("quiet", "showdown", "late", "bluff")
_SHOWDOWNS = ("sets", "sets", "equal_sets", "twins", "twins", "few_ranks", "no_pairs", "long_suits")
_PLAY_OUTS = ("any_cards", "long_suits", "ladder", "few_openers", "small_cards", SHUFFLED)

_DIRECTED = {
    "high stakes": Situation(1.5, styles=("all_in", "edge", "war", "mixed"), rounds=(1, 1, 2)),
    "quiet rounds": Situation(1, cards=(SHUFFLED, *_PLAY_OUTS), styles=_CAUTIOUS),
    "illegal moves": Situation(4, probing=(0.3, 1), until=("betting", "end")),
    "several rounds": Situation(2, rounds=(2, 3, 4), probing=(0, 0, 0.05)),
    "claims in the sweepstake": Situation(
        4, cards=("claims",) * 4 + ("any_cards",), until=("sweepstake",)
    ),
    "showdowns and ties": Situation(
        11,
        cards=_SHOWDOWNS,
        styles=("showdown",) * 4 + ("late", "mixed", "edge", "quiet"),
        stacks=("own", "own", "modest", "steps", "rich"),
        until=("betting",),
        smallest_table=0.3,
    ),
    "lines of betting": Situation(
        9, stacks=("own", "modest", "rich", *SHORT_STACKS), until=("betting",), probing=(0, 0, 0.5)
    ),
    _SHORT: Situation(
        12,
        cards=("no_prizes", "no_prizes", "sets", "twins", "twins", "no_pairs"),
        styles=("all_in", "all_in", "edge", "edge", "mixed", "war"),
        stacks=SHORT_STACKS,
        pools=("empty", "empty", "carried"),
        until=("betting",),
        probing=(0, 0, 1),
        smallest_table=0.25,
    ),
    "play-outs": Situation(
        11, cards=_PLAY_OUTS, styles=_CAUTIOUS, probing=(0, 0, 0.15, 0.5), smallest_table=0.5
    ),
    "going broke": Situation(
        9,
        cards=("long_suits", "long_suits", "no_prizes", "any_cards", SHUFFLED),
        styles=("drain", "drain", "all_in", "quiet", "showdown"),
        stacks=("modest", "modest", *SHORT_STACKS),
        rounds=(1, 2, 2, 3),
        until=("sweepstake", "betting", "end", "end"),
        probing=(0, 0, 0.05),
    ),
}
_SHUFFLE = Situation(
    16,
    cards=(SCREENED,),
    styles=("showdown",),
    stacks=("own",),
    pools=("empty",),
    until=("betting",),
    smallest_table=0.85,
)
_BARE_DEALS = attrs.evolve(_SHUFFLE, cards=(SHUFFLED,), until=("sweepstake",), smallest_table=1)
_SHORT_CHECK = 4000  # requests; with fewer, showdowns would leave too few deals to test the shuffle

ENDLESS_BETTING = Situation(
    1.2, ("sets",), ("endless",), ("ample",), until=("betting",), smallest_table=0.3
)


def endless_game(requests: float) -> Situation:
    """Past 256 rounds, if that takes no more than a ninth of the requests."""
    rounds = int(min(260, requests / 170))
    return Situation(0, ("long_suits",), ("quiet",), ("ample",), rounds=(rounds,), smallest_table=1)


def directed_situations(
    rules: RuleSet, can: frozenset[str], sizes: list[int], requests: float = 0
) -> dict[str, Situation]:
    """The situations for this rule set, making up for the abilities that the adapter lacks."""
    long_games = _long_games(rules, sizes, requests)
    shuffle = _BARE_DEALS if 0 < requests < _SHORT_CHECK else _SHUFFLE
    situations = {**_DIRECTED, "the shuffle": shuffle, "long games": long_games}
    if rules.short_stack != "side-pots" or rules.debt:  # there are no layers to be met
        situations[_SHORT] = attrs.evolve(_DIRECTED[_SHORT], share=7)
    may_stay = rules.opening != "must-bet" and not rules.walkover
    if "pools" in can and may_stay and BOARDS[rules.board].stake_pool == "poch":
        # Nobody bets for it, so no stack gets too large for an engine that counts its bets.
        situations["a vast pool"] = Situation(
            0.5, ("long_suits",), ("quiet",), ("own", "tiny"), ("vast",), rounds=(2, 3)
        )
    if not can >= {"deal", "dealer"}:
        screening = attrs.evolve(_SHUFFLE, share=16, pools=("empty", "carried"), smallest_table=0)
        situations["screened deals"] = screening
    if "deal" in can and "dealer" not in can:  # only a later round takes a deal
        cards = ("claims", "claims", "few_openers", *_SHOWDOWNS)
        situations["later deals"] = Situation(25, cards, _CAUTIOUS, ("own", "rich"), rounds=(9,))
    if "stacks" not in can:  # only losing makes a seat short
        styles = ("drain", "drain", "edge", "all_in")
        situations["losing streaks"] = Situation(
            24, styles=styles, rounds=(2, 3, 5), until=("betting", "end"), probing=(0, 0.1)
        )
    return situations


def _long_games(rules: RuleSet, sizes: list[int], requests: float) -> Situation:
    """More rounds than seats, and past the round limit, if the requests allow that."""
    requests = min(requests, 10**6)
    if rules.rounds:  # worth up to a quarter of the requests, at about 40 a round
        longest = min(rules.rounds + 1, 13 + int(requests / 160))
    else:
        longest = 13 + int(requests / 3500)
    return Situation(
        5,
        cards=("long_suits", "long_suits", SHUFFLED),
        styles=_CAUTIOUS,
        stacks=("rich",),
        rounds=(sizes[0] + 2, longest, sizes[-1] + 2, min(longest, 13)),
        smallest_table=0.6,
    )
