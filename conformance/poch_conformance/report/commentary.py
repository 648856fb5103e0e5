"""The reference's events as sentences. They tell only what the rules make public (2.13)."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import attrs

from poch_conformance.misreadings.played_rules import all_readings_in, own_readings_in
from poch_conformance.protocol.notation import move_text
from poch_conformance.report import words
from poch_conformance.report.words import ENGLISH, count
from poch_ref import Ante, Bet, Call, Game, Play, RuleSet
from poch_ref.events import Anted, Contested, Event, Moved, Noted, Paid
from poch_ref.ranking import best_set, strength
from poch_ref.state import ThirtyOne
from poch_ref.suits import opening_cards
from poch_ref.thirty_one import POINTS

_PASSES = {
    "5.4": "cannot bet, and is out",
    "5.5": "passes, and is out",
    "5.6": "checks",
    "5.7": "checks, and is out",
    "5.8": "folds",
    "6.14": "has no card that fits, and passes",
}
_NOTES = {
    "last-word": "seat {seat} has the last word",
    "nobody-bets": "nobody has bet, so there is no Poch winner",
    "leads": "seat {seat} has the lead",
    "no-play-out": "nobody holds a seven or an ace, so there is no play-out",
    "stop": "the run stops with seat {seat}",
    "goes-out": "seat {seat} goes out",
    "sits-out": "seat {seat} is broke, and sits out",
    "deals-next": "the round is over, and seat {seat} is to deal next",
}
_ENDINGS = {"7.6": "a seat is broke", "7.7": "that was the last round", "7.12": "too few are left"}
_REASONS = {
    "3.1": " with the trump {source}",
    "3.2": " with the trump two",
    "3.3": " with the trump king and queen",
    "3.4": " with the three trumps",
    "3.5": " with a run of trumps",
    "3.7": " with the best of trump seven, eight and nine",
    "3.10": " with the turned card",
    "3.11": " with the turned card",
    "5.34": " with three of a kind",
    "6.23": " for the stop",
    "6.26": ", {price} for each card left",
    "6.28": ", all that it has",
}
_UNOPPOSED = {
    "5.16": "seat {seat} wins the betting by a walkover",
    "5.26": "nobody matched the top of seat {seat}'s stake, so that comes back",
}


class Line(NamedTuple):
    """A sentence of a story, and the rule behind it if there is one."""

    text: str
    rule: str = ""


@attrs.define
class Commentary:
    """Tells the events of a round in which these cards were dealt.

    The game after an event may already be in the next round, so it cannot supply the cards.
    """

    hands: Sequence[Sequence[str]]
    turned: str
    names: words.CardNames = ENGLISH
    total: int = 0  # of the run in thirty-one; the game has forgotten it once the run stops

    def tell(self, game: Game) -> list[Line]:
        """What the last deal or move brought about."""
        return [Line(words.sentence(text), rule) for text, rule in self._clauses(game) if text]

    def _clauses(self, game: Game) -> Iterator[tuple[str, str]]:
        events = list(game.events)
        antes = [event for event in events if isinstance(event, Anted) and event.rule == "2.1"]
        alike = len({(each.pools, each.each) for each in antes}) == 1
        antes = antes if alike and len(set(antes)) == len(antes) else []
        while events:
            event = events.pop(0)
            if isinstance(event, Moved):
                paid = stake_paid(event, events)
                del events[: paid is not None]  # a stake is told together with its move
                yield self._move(game, event, paid.chips if paid else 0), event.rule
            elif isinstance(event, Contested):
                yield from self._contest(game, event)
            elif isinstance(event, Noted) and event.what == "leads" and event.seat != game.turn:
                yield from _lead_not_taken(game, event)
            elif event not in antes:
                yield self._other(game, event), event.rule
            elif event == antes[0]:
                who = words.seats([ante.seat for ante in antes])
                pays = "pays" if len(antes) == 1 else "pay"
                chips_each = "one chip" if antes[0].each == 1 else f"{antes[0].each} chips"
                yield f"{who} {pays} {chips_each} into each of {len(antes[0].pools)} pools", "2.1"
        if game.winners:
            wins = "wins" if len(game.winners) == 1 else "share the win"
            chips = game.stacks[game.winners[0]]
            yield f"{words.seats(game.winners)} {wins} with {count(chips, 'chip')}", "7.16"

    def _move(self, game: Game, event: Moved, paid: int) -> str:
        move, does = event.move, words.move_words(move_text(event.move), self.names)[1]
        if isinstance(move, Ante):
            return ""  # the payment that follows names the pools
        if isinstance(move, Bet):
            does = f"raises to {move.stake}" if event.rule == "5.10" else does
            does += f", adding {paid}" if paid != move.stake else ""
        elif isinstance(move, Call):
            does += " for less" if event.rule == "5.23" else ""
            does += f", paying {paid}" if paid else ", which costs nothing"
        elif isinstance(move, Play):
            self.total = count_made(game, event, self.total)
            does += f", making {self.total}" if self.total else ""
        return f"seat {event.seat} {_PASSES.get(event.rule, does)}"

    def _other(self, game: Game, event: Event) -> str:
        match event:
            case Anted():
                return _ante(event)
            case Paid():
                return _payment(event, game.table.rules)
            case Noted(what="trump"):
                card, suit = self.names.card(self.turned), self.names.suit(self.turned[1])
                trump = "" if is_overruled(game.table.rules, "2.11") else f": trump is {suit}"
                return f"seat {event.seat} deals and turns {card}{trump}"
            case Noted(what="game-over"):
                is_own = event.rule in (each.rule for each in own_readings_in(game.table.rules))
                why = None if is_own else _ENDINGS.get(event.rule)
                return f"the game is over: {why or 'a house rule ends it'}"
        assert isinstance(event, Noted)
        return _NOTES[event.what].format(seat=event.seat)

    def _contest(self, game: Game, event: Contested) -> Iterator[tuple[str, str]]:
        if len(event.seats) == 1:
            alone = _UNOPPOSED.get(event.rule, "seat {seat} is the only one still in, and wins")
            yield alone.format(seat=event.seats[0]), event.rule
            return
        order, rules = game.table.pack.ranks, game.table.rules
        hands = {seat: tuple(self.hands[seat]) for seat in event.seats}
        shown = [
            f"seat {seat} has {words.set_name(*best_set(hands[seat], order))}" for seat in hands
        ]
        what = "side pot" if event.rule == "5.25" else "showdown"
        yield f"{what} for {count(event.chips, 'chip')}: {', '.join(shown)}", event.rule
        strengths = {seat: strength(rules, self.turned[1], hand) for seat, hand in hands.items()}
        *_, second, best = sorted(strengths.values())
        winners = words.seats(event.winners)
        if len(event.winners) > 1:
            yield f"{winners} tie, and share it", "4.10"
        elif event.winners != (max(strengths, key=strengths.__getitem__),):
            yield f"{winners} wins, by the rules of this table", event.rule
        elif best == second:
            yield f"{winners} wins the tie, being first in seat order", "4.9"
        elif best[:2] != second[:2]:
            larger = best[0] > second[0]
            how, rule = ("larger", "4.2") if larger else ("higher", "4.3")
            yield f"{winners} wins with the {how} set", rule
        elif rules.tie_break == "trump":
            yield f"{winners} wins, as its set holds the trump", "4.6"
        else:
            yield f"{winners} wins on the side cards", "4.7"


def is_overruled(rules: RuleSet, *places: str) -> bool:
    """Whether one of these rules or chapters is played otherwise than the spec words it."""
    read = (each.rule for each in all_readings_in(rules))
    return any(rule in places or rule.partition(".")[0] in places for rule in read)


def stake_paid(move: Moved, later: Sequence[Event]) -> Paid | None:
    """The payment of a bet or a call, which is the next event."""
    paid = later[0] if later and isinstance(move.move, Bet | Call) else None
    return paid if isinstance(paid, Paid) and paid.source == move.seat else None


def count_made(game: Game, play: Moved, earlier: int) -> int:
    """The count to 31 with this card; 0 if there is none, or it is not known."""
    rules, leads = game.table.rules, play.rule == "6.21"
    if rules.play_out != "thirty-one" or not isinstance(play.move, Play):
        return 0
    if isinstance(game.stage, ThirtyOne) and game.stage.total:
        return game.stage.total
    if is_overruled(rules, "6") or not (leads or earlier):
        return 0
    return (0 if leads else earlier) + POINTS[play.move.card[0]]


def _lead_not_taken(game: Game, leads: Noted) -> Iterator[tuple[str, str]]:
    """A skip (6.6) has no event of its own: it shows only in whose turn it is."""
    yield f"seat {leads.seat} would lead", leads.rule
    if game.turn is None or leads.seat is None:
        return  # the next event says why there is no play-out
    order = game.round.clockwise_from(leads.seat)
    skipped = list(takewhile(lambda seat: not opening_cards(game, seat), order))
    is_suits = game.table.rules.play_out == "suits"
    if is_suits and game.turn in order[len(skipped) :][:1]:
        holds, are = ("holds", "is") if len(skipped) == 1 else ("hold", "are")
        why = f"{words.seats(skipped)} {holds} no seven or ace and {are} skipped"
        yield f"{why}, so seat {game.turn} starts", "6.6"
    else:
        rule = "6.6" if is_suits else leads.rule
        yield f"seat {game.turn} starts instead, by the rules of this table", rule


def _ante(event: Anted) -> str:
    who = f"seat {event.seat}{', short of chips,' * (event.rule == '2.2')}"
    full = event.pools[: -1 if event.short else None]
    each = f"{event.each} chips each " * (event.each > 1)
    parts = [f"{each}into {words.listed(full)}"] * bool(full)
    parts += [f"{event.each - event.short} into {pool}" for pool in event.pools[len(full) :]]
    return f"{who} pays {', and '.join(parts) or 'into no pool'}"


def _payment(event: Paid, rules: RuleSet) -> str:
    source, target, chips = event.source, event.target, count(event.chips, "chip")
    price, chapter = "one" if rules.card_payment == 1 else rules.card_payment, event.rule[:1]
    reason = _REASONS.get(event.rule, "").format(source=source, price=price)
    if is_overruled(rules, chapter, *["2.11"] * (chapter == "3")):
        reason = ""  # the spec's reason may not be this table's
    if isinstance(source, int):
        payee = f"to seat {target}" if isinstance(target, int) else f"into the {target} pool"
        return f"seat {source} pays {chips} {payee}{reason}"
    if isinstance(target, int):
        if not event.chips:
            return f"seat {target} wins the empty {source} pool{reason}"
        return f"seat {target} takes {chips} from the {source} pool{reason}"
    goes = "goes to the house" if target == "house" else f"is added to the {target} pool"
    return f"the {source} pool, {chips}, {goes}" if event.chips else ""
