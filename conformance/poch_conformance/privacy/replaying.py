"""Tries a saved failure of 2.13 again."""

from collections.abc import Sequence
from itertools import islice
from random import Random

from poch_conformance.live.session import Session
from poch_conformance.privacy import peeking, views
from poch_conformance.privacy.findings import Privacy
from poch_conformance.privacy.twins import RULE
from poch_conformance.privacy.view_judge import ViewJudge
from poch_conformance.privacy.viewing import Moment, Viewing, play_again
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import Exchange
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.result import Failure, Step
from poch_ref import RuleSet

_TRIES = 12  # computer players may need several to choose as they did
_PEEKING_STEPS, _PEEKING_REQUESTS = 1500, 100_000  # about twice those of a default check


def played_again(
    session: Session, exchanges: Sequence[Exchange], rules: RuleSet
) -> list[Failure] | None:
    """The failures that a saved pair of games shows now; None if that cannot be told."""
    games: list[list[Step]] = []
    for step in map(Referee(rules).judge, exchanges):
        games += [[]] * isinstance(step.exchange.request, msg.NewRequest)
        for steps in games[-1:]:
            steps.append(step)
    found, viewings = Privacy(), [each for each in map(Viewing.of, games) if each]
    if len(games) != 2 or not session.can >= (views.NEEDS if viewings else peeking.NEEDS):
        return None
    if viewings:
        _view_again(session, viewings, found)
        is_clear = found.compared.total() > 0 and not found.uncompared
    else:  # one pair proves nothing about a computer player
        search = peeking.PeekSearch(session, Random(0), found.peeks, session.sizes)
        for _ in islice(search.steps(_PEEKING_REQUESTS), _PEEKING_STEPS):
            pass
        session.evidence.checks[RULE] += found.peeks.pairs.total()
        is_clear = not any(found.peeks.doubts()) and not found.peeks.are_too_few()
    return list(found.failures()) or ([] if is_clear else None)


def _view_again(session: Session, viewings: Sequence[Viewing], found: Privacy) -> None:
    moments = list[Moment]()
    for viewing in viewings:
        tries = (play_again(session, viewing).get(len(viewing.course)) for _ in range(_TRIES))
        moments += islice(filter(None, tries), 1)
    if len(moments) == 2:
        ViewJudge(session, found).judge([(moments[0], moments[1])])
