"""Where several options show in one reply, they are narrowed down at once, as `identify` does."""

from collections.abc import Sequence
from itertools import chain, islice

import attrs

from poch_conformance.identify import rule_set_space as spaces
from poch_conformance.identify.learner import Learner
from poch_conformance.identify.subject import nearest_to
from poch_conformance.misreadings.played_rules import with_misreadings
from poch_conformance.protocol.messages import Dealt
from poch_conformance.protocol.valid_deals import deal_faults
from poch_conformance.referee.evidence import Deviation
from poch_conformance.referee.setups import reseated
from poch_ref import RuleSet
from poch_ref.options import OPTIONS

_EXCHANGES_READ = 80
_PARTINGS_BORNE = 1  # replies that no rule set gives, before options are given up as the cause


def fitting_options(played: RuleSet, wrong: Sequence[Deviation]) -> RuleSet:
    """`played`, with the nearest options that give the shorter of these games, as far as any do."""
    learner = Learner(
        spaces.valid_rule_sets() & spaces.having({"base": played.base}), examines=False
    )
    games = sorted((each.game for each in wrong if not _names_wrong_dealer(each)), key=len)
    for exchange in islice(chain(*games), _EXCHANGES_READ):
        learner.take(exchange)
        if learner.partings.total() > _PARTINGS_BORNE:
            return played
    nearest = nearest_to(with_misreadings(played, ()), learner.space)
    return attrs.evolve(played, **{name: getattr(nearest, name) for name in OPTIONS})


def _names_wrong_dealer(wrong: Deviation) -> bool:
    """Whether the cards are as another seat would deal them. Trying options on that takes ages."""
    dealt = next((s.exchange.reply for s in wrong.steps if type(s.exchange.reply) is Dealt), None)
    if (game := wrong.start) is None or dealt is None:
        return False
    tables = {seat: reseated(game, seat, game.round.seats) for seat in game.round.seats}
    fit = [seat for seat, at in tables.items() if not deal_faults(at, dealt.hands, dealt.turned)]
    return bool(fit) and dealt.dealer not in fit
