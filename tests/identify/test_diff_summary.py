"""The table of what two rule sets say differently."""

from itertools import permutations

from poch_conformance.diff.summary import contrasts
from poch_conformance.misreadings.played_rules import with_house_rules
from poch_conformance.protocol.named_rule_sets import BY_NAME
from poch_conformance.protocol.rulesets import read_rule_set
from poch_ref.options import BASES, OPTIONS


def test_every_option_that_differs_has_words_and_a_rule():
    for first, second in permutations(map(read_rule_set, [*BASES, *BY_NAME]), 2):
        rows = dict(contrasts(first, second))
        assert rows.keys() >= {e for e in OPTIONS if getattr(first, e) != getattr(second, e)}
        for ours, theirs in rows.values():
            assert ours.words != theirs.words and "=" not in ours.words and ours.rule


def test_the_base_brings_its_players_and_chips():
    rows = dict(contrasts(BASES["boxed"], BASES["modern"]))
    assert rows["players"][0] == ("2 to 8 can play", "1.1")
    assert [side.rule for side in rows["start_chips"]] == ["1.7", "1.8"]


def test_a_house_rule_of_one_side_is_a_row():
    ours = with_house_rules(BASES["boxed"], ["marriage-in-any-suit"])
    ((what, (first, second)),) = contrasts(ours, BASES["boxed"])
    assert (what, first.rule, second.words) == ("house rule", "3.3", "not declared")
    assert first.words.startswith("marriage-in-any-suit: Failing a marriage")
    assert contrasts(ours, ours) == []
