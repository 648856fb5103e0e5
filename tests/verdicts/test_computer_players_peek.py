"""2.13: a computer player may use only what a person in its seat would know."""

import random

import attrs
import pytest

from poch_conformance import check
from poch_conformance.checking.replay import replay
from poch_conformance.checking.saved import save
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.rulesets import read_rule_set
from poch_ref import Bet, Bets, Call, Pass
from poch_ref.ranking import best_seats
from support.computer_players import App

HISTORIC = read_rule_set("historic")


def playing(is_bold, **habits):
    """An app whose players stay in the betting only if `is_bold(game)`."""

    class Playing(App):
        def choose(self, players, game, moves):
            if game.phase != "bet":
                return super().choose(players, game, moves)
            if Pass() in moves and not is_bold(game):
                return Pass()
            bets = (Bet(each.least) for each in moves if isinstance(each, Bets))
            return Call() if Call() in moves else next(bets, Pass())

    return Playing(HISTORIC, **habits)


def holds_the_best_hand(game):
    return game.turn in best_seats(game, game.stage.still_in)


def wins_a_sampled_deal(game):
    """The unseen cards are dealt anew, so twin games often get different moves."""
    own = game.hands[game.turn]
    unseen = [card for card in game.pack if card not in own]
    random.SystemRandom().shuffle(unseen)
    hands = [
        hand if seat == game.turn else tuple(unseen.pop() for _ in hand)
        for seat, hand in enumerate(game.hands)
    ]
    return holds_the_best_hand(attrs.evolve(game, hands=tuple(hands)))


def checked(engine):
    return check(engine, seed=1, requests=3000, search="directed")


@pytest.mark.search
@pytest.mark.parametrize("can", [("deal", "dealer"), ("deal", "dealer", "view", "stacks")])
def test_a_player_that_looks_at_the_other_hands_fails_with_or_without_views(can, tmp_path):
    (failure,) = checked(playing(holds_the_best_hand, can=can)).failures
    assert failure.rule == "2.13" and "computer players use cards" in failure.message
    assert "once in 100,000,000 checks" in failure.got
    path = save(failure, tmp_path).transcript
    again = replay(LocalLink(playing(holds_the_best_hand, can=can)), path)
    assert [each.rule for each in again.failures] == ["2.13"]
    assert replay(LocalLink(playing(wins_a_sampled_deal, can=can)), path).passed


def test_a_player_that_samples_the_unseen_cards_passes():
    result = checked(playing(wins_a_sampled_deal))
    assert result.passed and result.rules["2.13"].status == "pass", result.rules["2.13"]


def test_a_move_that_follows_from_hidden_cards_to_no_gain_is_named_and_earns_no_pass():
    def by_a_hidden_card(game):
        return sum(map(ord, "".join(game.hands[game.round.left_of(game.turn)]))) % 2

    rule = checked(playing(by_a_hidden_card, can=("deal", "dealer"))).rules["2.13"]
    assert rule.status == "not-reached" and "cards that it may not see" in rule.reason
