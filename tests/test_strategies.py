"""The public strategies give only what a real game could hold."""

from hypothesis import find, given, settings
from hypothesis import strategies as st

from poch_conformance import strategies
from poch_conformance.misreadings.engine import ReferenceAdapter
from poch_conformance.options.combinations import table_sizes
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.rulesets import changed_options
from poch_conformance.protocol.states import shows, state_in
from poch_conformance.protocol.valid_deals import deal_faults
from poch_ref import RuleSet, compare_hands, deal, make_move, new_game
from poch_ref.dealing import deal_out
from poch_ref.options import BASES, OPTIONS
from poch_ref.ranking import has_pair

quick = settings(derandomize=True, database=None, deadline=None, max_examples=40)


@quick
@given(strategies.rule_sets(), st.data())
def test_a_drawn_rule_set_seats_a_table_and_a_drawn_deal_fits_it(rules, data):
    game = new_game(rules, data.draw(st.sampled_from(table_sizes(rules))))
    assert deal_faults(game, *data.draw(strategies.deals(game))) == []


@quick
@given(strategies.rule_sets().flatmap(strategies.games), st.data())
def test_a_drawn_move_is_legal_and_keeps_the_chips(game, data):
    fresh = new_game(game.table.rules, game.table.players)
    if game.turn is not None:
        game = make_move(game, game.turn, data.draw(strategies.moves(game)))
    assert sum(game.stacks) + sum(game.pools.values()) == sum(fresh.stacks)


@quick
@given(strategies.rule_sets(), st.data())
def test_two_drawn_hands_could_meet_at_a_showdown(rules, data):
    trump, first, second = data.draw(strategies.hand_pairs(rules))
    assert set(first).isdisjoint(second)
    assert not rules.need_set or (has_pair(first) and has_pair(second))
    assert compare_hands(rules, trump, first, second) == -compare_hands(rules, trump, second, first)


def test_every_option_is_drawn():
    drawn = set()

    @settings(quick, max_examples=300)
    @given(strategies.rule_sets())
    def note(rules):
        drawn.update(changed_options(rules).items())

    note()
    assert {name for name, _ in drawn} == {*OPTIONS} and ("deal", "whole-pack") in drawn


def test_rule_sets_shrink_to_a_base():
    assert find(strategies.rule_sets(), lambda _: True, settings=quick) in BASES.values()


def test_the_strategies_reach_a_tie_and_the_play_out():
    rules, patient = RuleSet.of("historic"), settings(quick, max_examples=500, phases=["generate"])
    find(strategies.hand_pairs(rules), lambda d: compare_hands(rules, *d) == 0, settings=patient)
    find(strategies.games(rules), lambda game: game.phase == "play", settings=patient)


@quick
@given(strategies.rule_sets(), st.data())
def test_a_drawn_deal_can_be_dealt_by_the_reference(rules, data):
    game = new_game(rules, data.draw(st.sampled_from(table_sizes(rules))))
    hands, turned = drawn = data.draw(strategies.deals(game))
    dealt, shown = deal_out(game, deck := strategies.as_deck(game, drawn))
    assert ([*map(set, dealt)], shown) == ([*map(set, hands)], turned)
    assert deal(game, deck).events[0].what == "trump"


@quick
@given(strategies.rule_sets().flatmap(strategies.histories))
def test_a_drawn_history_plays_on_an_adapter(history):
    link = LocalLink(ReferenceAdapter())
    for request, game in history:
        assert shows(game, state_in(link.ask(request)))
