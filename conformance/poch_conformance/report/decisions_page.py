"""The public decisions as Markdown: `poch explain decisions`, and the manual's page."""
# ruff: noqa: E501 (a row of a table is one line)

from collections.abc import Iterable

from poch_conformance.readings.public_decisions import PUBLIC_DECISIONS, PublicDecision
from poch_conformance.report.words import rule_ranges

_OPENING = """\
A *decision* is one question that comes up in a game. A reading of your own replaces its answer.
The reading's function gets `ref`, which gives the answer of the rules, and then the arguments below.
`poch init reading NAME` writes a start for any of them."""

_VALUES = """\
A seat is a number from 0. A card is a text such as `"Th"`: `card[0]` is its rank and `card[1]` its
suit. A pool is its name. The names below come from `poch_conformance.readings`.

| name | is |
| --- | --- |
| `Game` | has `stacks` and `hands`, tuples by seat, and `pools`, a mapping by name, where an empty pool is left out; `turn`, the seat to move; `round`; `table` |
| `game.round` | has `number`, `dealer`, `trump`, `turned`, and `seats`: those that play, from the dealer's left. `left_of(seat)` is the next seat; `clockwise_from(seat)` is that seat and then the others |
| `game.table` | has `players`; `rules`, a `RuleSet` with an attribute for each option; `pack.ranks`, lowest first; `board.ante_pools` and `board.stake_pool` |
| `Betting` | has `turn`, the seat to speak; `stakes`, a tuple by seat; the seats `still_in`; `waiting`, the seats that are due a turn after this one |
| `Stops` | has `turn`, and the `rank` and `suit` that are due; each may be None |
| `Move` | is `Bet` with its whole `stake`, `Call`, `Pass`, `Play` with its `card`, or `NameSuit` with its `suit`. Test it as in `isinstance(move, Bet)` |
| `pay(source, target, chips)` | makes a payment, a `Paid`, which has those three. Each side is a seat or a pool. No chips at all may be paid too. Payments are made in order, and may leave nothing below zero |
| `within_means(game, payments)` | gives the payments, each cut down in turn to what its source then has. A seat on credit pays in full |
| `history(game)` | gives this round's events, in order: `Anted`, `Paid`, `Moved`, `Contested` and `Noted`. Each has its `rule` |
| `Moved` | has `seat` and `move` |
| `Contested` | is a pot, or a side pot: it has `seats`, `winners` and `chips`. The first winner of the last one is the Poch winner |
| `Noted` | has `seat` and `what`: `"trump"`, `"last-word"`, `"nobody-bets"`, `"leads"`, `"no-play-out"`, `"stop"`, `"goes-out"` or `"game-over"` |
| `Anted` | has `seat`, `pools`, and the chips paid into `each` |
| `POINTS` | gives what a rank counts towards 31, as in `POINTS["K"]` |
| `holder_of(game, card)` | gives the seat that holds the card, or None |
| `ranks_in_order(rules)` | gives all the ranks as one text, lowest first |
| `best_set(hand, order)` | gives the size and rank of a hand's set, as in `(2, "K")`, where `order` is `ranks_in_order(rules)` |"""


def decision_markdown(decisions: Iterable[PublicDecision]) -> str:
    return "\n\n".join(
        f"**`{each.name}({each.arguments})`**, for {rule_ranges(each.rules)}.\n"
        f"{each.question} The answer is a `{each.returns}`. {each.answer}"
        for each in decisions
    )


def decisions_page() -> list[tuple[str, str]]:
    """Each heading, and the Markdown under it."""
    return [
        ("Decisions", f"{_OPENING}\n\n{decision_markdown(PUBLIC_DECISIONS.values())}"),
        ("What a reading is given", _VALUES),
    ]
