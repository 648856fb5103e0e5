"""The rule sets that mutants are tried under: the bases, and some that use every option's value."""

from poch_ref import RuleSet
from poch_ref.options import BASES

RULE_SETS = (
    *BASES.values(),
    RuleSet.of(
        "historic",
        pack="smallest-german",
        turned_card="dealer",
        leftover="split",
        play_out="stops-in-turn",
        broke="sits-out",
    ),
    RuleSet.of(
        "historic",
        pack="smallest-french",
        turned_card="next",
        turned_combines=True,
        leftover="house-each-round",
        broke="plays-short",
        stop_payment=2,
    ),
    RuleSet.of(
        "historic",
        ante="chosen",
        sequence="any-run",
        turned_card="dealer",
        turned_combines=True,
        leftover="house-at-end",
        play_out="stops",
    ),
    RuleSet.of(
        "historic", board="gleich", pack="german-36", sequence="6-7-8", short_stack="cap", rounds=3
    ),
    RuleSet.of(
        "historic",
        board="cluny",
        pack="german-32",
        sequence="any-of-7-8-9",
        need_set=True,
        walkover=True,
        max_stake=4,
    ),
    RuleSet.of(
        "modern", pack="french-52", sequence="any-run", debt=True, rounds=2, leftover="split"
    ),
    RuleSet.of(
        "modern",
        pack="french-36",
        ace="low",
        sequence="any-of-7-8-9",
        turned_card="next",
        tie_break="side-cards",
        walkover=True,
        short_stack="cap",
        broke="sits-out",
    ),
    RuleSet.of("boxed", opening="pass-checks", raise_step="one", ties="split", broke="sits-out"),
    RuleSet.of(
        "boxed",
        board="gleich",
        betting="until-matched",
        need_set=True,
        last_word=True,
        leftover="house-at-end",
    ),
    # A base's own value, given as an option of another base, is read from the request. And 257 is
    # the first number that CPython does not share. Both tell `is` from `==`.
    RuleSet.of("modern", board="boxed", deal="boxed", play_out="suits", debt=True, rounds=257),
    RuleSet.of("boxed", board="modern", deal="five", pack="smallest-french", play_out="thirty-one"),
    RuleSet.of("historic", pack="smallest-french", deal="all-but-one", stop_payment=0),
    RuleSet.of(
        "historic",
        pack="french-32",
        ace="high",
        deal="all-but-one",
        tie_break="trump",
        ties="eldest",
        betting="one-lap",
        opening="must-bet",
        last_word=False,
        short_stack="must-pass",
    ),
    RuleSet.of(
        "boxed",
        board="historic",
        ante="chosen",
        pack="german-48",
        deal="all-but-one",
        betting="until-matched",
        opening="pass-drops",
        short_stack="side-pots",
        play_out="stops",
        broke="ends-game",
    ),
)
