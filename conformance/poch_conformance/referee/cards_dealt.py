"""Judges the cards of a deal that the engine made, in a transcript and in a record alike."""

from collections import Counter
from itertools import chain

from poch_conformance.protocol.messages import Dealt, Exchange
from poch_conformance.protocol.valid_deals import deal_faults
from poch_conformance.referee.evidence import Evidence
from poch_conformance.referee.partings import WrongCards
from poch_conformance.referee.passages import DealPassage
from poch_ref import Game


def judge_cards(
    game: Game, exchange: Exchange, evidence: Evidence
) -> tuple[list[WrongCards], DealPassage]:
    """What is wrong with the cards, and the passage by which to judge them again."""
    dealt, players = exchange.reply, game.table.players
    assert isinstance(dealt, Dealt)
    passage = DealPassage(game.table.rules, (game,), (exchange,))
    faults = [WrongCards(game, each) for each in deal_faults(game, dealt.hands, dealt.turned)]
    if evidence.keeps_passages:
        evidence.dealt.setdefault(players, Counter()).update(chain([dealt.turned], *dealt.hands))
        if not faults:  # some are kept for each table, since a pack or a hand may depend on it
            evidence.later(evidence.agree, passage, [f"deals to {players}"])
    return faults, passage
