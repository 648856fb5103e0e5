"""Which rules could be to blame when the engine's chips lie in the wrong place."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from poch_conformance.protocol.messages import State
from poch_conformance.protocol.notation import state_of
from poch_conformance.protocol.states import differences
from poch_conformance.referee import topics
from poch_conformance.referee.coverage import opening_rule, ranking_rules, rules_met, was_outbid
from poch_conformance.referee.mismatch import Mismatch, contrast
from poch_conformance.referee.suspects.amounts import likeliest_steps
from poch_ref import Game
from poch_ref.events import Contested, Moved, Noted, Paid
from poch_ref.ranking import strength
from poch_ref.state import Betting
from poch_ref.sweepstake import claims, honours

_CARD_POOLS = frozenset(["ace", "king", "queen", "jack", "ten", "marriage", "sequence"])
_NO_DEBT = {"deal": "2.2", "ante": "2.4", "bet": "5.21", "play": "6.28"}  # whatever else is rare
_LEFTOVER = {"stay": "7.13", "split": "7.14", "house-at-end": "7.15", "house-each-round": "7.2"}


class Gap(NamedTuple):
    """The engine's chips less the reference's, wherever they differ."""

    seats: dict[int, int]
    pools: dict[str, int]

    @property
    def size(self) -> int:
        return sum(map(abs, (*self.seats.values(), *self.pools.values())))


class Clue(NamedTuple):
    """One part of the game that could have caused a gap."""

    what: str
    suspects: Sequence[str]
    related: Sequence[str] = ()


def gap_between(game: Game, seen: State) -> Gap:
    found = differences(state_of(game), seen)
    return Gap(
        {each.key: each.got - each.expected for each in found if each.field == "stacks"},
        {each.key: each.got - each.expected for each in found if each.field == "pools"},
    )


def chips_mismatch(
    before: Game, games: Sequence[Game], seen: State, *, by_amounts: bool = False
) -> Mismatch:
    """The engine is where the last of `games` is, but its chips are not.

    Where many steps went unseen, only the amounts can tell which of them is to blame.
    """
    gap, board = gap_between(games[-1], seen), before.table.board
    steps = list(pairwise((before, *games)))
    if by_amounts:
        steps = likeliest_steps(steps, gap.seats, gap.pools)
    clues = [clue for pair in steps for clue in _clues(*pair, gap)]
    if gap.pools.keys() - {*board.ante_pools, board.stake_pool, "house"}:
        clues.insert(0, Clue("a pool that the board lacks", ["1.6"]))
    if set(gap.seats.values()) <= {1, -1} and clues and clues[-1].suspects == ["7.14"]:
        clues.reverse()  # it looks like the odd chips of the share-out
    clues = clues or [_stray(before, games[-1], gap)]
    suspects = [rule for clue in clues for rule in clue.suspects]
    related = [rule for clue in clues for rule in clue.related]
    if min(seen.stacks) < 0 <= min(games[-1].stacks) and not before.table.rules.debt:
        suspects, related = [_NO_DEBT[_phase_of_payment(before, games)]], [*suspects, *related]
    if by_amounts:
        related += (event.rule for game in games for event in game.events)
    if seen.hands is None and len(games) > 1:  # the cards are gone, and may have fallen otherwise
        related += topics.PLAY
    message = f"chips go astray in {' or '.join(dict.fromkeys(clue.what for clue in clues))}"
    return Mismatch("chips", suspects, message, *contrast(games[-1], seen), related)


def _phase_of_payment(before: Game, games: Sequence[Game]) -> str:
    """Where a seat was last short of what it owed; failing that, where the step began."""
    paid = (event for game in games for event in game.events if isinstance(event, Paid))
    return "play" if any(event.rule == "6.28" for event in paid) else before.phase


def _clues(before: Game, game: Game, gap: Gap) -> Iterator[Clue]:
    """The parts of one step that touch every pool in which there is a gap."""
    met, noted = rules_met(before, game), [e for e in game.events if isinstance(e, Noted)]
    notes, with_gap = [e.what for e in noted], [e.what for e in noted if e.seat in gap.seats]
    stake_pool, pools = game.table.board.stake_pool, gap.pools.keys()
    if before.phase in ("deal", "ante"):
        yield _ante_or_sweepstake(before, game, gap, met)
    if "no-play-out" in notes:
        yield Clue("a round without a play-out", ["6.12"])
    if "leads" in notes and pools <= {"poch", "centre", "gleich", "mornifle"}:
        yield _pot(before, game, gap, met)
    elif before.phase == "bet" and pools <= {stake_pool, "poch", "centre"}:
        yield _stake(game, gap)
    paid = "goes-out" in with_gap
    if "goes-out" in notes and pools <= {"centre", "poch"} and (paid or "7.14" not in met):
        yield _going_out(game, gap, met)
    elif "stop" in notes and not pools:
        suspects = [*_among(met, "6.28"), "6.23", *_debt(game)]
        yield Clue("the payment for a stop", suspects, topics.PLAY)
    if "sits-out" in with_gap:
        yield Clue("a seat's leaving the game", ["7.10"])
    if game.turn is None and (pools or (game.phase == "over" and "7.14" in met)):
        yield _leftover(game)


def _among(met: Sequence[str], *rules: str) -> list[str]:
    return [rule for rule in rules if rule in met]


def _debt(game: Game) -> list[str]:
    return ["7.1"] if min(game.stacks) < 0 else []


def _ante_or_sweepstake(before: Game, game: Game, gap: Gap, met: list[str]) -> Clue:
    antes = [*_among(met, "2.2", "2.3", "2.1"), *_debt(game)]
    if gap.seats.keys() - set(before.round.seats) or len(before.round.seats) < game.table.players:
        antes.insert(0 if gap.seats.keys() - set(before.round.seats) else len(antes), "7.10")
    if game.phase == "ante" or not game.round.turned:
        return Clue("the ante", [*antes, "2.5"], topics.SWEEPSTAKE)
    prizes = [e for e in game.events if isinstance(e, Paid) and e.source in _CARD_POOLS]
    pools = _misdirected_pools(game, gap, prizes)
    if gap.pools and gap.pools.keys() <= {"gleich", "mornifle"} and len(gap.seats) == 1:
        return Clue("the sweepstake", ["5.34", "5.32"], topics.ANTE)
    if not gap.seats:
        return Clue("the pools", [*_among(met, "2.2", "2.3"), "3.8", "2.1"], topics.ANTE)
    if not pools:
        doubtful = gap.pools.keys() <= _CARD_POOLS and len(gap.seats) < len(game.round.seats)
        return Clue(
            "the ante", antes, (*topics.ANTE, *(topics.SWEEPSTAKE if doubtful else ["2.11"]))
        )
    suspects = [rule for pool in pools for rule in _pool_rules(before, game, pool, met)]
    if len(pools) > 2:
        suspects.insert(0, "2.11")
    turned_card = topics.TURNED_CARD if set(suspects) & set(topics.TURNED_CARD) else ()
    related = [*topics.ANTE, "2.11", "3.8", *turned_card]
    return Clue("the sweepstake", [*suspects, *_among(met, "3.14", "2.2")], related)


def _misdirected_pools(game: Game, gap: Gap, prizes: list[Paid]) -> list[str]:
    """The card pools whose fate would explain the gap; none if it looks like the ante's doing."""
    if gap.pools.keys() - _CARD_POOLS:
        return []
    losers = {seat for seat, chips in gap.seats.items() if chips < 0}
    gainers = gap.seats.keys() - losers
    lost = [prize for prize in prizes if prize.target in losers]
    part_missing = any(-game.pools.get(pool, 0) < chips < 0 for pool, chips in gap.pools.items())
    if losers - {prize.target for prize in lost} or (part_missing and len(gainers) > 1):
        return []
    if len(gainers) > max(1, len(gap.pools) + len(lost)) or (
        len(gap.seats) == len(game.round.seats) and len(set(gap.seats.values())) == 1
    ):
        return []
    exact = [p for p in lost if isinstance(p.target, int) and gap.seats[p.target] == -p.chips]
    return list(gap.pools) or [str(prize.source) for prize in exact or lost]


def _pool_rules(before: Game, game: Game, pool: str, met: list[str]) -> list[str]:
    """The rules that say who takes this pool."""
    turned = game.round.turned[0]
    rules = [next(rule for rule, claimed, _ in claims(game) if claimed == pool)]
    if (rules[0], pool, turned) in honours(game.table.pack):
        rules[:0] = ["3.9", "3.10", "3.11"]
    elif pool in ("marriage", "sequence"):
        rules[:0] = _among(met, "3.12", "3.13", *(["3.6"] if pool == "sequence" else []))
        if any(turned in ranks for _, claimed, ranks in claims(game) if claimed == pool):
            rules.append("3.9")
    return [*rules, *(["3.8"] if pool in before.pools else [])]


def _stake(game: Game, gap: Gap) -> Clue:
    moved = next(event for event in game.events if isinstance(event, Moved))
    if len(gap.pools) > 1 or (gap.pools and game.table.board.stake_pool not in gap.pools):
        return Clue("a stake", ["5.11"])
    return Clue("a move in the betting", [moved.rule, *_debt(game)], topics.LIMITS)


def _pot(before: Game, game: Game, gap: Gap, met: list[str]) -> Clue:
    contests = [event for event in game.events if isinstance(event, Contested)]
    awards = [contest.rule for contest in reversed(contests)] or ["5.33"]
    related = [*topics.LIMITS, "5.8", "5.11", *(topics.SIDE_POTS if len(contests) > 1 else ())]
    extras = {"gleich": ["5.32", "5.34", *_among(met, "5.35")], "mornifle": ["5.32"]}
    if contests and game.table.rules.board == "boxed":
        extras["poch"] = ["5.31"]
    if gap.pools:
        suspects = [rule for pool in gap.pools for rule in extras.get(pool, ())]
        if suspects and len(gap.pools) == 1:
            suspects += _among(awards, "5.16", "5.27", "5.30")
            return Clue("the settling of the pot", suspects, related)
        ties = _among(met, "4.11", "4.10")
        return Clue("the settling of the pot", [*awards, *ties, *suspects, "5.29"], related)
    if len(contests) > 1 and gap.size == 2 * _besides_stakes(before, game):
        return Clue("the showdown", ["5.27"], [*related, *topics.RANKING, *topics.TIES, "5.29"])
    suspects = [rule for contest in contests for rule in _rivalry(before, game, gap, contest, met)]
    if len(contests) > 1:
        suspects += ["5.25", *awards]
    if "4.6" in suspects:
        related.append("2.11")
    if "5.34" in met:
        suspects += extras["gleich"]
    related += [*topics.RANKING, *topics.TIES, "5.29", "5.13"]
    return Clue("the showdown", suspects or awards, related)


def _besides_stakes(before: Game, game: Game) -> int:
    """The chips that go to the Poch winner without anyone having staked them."""
    pool, stage = game.table.board.stake_pool, before.stage
    prizes = (e.chips for e in game.events if isinstance(e, Paid) and e.rule in ("5.31", "5.32"))
    staked = sum(stage.stakes) if isinstance(stage, Betting) else 0
    return before.pools.get(pool, 0) - staked + sum(prizes)


def _rivalry(
    before: Game, game: Game, gap: Gap, contest: Contested, met: list[str]
) -> Iterator[str]:
    """The rules that say why this pot is not for the seats that got too much."""
    winner, rules = contest.winners[0], game.table.rules
    if not any(gap.seats.get(seat, 0) < 0 for seat in contest.winners) or not before.hands[winner]:
        return
    hands, trump = before.hands, before.round.trump
    for rival in (seat for seat, chips in gap.seats.items() if chips > 0):
        if rival not in contest.seats:
            in_lower_layer = contest.rule in ("5.25", "5.26")
            yield from [contest.rule] if in_lower_layer else ["5.29", "5.8", opening_rule(rules)]
        elif strength(rules, trump, hands[winner]) == strength(rules, trump, hands[rival]):
            if gap.seats[rival] <= max(1, _layers_with_odd_chips(game)):
                yield from _among(met, "4.11")
                yield from ["5.29"] if _among(met, "5.31", "5.32") else []  # shared as one sum
            yield from ("4.9", "4.10", *ranking_rules(rules, trump, hands[winner], hands[rival]))
        else:
            yield from ["4.10"] if -gap.seats.get(winner, 0) < _share_of(contest) else []  # shared
            yield from ranking_rules(rules, trump, hands[winner], hands[rival])
    if isinstance(before.stage, Betting) and was_outbid(before.stage, game, winner):
        yield "5.13"


def _share_of(contest: Contested) -> int:
    return contest.chips // len(contest.winners)


def _layers_with_odd_chips(game: Game) -> int:
    contests = (event for event in game.events if isinstance(event, Contested))
    return sum(contest.chips % len(contest.winners) > 0 for contest in contests)


def _going_out(game: Game, gap: Gap, met: list[str]) -> Clue:
    if gap.pools:
        rule = "6.27" if game.table.rules.board == "modern" else "6.26"
        return Clue("the payment for going out", [rule])
    by_seats = [e.rule for e in game.events if isinstance(e, Paid) and isinstance(e.source, int)]
    suspects = [*_among(met, "6.28"), "6.26", *by_seats, *_among(met, "6.25"), *_debt(game)]
    absent = ["7.10"] if len(game.round.seats) < game.table.players else []
    return Clue("the payment for going out", [*suspects, *absent], ["6.1", "6.24", "6.25", "6.23"])


def _leftover(game: Game) -> Clue:
    rule = _LEFTOVER[game.table.rules.leftover]
    if game.phase == "over" or rule == "7.2":
        return Clue("the closing of the round", [rule], ["7.8", "3.8"])
    suspect = "7.8" if rule == "7.13" else rule
    return Clue("the closing of the round", [suspect], [rule, "3.8", *topics.ENDING])


def _stray(before: Game, game: Game, gap: Gap) -> Clue:
    """Chips moved in a step that moves none, or none of those."""
    if before.phase == "play" and not gap.pools:
        stop = {"thirty-one": "6.16", "stops": "6.18", "stops-in-turn": "6.20"}
        return Clue(
            "the play-out", [stop.get(game.table.rules.play_out, "6.8"), "6.23"], topics.PLAY
        )
    if gap.pools.keys() <= {"poch", "centre"}:
        return Clue("a move", ["6.27", "6.26"] if before.phase == "play" else ["5.11"])
    return Clue("a move", ["7.2", "7.15", "3.8"] if "house" in gap.pools else ["3.8"])
