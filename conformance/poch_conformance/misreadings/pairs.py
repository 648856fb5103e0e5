"""Which two readings cannot be played together.

Two that replace the same function are rivals if they read the same rule, or if neither builds on
that function. The lists give the exceptions. Never add a pair of released readings to `_RIVALS`:
a rule-set file that declares both would no longer open.
"""

from poch_conformance.misreadings.misreading import Misreading

_GO_TOGETHER = (
    "two-pairs-beat-a-pair full-house-beats-three two-threes-beat-one",
    "two-pairs-beat-a-pair flush-beats-three",
    "two-pairs-beat-a-pair straight-beats-three",
    "marriage-replaces-king-and-queen marriage-in-any-suit",
    "ten-is-no-honour queen-and-jack-pools-are-swapped french-two-takes-the-ace-pool",
    "turned-ten-wins-nothing turned-sau-wins-nothing",
    "turned-card-completes-no-sequence turned-card-completes-no-marriage",
    "turned-card-still-completes-marriage turned-card-still-counts-for-sequence",
    "runs-end-at-the-nine sau-counts-in-runs ace-starts-a-run",
    "court-cards-count-in-runs sau-counts-in-runs ace-starts-a-run",
    "short-ante-follows-the-printed-board short-ante-fills-only-whole-pools",
    "at-most-six-pools choice-must-leave-a-chip",
    "bet-must-leave-a-chip pot-limit",
    "cap-counts-seats-that-are-out cap-counts-seats-without-a-set cap-ignores-stakes",
    "ace-counts-eleven sau-counts-one",
    "runs-wrap-round runs-skip-the-turned-card",
    "only-the-next-seat-pays-for-a-stop stop-is-paid-into-the-pool",
    "one-chip-from-each-seat cards-are-paid-into-the-pool",
    "cards-are-paid-by-pips cards-are-paid-into-the-pool",
    "card-price-is-paid-once cards-are-paid-into-the-pool",
    "further-cards-cost-one-chip cards-are-paid-into-the-pool",
    "cards-are-paid-for-on-credit stops-are-paid-for-on-credit",
)
_RIVALS = {  # one would undo the other
    "hearts-are-always-trump": ("first-trump-is-kept"),
    "ante-is-paid-twice": ("ante-only-into-empty-pools"),
    "one-honour-for-each-seat": ("skipped-pools-can-be-won"),
    "marriage-is-never-paid": ("marriage-across-two-hands marriage-in-any-suit"),
    "sequence-is-never-paid": ("sequence-in-any-suit sequence-across-hands"),
    "higher-runs-make-the-sequence": ("sequence-across-hands"),
    "two-cards-make-a-run": ("runs-end-at-the-nine lowest-french-card-is-in-no-run"),
    "lowest-run-wins": ("first-run-in-seat-order-wins longest-run-wins rival-runs-share"),
    "seven-beats-eight-and-nine": ("first-seat-with-7-8-or-9-wins holders-of-7-8-and-9-share"),
    "only-the-nine-takes-the-sequence": (
        "first-seat-with-7-8-or-9-wins holders-of-7-8-and-9-share"
    ),
    "skipped-pools-can-be-won": ("marriage-needs-king-and-queen-paid"),
    "four-counts-as-three": ("all-fours-are-equal"),
    "four-counts-as-a-pair": ("all-fours-are-equal"),
    "three-counts-as-a-pair": ("highest-card-decides-between-sets full-house-beats-three"),
    "rank-comes-before-size": (
        "trump-set-beats-higher-rank all-fours-are-equal highest-trump-wins-unpaired"
    ),
    "size-is-worth-ten-ranks": ("trump-set-beats-higher-rank all-fours-are-equal"),
    "trump-set-beats-higher-rank": ("second-pair-breaks-the-tie flush-beats-three"),
    "highest-card-decides-between-sets": ("trump-decides-only-between-jacks"),
    "all-fours-are-equal": (
        "highest-trump-in-hand-breaks-the-tie side-cards-follow-the-trump-card"
    ),
    "highest-trump-wins-unpaired": ("trump-decides-only-between-pairs"),
    "second-pair-breaks-the-tie": (
        "suit-order-breaks-the-tie highest-trump-in-hand-breaks-the-tie equal-sets-stay-tied"
    ),
    "side-cards-are-added-up": ("hand-that-runs-out-wins"),
    "second-pair-is-no-side-card": ("hand-that-runs-out-wins"),
    "second-pair-is-one-side-card": ("trump-card-follows-the-side-cards"),
    "hand-that-runs-out-wins": ("running-out-is-a-tie"),
    "only-two-seats-share": ("tied-pot-stays"),
    "tied-pot-stays": (
        "odd-chips-stay odd-chips-go-to-the-last odd-chips-go-by-seat-number "
        "first-seat-takes-all-odd-chips"
    ),
    "last-tied-seat-leads": ("split-has-no-poch-winner"),
    "lowest-tied-seat-number-leads": ("split-has-no-poch-winner"),
    "duty-to-open-is-the-eldests-alone": ("no-betting-if-the-eldest-cannot-open"),
    "seat-that-cannot-open-stays-in": ("no-betting-if-the-eldest-cannot-open"),
    "one-lap-check-stays-in": ("one-lap-checker-is-asked-again"),
    "folding-returns-the-stake": ("seat-with-a-stake-may-not-fold"),
    "seat-with-a-stake-may-not-fold": ("last-word-may-be-a-pass"),
    "raise-pays-the-whole-stake": (
        "raise-is-on-top-of-the-highest-stake raise-is-on-top-of-its-own-stake"
    ),
    "only-one-raise": ("limit-is-on-each-payment"),
    "outbid-seat-is-out": ("outbid-seat-wins-only-what-it-matched"),
    "last-seat-may-not-pass": ("last-seat-wins-without-a-bet last-seat-has-no-turn"),
    "last-seat-wins-without-a-bet": ("last-seat-has-no-turn"),
    "raiser-has-a-last-word-too": ("last-word-only-if-all-called call-for-less-gives-no-last-word"),
    "limit-is-on-each-raise": ("no-raise-after-an-all-in"),
    "limit-is-on-each-payment": (
        "bet-is-limited-by-the-stack-alone no-raise-after-an-all-in no-raise-that-nobody-can-answer"
    ),
    "all-in-seat-still-has-turns": (
        "no-raise-after-an-all-in no-raise-that-nobody-can-answer raise-puts-an-all-in-seat-out"
    ),
    "largest-layer-names-the-poch-winner": ("eldest-always-leads"),
    "lone-seat-needs-a-pair": ("lone-seat-takes-only-the-stakes"),
    "poch-pool-is-never-won": ("poch-pool-goes-to-the-best-hand"),
    "gleich-needs-a-bet": ("gleich-is-paid-in-the-sweepstake best-pair-takes-gleich"),
    "gleich-ignores-trump": ("four-beats-three-for-gleich only-a-hands-set-counts-for-gleich"),
    "best-pair-takes-gleich": ("only-a-hands-set-counts-for-gleich"),
    "eldest-always-leads": ("dealer-leads-without-a-winner seat-0-leads-without-a-winner"),
    "seat-after-the-poch-winner-leads": (
        "dealer-leads-without-a-winner seat-0-leads-without-a-winner"
    ),
    "dealer-leads-without-a-winner": ("no-play-out-without-a-winner"),
    "seat-0-leads-without-a-winner": ("no-play-out-without-a-winner"),
    "sevens-before-aces": ("any-card-may-open"),
    "lowest-card-opens-failing-seven-or-ace": (
        "leader-is-out-failing-seven-or-ace redeal-failing-seven-or-ace"
    ),
    "next-seat-must-follow-suit": ("any-higher-rank-follows"),
    "centre-is-never-won": ("centre-goes-to-the-poch-winner"),
    "one-chip-short-is-not-broke": ("broke-is-judged-before-the-last-payment"),
    "going-out-ends-the-game": (
        "game-ends-when-all-have-dealt one-round-too-many one-round-too-few round-limit-counts-laps"
    ),
    "last-seat-to-go-out-wins": ("winner-is-found-before-the-share-out"),
    "outbid-seat-tops-up": ("outbid-seat-wins-only-what-it-matched"),
    "leader-without-seven-or-ace-plays-any": (
        "opener-is-sought-anticlockwise opener-is-sought-from-the-eldest only-one-seat-is-skipped"
    ),
    "short-ante-is-spread-evenly": (
        "short-ante-follows-the-printed-board short-ante-fills-only-whole-pools "
        "short-ante-fills-the-last-pools short-seat-pays-no-ante short-seat-wins-only-pools-paid "
        "ante-only-into-empty-pools"
    ),
    "centre-takes-the-first-ante": (
        "poch-is-left-out-in-place-of-the-centre short-ante-fills-the-last-pools"
    ),
    "chosen-pool-costs-one-chip": ("chosen-antes-are-paid-together"),
    "last-card-of-the-pack-is-turned": (
        "whole-pack-starts-with-the-dealer whole-pack-starts-at-seat-0"
    ),
    "next-seat-picks-up-the-turned-card": (
        "turned-card-counts-in-every-set turned-honour-feeds-the-stakes "
        "nobodys-card-completes-any-hand"
    ),
    "best-run-in-any-suit-wins": (
        "sequence-is-never-paid two-cards-make-the-sequence higher-runs-make-the-sequence"
    ),
    "longer-run-does-not-count": (
        "two-cards-make-a-run first-run-in-seat-order-wins longest-run-wins rival-runs-share"
    ),
    "suit-order-settles-tied-hands": ("suit-order-breaks-the-tie"),
    "last-bettor-leads-after-side-pots": (
        "top-layer-names-the-poch-winner largest-layer-names-the-poch-winner eldest-always-leads"
    ),
    "last-bettor-wins-if-nobody-has-a-pair": (
        "showdown-needs-a-pair lone-seat-needs-a-pair highest-trump-wins-unpaired "
        "passed-seat-can-win"
    ),
    "any-winner-takes-the-cluny-pools": ("cluny-pools-go-to-the-best-hand"),
    "second-seat-opens-with-any-card": (
        "opener-is-sought-anticlockwise opener-is-sought-from-the-eldest only-one-seat-is-skipped"
    ),
    "first-direction-binds-later-openings": (
        "direction-holds-for-the-whole-game suits-always-go-upwards passed-seats-do-not-play "
        "sevens-before-aces opening-card-is-not-chosen any-card-may-open "
        "opener-is-sought-anticlockwise opener-is-sought-from-the-eldest only-one-seat-is-skipped "
        "leader-without-seven-or-ace-plays-any second-seat-opens-with-any-card "
        "lowest-card-opens-failing-seven-or-ace leader-is-out-failing-seven-or-ace "
        "redeal-failing-seven-or-ace"
    ),
    "named-suit-must-start-in-its-own-hand": ("suits-come-in-a-fixed-order"),
    "count-must-climb": (
        "total-must-stay-below-31 total-may-reach-32 first-pass-stops-the-run no-two-cards-running "
        "ace-counts-eleven sau-counts-one sau-counts-eleven"
    ),
    "empty-stack-ends-the-game-at-once": (
        "empty-stack-after-the-ante-ends-the-game empty-stack-after-the-betting-ends-the-game "
        "no-chips-is-not-broke game-ends-when-two-are-broke last-seat-is-never-found-broke "
        "ante-after-the-last-round"
    ),
}


def clash(one: Misreading, other: Misreading) -> bool:
    if any(b.id in _RIVALS.get(a.id, "").split() for a, b in ((one, other), (other, one))):
        return True
    if one.replaces is not other.replaces:
        return False
    if one.rule == other.rule and not (one.file or other.file):
        return not any({one.id, other.id} <= {*group.split()} for group in _GO_TOGETHER)
    return not (one.builds_on_the_reference or other.builds_on_the_reference)
