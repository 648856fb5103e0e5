"""A check as the settings ask for it: with its baseline, its selection and its saved games."""

import math
import os
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

import attrs

from poch_conformance.checking.check import (
    DEFAULT_REQUESTS,
    LONG_REQUESTS,
    Plan,
    Progress,
    check_link,
)
from poch_conformance.checking.jobs import why_one_job
from poch_conformance.ci.baseline import games_folder, read_baseline
from poch_conformance.ci.entries import Replayed, replay_entry
from poch_conformance.ci.known import (
    notes_on_entries,
    objections_to_entries,
    with_known,
    with_saved,
)
from poch_conformance.ci.rewriting import Rewriter
from poch_conformance.ci.selection import rules_named, selected
from poch_conformance.ci.settings import Settings
from poch_conformance.errors import InputError
from poch_conformance.files import locked, place, require_writable
from poch_conformance.live.session import claimed_rules
from poch_conformance.protocol.link import Connect, Link
from poch_conformance.referee.result import Known, Result, RuleResult
from poch_conformance.referee.verdict import decided, without_unjudged
from poch_conformance.report.progress import Say, Workload, forecasting
from poch_conformance.report.words import rule_ranges
from poch_conformance.spec.rules import spec_rules

DEFAULT_FAILURES = "poch-failures"
LEFT_OUT = "left out by --only or --skip"

_TO_LEARN_HABITS = 1000  # requests; sending ahead comes to its full pace only then


def run_check(
    connect: Connect,
    settings: Settings,
    progress: Progress | None = None,
    *,
    rewrite: bool = False,
    say: Say = lambda _: None,
) -> Result:
    """`rewrite` makes the baseline list exactly this run's failures. `say` is told any news."""
    if not rewrite:
        return _run(connect, settings, progress, say, rewrite=False)
    if settings.exitfirst:
        raise InputError("--write-baseline needs all the failures, so it cannot go with -x.")
    path = settings.baseline
    if path is None or path == "-":
        raise InputError("--write-baseline needs a file: add --baseline poch-baseline.toml.")
    # From the reading to the writing, or the later run would undo what the earlier one added.
    with locked(path, lambda: say(f"waiting for another run that writes {place(path)}.")):
        _require_folder(str(games_folder(path)))
        return _run(connect, settings, progress, say, rewrite=True)


def _run(
    connect: Connect, settings: Settings, progress: Progress | None, say: Say, *, rewrite: bool
) -> Result:
    laws = settings.properties
    counted = selected(settings.only, settings.skip, laws.files)
    entries = _entries(settings.baseline, laws.files, rewrite=rewrite)
    if settings.failures is not None:
        _require_folder(settings.failures)
    skipped = rules_named(settings.skip, laws.files)
    of_any_step = {rule for rule in spec_rules() if rule[0] in "89"} - skipped
    wanted = counted | of_any_step
    replayed = _replayed(
        connect, [e for e in entries if e.rule in wanted], settings, rewrite=rewrite
    )
    # A fault whose replies have changed is found and recorded anew.
    replays = [each for each in replayed if not (rewrite and each.has_changed)]
    known = [each.fault for each in replays if each.entry.stands]
    notes, asked_for_jobs = list[str](), settings.jobs > 1
    if asked_for_jobs and (why := _why_one_job(settings)):
        notes.append(f"One job was used, not {settings.jobs}: {why}")
        settings = attrs.evolve(settings, jobs=1)
    link, plan = connect(), _plan(settings, {*spec_rules(), *laws.files} - wanted)
    try:
        workload = _workload(plan, link, advise_jobs=bool(plan.address) and not asked_for_jobs)
        with forecasting(lambda: link.sent * plan.jobs, workload, say) as announce:
            plan = attrs.evolve(plan, known=known, records=rewrite, announce=announce)
            result = check_link(link, plan, progress)
    finally:
        with suppress(KeyboardInterrupt):  # it only cuts short the wait for the adapter to exit
            link.close()
    faults = (fault for failure in result.failures for fault in failure.faults)
    counted |= {f.rule for f in faults if f.rule in of_any_step and f.governed_by & counted}
    replays = [each for each in replays if each.entry.rule in counted]
    found, result = result, _select(with_known(result, replays, counted), settings, counted)
    notes += (note for note in link.notes if note != result.partial)
    result = attrs.evolve(result, notes=(*result.notes, *notes, *_how_to_repeat(settings)))
    result = attrs.evolve(result, bad_status=result.bad_status or link.bad_status)
    if rewrite and settings.baseline:
        others = [entry for entry in entries if entry.rule not in counted]
        replayed = [each for each in replayed if each.entry.rule in counted]
        result = Rewriter(connect, settings.baseline, found).rewritten(result, replayed, others)
        replays = [each for each in replays if each.entry.game in (e.game for e in result.known)]
    result = attrs.evolve(result, notes=(*result.notes, *notes_on_entries(result, replays)))
    objections = dict(objections_to_entries(result, replays))
    objections |= _unreached(result) if settings.require_reached and not result.shortfall else {}
    return _save_new(decided(attrs.evolve(result, objections=objections)), settings)


def _why_one_job(settings: Settings) -> str | None:
    if settings.exitfirst:
        return "-x could not stop the others."
    return why_one_job(settings.address, settings.rules)


def _replayed(
    connect: Connect, entries: Sequence[Known], settings: Settings, *, rewrite: bool
) -> list[Replayed]:
    """An old entry stood for all the rule sets of its run. Rewriting gives each its own."""
    rule_sets = list(settings.rules)
    if entries and not rule_sets:
        with closing(connect()) as link:
            rule_sets = claimed_rules(link.hello)
    laws = settings.properties
    return [
        replay_entry(connect, e, rule_sets, laws, shared=e.is_old and not rewrite) for e in entries
    ]


def _plan(settings: Settings, unshrunk: Collection[str]) -> Plan:
    return Plan(
        rules=settings.rules,
        seed=settings.seed,
        requests=LONG_REQUESTS if settings.long else settings.requests,
        seconds=settings.time,
        unshrunk=unshrunk,
        jobs=settings.jobs,
        address=settings.address,
        laws=settings.properties,
        search=settings.search,
        exit_first=settings.exitfirst,
    )


def _workload(plan: Plan, link: Link, *, advise_jobs: bool) -> Workload:
    rule_sets = len(plan.rules or claimed_rules(link.hello))
    advice = "--time {seconds} or --requests {requests} would end it in about a minute"
    if rule_sets > 1:
        advice += f"; --rules picks among its {rule_sets} rule sets"
    if advise_jobs:
        advice += "; --jobs N shares it among N adapters, if each has a game of its own"
    requests = plan.requests or (math.inf if plan.seconds else DEFAULT_REQUESTS)
    warm_up = _TO_LEARN_HABITS if link.takes_ahead else 0
    return Workload(requests, plan.seconds or math.inf, rule_sets, f"{advice}.", warm_up)


def _how_to_repeat(settings: Settings) -> Iterator[str]:
    flags = ["--long"] if settings.long else []
    for name in ("requests", "jobs", "search"):
        if (value := getattr(settings, name)) != getattr(Settings(), name):
            flags.append(f"--{name} {value}")
    if settings.time:
        yield "With --time the clock can end the search, so the seed need not repeat this run."
    elif flags:
        yield f"To repeat this run, the seed needs {' '.join(flags)}."


def _entries(path: str | None, laws: Collection[str], *, rewrite: bool) -> list[Known]:
    is_new = rewrite and path is not None and not os.path.lexists(path)
    return read_baseline(path, laws) if path and not is_new else []


def _require_folder(path: str) -> None:
    """Refuse a folder in which no game could be saved, without making it."""
    folder = Path(path).absolute()
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    try:
        require_writable(nearest / "game.jsonl")
    except InputError:
        cause = "cannot be written" if os.path.isdir(nearest) else "is not a folder"  # noqa: PTH112
        problem = f"{place(path)}: games cannot be saved there: {place(nearest)} {cause}."
        raise InputError(problem) from None


def _select(result: Result, settings: Settings, counted: Collection[str]) -> Result:
    """Leave out the rules that do not count, and note whether the rest can stand as a verdict."""
    error, notes = _shortfall(result, counted), result.notes
    if hidden := [failure.rule for failure in result.failures if failure.rule not in counted]:
        notes = (f"Broken, but {LEFT_OUT}: {rule_ranges(hidden)}.", *notes)
    chosen = {"only": settings.only, "skip": settings.skip}
    left_out = RuleResult("not-applicable", reason=LEFT_OUT)
    return attrs.evolve(
        without_unjudged(result, lambda each: each.law is not None and each.law not in counted),
        rules={rule: each if rule in counted else left_out for rule, each in result.rules.items()},
        failures=tuple(failure for failure in result.failures if failure.rule in counted),
        selection={flag: names for flag, names in chosen.items() if names},
        notes=notes,
        shortfall=error,
    )


def _shortfall(result: Result, counted: Collection[str]) -> str | None:
    """Why this run cannot pass, even if none of its failures counts."""
    if (result.error and result.shortfall) or result.partial:
        return result.shortfall
    met = {rule for rule, each in result.rules.items() if each.checks}
    if not any(rule.startswith(("5.", "6.")) for rule in met) and result.failures:
        broken = rule_ranges(failure.rule for failure in result.failures)
        return f"Nothing could be judged: no game came as far as a move (broken: {broken})."
    if met.isdisjoint(counted):
        return "Nothing could be judged: no selected rule was reached."
    return result.shortfall


def _unreached(result: Result) -> dict[str, str]:
    return {
        rule: f"not reached, which --require-reached forbids: {outcome.reason}"
        for rule, outcome in result.rules.items()
        if outcome.status == "not-reached" and not result.excuses(rule)
    }


def _save_new(result: Result, settings: Settings) -> Result:
    """A folder that cannot be written costs no result: the games then go to a temporary one."""
    file = Path(settings.file or "")
    home = file.parent if file.is_file() else Path()
    folder = settings.failures or str(home / DEFAULT_FAILURES)
    try:
        return with_saved(result, folder)
    except InputError as error:
        note = f"{error} The failures were not saved."
        with suppress(InputError, OSError):
            folder = tempfile.mkdtemp(prefix=f"{DEFAULT_FAILURES}-")
            result, note = with_saved(result, folder), f"{error} The games are in {place(folder)}."
        return attrs.evolve(result, notes=(note, *result.notes))
