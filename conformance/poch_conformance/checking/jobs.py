"""Spreads one search over several processes, each with an adapter of its own."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial

import attrs

from poch_conformance.checking.search import Search
from poch_conformance.checking.survey import Survey, Task
from poch_conformance.errors import InputError
from poch_conformance.live.session import claimed_rules
from poch_conformance.live.shared_game import share_a_game
from poch_conformance.protocol.address import Address
from poch_conformance.protocol.link import is_bad_status
from poch_conformance.readings.loading import loading_again
from poch_conformance.workers import side_by_side
from poch_ref import RuleSet


def why_one_job(address: Address, rules: Sequence[RuleSet]) -> str | None:
    """Why jobs might disturb each other's games; None if two are seen to be kept apart."""
    with closing(address.connect()) as one:
        rule_set = (rules or claimed_rules(one.hello))[0]
        try:
            other = address.connect()
        except InputError as error:
            return f"a second one could not reach the engine. {error}"
        with closing(other):
            shared = share_a_game(one, other, rule_set)
    if shared is None:
        return "a test did not show that each job would have a game of its own."
    return "all jobs would share one and the same game." if shared else None


def search_in_parallel(
    search_here: Callable[[Task], Survey], task: Task, jobs: int, address: Address
) -> Survey:
    """This process takes the first part. The surveys are merged in order, whoever ends first."""
    task = attrs.evolve(task, budget=task.budget or task.requests)
    share = task.requests / jobs - 1  # each adapter is first sent a `hello`
    parts = [attrs.evolve(task, requests=share, part=part, parts=jobs) for part in range(jobs)]
    gathered = side_by_side(parts, search_here, partial(_search, address), loading_again())
    survey = gathered.first or Survey()
    if gathered.interrupted:
        survey.stopped, survey.interrupted = "interrupted", True
    for other in gathered.others:
        survey.merge(other)
    if gathered.worker_died:
        survey.stopped = survey.stopped or "a worker process ended without a result"
    return survey


def _search(address: Address, task: Task) -> Survey:
    try:
        link = address.connect()
    except InputError as error:
        why = f"Another job could not reach the engine. {error}"
        return Survey(stopped=why, bad_status=is_bad_status(error))
    try:
        survey = Search(link, task).run()
        survey.requests, survey.bad_status = link.sent, link.bad_status
        return survey
    finally:
        with suppress(KeyboardInterrupt):  # a stop at this point must cost no findings
            link.close()
