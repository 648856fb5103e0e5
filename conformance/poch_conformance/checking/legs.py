"""Searches in legs, and between two of them looks for what explains the wrong replies."""

import math
import time
from collections.abc import Callable, Sequence
from itertools import chain

import attrs

from poch_conformance.checking.earned import rival_values, still_excluded
from poch_conformance.checking.known_faults import KnownFault
from poch_conformance.checking.search import (
    EXAMPLES,
    HOPELESS,
    LONG_GAME,
    SMALL_GAMES,
    SPLITTERS,
    Search,
    requests_to_play_again,
)
from poch_conformance.checking.several_options import fitting_options
from poch_conformance.checking.survey import Carried, Survey, Task
from poch_conformance.diagnosis.inquiry import Inquiry
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.protocol.link import Link
from poch_conformance.referee.evidence import Evidence

_PATIENCE = 1200  # requests after a wrong reply; four times more whenever nothing came of them
_MOST_LEGS = 24
_MOST_TESTS = 2


def search_in_legs(
    search: Callable[[Task], Survey], task: Task, known: Sequence[KnownFault] = ()
) -> tuple[Survey, Inquiry]:
    """All that the legs saw. The survey's evidence is that of the inquiry."""
    whole, inquiry, patience = Survey(), Inquiry(task.rules, fitting_options), float(_PATIENCE)
    deadline = time.monotonic() + task.seconds
    confirmed = [each for each in known if each.explanation and each.entry.status == "failing"]
    inquiry.grant(
        chain(*(e.explanation for e in confirmed)), chain(*(e.replies for e in confirmed))
    )
    pinned = [each for each in known if each.entry.pinned]
    inquiry.is_known = lambda reply: any(reply.follows_fault or e.excuses(reply) for e in pinned)
    for leg in range(_MOST_LEGS + 1):
        played, rivals = inquiry.played, tuple(inquiry.rivals())
        kept = requests_to_play_again(inquiry.evidence, task)
        survey = search(
            attrs.evolve(
                task,
                requests=task.requests - whole.requests - kept,
                seconds=deadline - time.monotonic(),
                played=played,
                rivals=(*rivals, *rival_values(played)),
                to_split=rivals,
                patience=patience if leg < _MOST_LEGS else math.inf,
                leg=leg,
                budget=task.requests,
                carried=whole.carried,
            )
        )
        inquiry.observe(survey.evidence, survey.carried.excluded)
        whole.merge(attrs.evolve(survey, evidence=Evidence()))
        whole.unfinished, over = survey.unfinished, bool(survey.stopped) or not survey.paused
        whole.exited = survey.exited
        over |= whole.exited
        if whole.own_seats.untold():
            break
        if _learnt(inquiry, whole, last=over):
            patience, carried = _PATIENCE, whole.carried
            carried.excluded = (
                set()
                if whole.exited
                else still_excluded(carried.excluded, played, inquiry.played, inquiry.evidence)
            )
            for name in (EXAMPLES, SMALL_GAMES, LONG_GAME, SPLITTERS):  # again, by the new rules
                carried.spent.pop(name, None)
        elif survey.hopeless and not whole.exited:
            whole.stopped = whole.stopped or HOPELESS
        else:
            patience *= 4
        if over or whole.stopped:
            break
    whole.evidence = inquiry.evidence
    return whole, inquiry


def try_the_last_guesses(link: Link, task: Task, inquiry: Inquiry, limit: int) -> None:
    """What was adopted as the search ended has foretold nothing yet. `limit` bounds `link.sent`."""
    for _ in range(_MOST_TESTS):
        if not (rivals := tuple(inquiry.rivals())) or link.sent >= limit:
            return
        part = attrs.evolve(task, played=inquiry.played, rivals=rivals, to_split=rivals)
        part = attrs.evolve(part, requests=limit - link.sent, to_repeat=inquiry.games_explained())
        only_rivals = Carried(excluded={*known_misreadings()})
        part = attrs.evolve(part, carried=only_rivals, exit_first=False)
        survey = Search(link, part).run(SPLITTERS)
        if survey.interrupted:
            raise KeyboardInterrupt
        inquiry.observe(survey.evidence, survey.carried.excluded)
        if not inquiry.learn(last=True):
            return


def _learnt(inquiry: Inquiry, survey: Survey, *, last: bool) -> bool:
    try:
        return not survey.interrupted and inquiry.learn(last=last)
    except KeyboardInterrupt:  # it ends the run, but must not cost what the search found
        survey.stopped, survey.interrupted = "interrupted", True
        return False
