"""Searches in legs, and between two of them looks for what explains the wrong replies."""

import math
import time
from collections.abc import Callable

import attrs

from poch_conformance.checking.differences import Differences
from poch_conformance.checking.earned import rival_values, still_excluded
from poch_conformance.checking.search import (
    EXAMPLES,
    HOPELESS,
    LONG_GAME,
    SMALL_GAMES,
    requests_to_play_again,
)
from poch_conformance.checking.survey import Survey, Task
from poch_conformance.diagnosis.watcher import Rival
from poch_conformance.referee.evidence import Evidence

_PATIENCE = 1200  # requests after a wrong reply; four times more whenever nothing came of them
_MOST_LEGS = 24


def search_in_legs(search: Callable[[Task], Survey], task: Task) -> tuple[Survey, Differences]:
    """All that the legs saw. The survey's evidence is that of the differences."""
    whole, differences, patience = Survey(), Differences(task.rules), float(_PATIENCE)
    deadline = time.monotonic() + task.seconds
    for leg in range(_MOST_LEGS + 1):
        other_values = rival_values(played := differences.played)
        watched = (*differences.rivals(), *differences.without_each())
        kept = requests_to_play_again(differences.evidence, task)
        survey = search(
            attrs.evolve(
                task,
                requests=task.requests - whole.requests - kept,
                seconds=deadline - time.monotonic(),
                played=played,
                rivals=(*(Rival(each, each) for each in watched), *other_values),
                patience=patience if leg < _MOST_LEGS else math.inf,
                leg=leg,
                budget=task.requests,
                carried=whole.carried,
            )
        )
        differences.evidence.merge(survey.evidence)
        differences.rule_out(survey.carried.excluded)
        whole.merge(attrs.evolve(survey, evidence=Evidence()))
        whole.unfinished, over = survey.unfinished, bool(survey.stopped) or not survey.paused
        if whole.own_seats.untold():
            break
        if _learnt(differences, whole, last=over):
            patience, carried = _PATIENCE, whole.carried
            carried.excluded = still_excluded(
                carried.excluded, played, differences.played, differences.evidence
            )
            for name in (EXAMPLES, SMALL_GAMES, LONG_GAME):  # these must be played by the new rules
                carried.spent.pop(name, None)
        elif survey.hopeless:
            whole.stopped = whole.stopped or HOPELESS
        else:
            patience *= 4
        if over or whole.stopped:
            break
    whole.evidence = differences.evidence
    return whole, differences


def _learnt(differences: Differences, survey: Survey, *, last: bool) -> bool:
    try:
        return not survey.interrupted and differences.learn(last=last)
    except KeyboardInterrupt:  # it ends the run, but must not cost what the search found
        survey.stopped, survey.interrupted = "interrupted", True
        return False
