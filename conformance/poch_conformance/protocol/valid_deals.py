"""Whether a dealer could have dealt these cards."""

from collections import Counter
from typing import NamedTuple

from poch_conformance.misreadings.played_rules import logic_of, own_readings_in
from poch_conformance.protocol.messages import Hands
from poch_conformance.protocol.states import same_hands
from poch_ref import Game, RuleSet
from poch_ref.options import DEALER_KEEPS_TURNED

DEAL_RULES = {"boxed": "2.6", "five": "2.8", "all-but-one": "2.9", "whole-pack": "2.14"}
# The rules that say which cards a deal may hold, and where.
RULES_OF_THE_CARDS = ("1.2", "1.3", "1.4", "2.7", "2.10", *DEAL_RULES.values())

_SHAPES: dict[object, tuple[tuple[int, ...], int | None]] = {}


class DealFault(NamedTuple):
    rules: tuple[str, ...]  # the likeliest first
    message: str
    expected: str
    got: str
    cards: frozenset[str] = frozenset()  # that are where they should not be
    sizes: tuple[int, ...] = ()  # of the hands that were due, if those are wrong


def hand_sizes(game: Game) -> tuple[int, ...]:
    """How many cards each seat is due in the coming deal."""
    return _shape(game)[0]


def turned_holder(game: Game) -> int | None:
    """The seat whose hand will have the turned card, if any will."""
    return _shape(game)[1]


def _shape(game: Game) -> tuple[tuple[int, ...], int | None]:
    rules, this = game.table.rules, game.round
    key = rules, game.table.players, len(game.pack), this.dealer, this.seats
    if (shape := _SHAPES.get(key)) is None:
        hands, turned = logic_of(rules).deal_out(game, game.pack)
        shape = tuple(map(len, hands)), _holder(hands, turned)
        # `identify` has a stand-in, whose values change. A user's reading may go by anything.
        if isinstance(rules, RuleSet) and not own_readings_in(rules):
            _SHAPES[key] = shape
    return shape


def _holder(hands: Hands, card: str) -> int | None:
    return next((seat for seat, hand in enumerate(hands) if card in hand), None)


def pack_rules(game: Game) -> tuple[str, ...]:
    """The rules that say which cards this table plays with."""
    family = "1.3" if game.table.pack.is_german else "1.2"
    return ("1.4", family) if game.table.rules.pack.startswith("smallest") else (family,)


def turned_rule(game: Game) -> str:
    return "2.7" if game.table.rules.deal in DEALER_KEEPS_TURNED else "2.10"


def deal_faults(game: Game, hands: Hands, turned: str) -> list[DealFault]:
    """What is impossible about this deal: its cards, else its shape and its turned card."""
    cards = [card for hand in hands for card in hand]
    distinct = {*cards}
    if len(distinct) < len(cards):
        twice = Counter(cards).most_common(1)[0][0]
        texts = f"{twice} is dealt twice", "each card once", f"{twice} twice"
        return [DealFault(("8.2",), *texts, frozenset([twice]))]
    if foreign := (distinct | {turned}).difference(game.pack):
        named, pack = " ".join(sorted(foreign)), game.table.pack.name
        message = f"the pack {pack} does not have {named}"
        return [DealFault(pack_rules(game), message, f"cards of {pack}", named, frozenset(foreign))]
    return _turned_faults(game, hands, turned) or _shape_faults(game, hands)


def _turned_faults(game: Game, hands: Hands, turned: str) -> list[DealFault]:
    holder, owner = _holder(hands, turned), turned_holder(game)
    if holder == owner:
        return []
    expected, got = ("in no hand" if s is None else f"in seat {s}'s hand" for s in (owner, holder))
    message = f"the turned card {turned} is {got}, and should be {expected}"
    texts = message, f"{turned} {expected}", f"{turned} {got}"
    return [DealFault((turned_rule(game),), *texts, frozenset([turned]))]


def _shape_faults(game: Game, hands: Hands) -> list[DealFault]:
    due, sizes = hand_sizes(game), tuple(map(len, hands))
    if sizes == due:
        return []
    rules: tuple[str, ...] = (DEAL_RULES[game.table.rules.deal],)
    if [size > 0 for size in sizes] != [size > 0 for size in due] and len(sizes) == len(due):
        rules = ("7.10",) if game.table.rules.broke == "sits-out" else rules
    elif len(game.round.seats) < game.table.players:
        rules += ("7.10",)
    expected, got = (" ".join(map(str, each)) for each in (due, sizes))
    message = f"with seat {game.round.dealer} dealing, the hands have {got} cards, not {expected}"
    return [DealFault(rules, message, f"hand sizes {expected}", f"hand sizes {got}", sizes=due)]


def unsupplied(supplied: Hands, to_turn: str, hands: Hands, turned: str) -> DealFault | None:
    """9.8: what is wrong if the engine did not deal the cards that it was given."""
    if to_turn == turned and same_hands(supplied, hands):
        return None
    expected, got = (
        " | ".join(" ".join(sorted(hand)) for hand in cards) + f", turned {card}"
        for cards, card in ((supplied, to_turn), (hands, turned))
    )
    astray = cards_elsewhere(hands, supplied) | ({turned} - {to_turn})
    return DealFault(("9.8",), "the cards dealt are not those supplied", expected, got, astray)


def cards_elsewhere(hands: Hands, others: Hands) -> frozenset[str]:
    """The cards of these hands that the same seat does not hold in the others."""
    pairs = zip(hands, others, strict=False)
    return frozenset(card for hand, other in pairs for card in {*hand} - {*other})
