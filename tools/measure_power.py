"""Measures what the suite catches, whom it blames, and whether it accuses a correct engine.

Run with `make power`. Exits 1 if a target is missed. Name parts to run only those.
"""

import argparse
import json
import statistics
import subprocess
import sys
from collections.abc import Callable, Container
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from poch_conformance import check
from poch_conformance.checking.check import Plan, check_link
from poch_conformance.protocol.child import ChildLink
from support.engines import ONE_AT_A_TIME
from support.faults import all_faults
from support.mixtures import Mixture, try_mixture
from support.trials import Trial, correct_engine, cut_off, on_every_core, try_fault
from support.two_faults import Audited, try_records

INDEPENDENT = ["node", str(Path(__file__).parents[1] / "tests/independent/adapter.js")]
CORRECT_RUNS, MIXTURES = 100, 60
LEAST_MIXTURES = 57
WITH_STRANGERS, LEAST_WITH_STRANGERS = 30, 25
RECORD_FILES, LEAST_RECORD_FILES = 40, 36
REQUESTS_AGAIN = 4000  # for the check of a closest rule set
LEAST_SHARE_CAUGHT = 0.95
LEAST_SHARE_BLAMED = 0.9  # of faults that the suite does not know, or meets without abilities
MEDIAN_REQUESTS = 12


class Budgets(NamedTuple):
    """`cut` ends the search for a single fault so many requests after its first wrong reply."""

    seed: int
    cut: int | None
    correct_requests: int | None  # None is the default budget
    mixture_requests: int | None
    ahead: bool = True  # of the independent engine


def _attempt(budgets: Budgets, bare: bool, name: str) -> Trial:
    trial: Trial = try_fault(name, budgets.seed, None, bare, budgets.cut)
    if not trial.exact or not (bare or trial.replayed == trial.blamed):
        print(f"  {trial}")
    return trial


def _trials(budgets: Budgets, *, bare: bool) -> list[Trial]:
    names = [name for name, fault in all_faults().items() if not (bare and fault.needs)]
    trials: list[Trial] = on_every_core(partial(_attempt, budgets, bare), names)
    print(
        f"known faults, {'no ability' if bare else 'all abilities'}: {len(trials)} faults,"
        f" {sum(bool(each.blamed) for each in trials)} caught,"
        f" {sum(each.rule in each.blamed for each in trials)} under their own rule,"
        f" {sum(each.exact for each in trials)} under no other"
    )
    return trials


def known(budgets: Budgets) -> bool:
    trials = _trials(budgets, bare=False)
    lengths = [length for each in trials for length in each.lengths]
    again, median = sum(len(each.replayed) for each in trials), statistics.median(lengths)
    print(f"  {len(lengths)} saved games, of median {median:g} requests; {again} fail again")
    caught = all(each.blamed or all_faults()[each.fault].slight for each in trials)
    blamed = sum(each.rule in each.blamed for each in trials) >= 0.99 * len(trials)
    return caught and blamed and again == len(lengths) and median <= MEDIAN_REQUESTS


def bare(budgets: Budgets) -> bool:
    trials = _trials(budgets, bare=True)
    return sum(each.rule in each.blamed for each in trials) >= LEAST_SHARE_BLAMED * len(trials)


def _verdict(requests: int | None, seed: int) -> str:
    return check(correct_engine(seed), seed=seed, requests=requests).verdict


def correct(budgets: Budgets) -> bool:
    verdicts = on_every_core(partial(_verdict, budgets.correct_requests), range(CORRECT_RUNS))
    alarms = [seed for seed, verdict in enumerate(verdicts) if verdict != "pass"]
    print(f"correct engines: {len(alarms)} false alarms in {CORRECT_RUNS} runs", *alarms)
    return not alarms


def _mixture(requests: int | None, bare: bool, strangers: int, seed: int) -> Mixture:
    again = 0 if bare else REQUESTS_AGAIN
    outcome: Mixture = try_mixture(seed, requests, bare, strangers, again)
    if requests and (outcome.passed or outcome.unforeseen or (outcome.unnamed and not bare)):
        outcome = try_mixture(seed, None, bare, strangers, again)
    if outcome.passed or outcome.unforeseen or (outcome.unnamed and not bare):
        print(f"  engine {seed}: {outcome}")
    return outcome


def mixed(budgets: Budgets, *, bare: bool = False, strangers: int = 0) -> bool:
    """With `strangers`, each engine also has a fault that is taken out of the catalogue."""
    seeds = range(MIXTURES, MIXTURES + WITH_STRANGERS) if strangers else range(MIXTURES)
    runs = on_every_core(partial(_mixture, budgets.mixture_requests, bare, strangers), seeds)
    named, honest = sum(not e.unnamed for e in runs), sum(not e.passed for e in runs)
    foreseen = sum(not each.unforeseen for each in runs)
    kind = "no ability" if bare else "one uncatalogued" if strangers else "all abilities"
    print(
        f"several differences, {kind}: {len(runs)} engines,"
        f" {named} with every difference named, {honest} with no broken rule passed"
        + ("" if bare else f", {foreseen} whose closest rule set fails only what it said")
    )
    if bare:
        return honest >= LEAST_MIXTURES
    least = LEAST_WITH_STRANGERS if strangers else LEAST_MIXTURES
    return honest == foreseen == len(runs) and named >= least


def records(_: Budgets) -> bool:
    runs: list[Audited] = on_every_core(try_records, range(RECORD_FILES))
    for seed, each in enumerate(runs):
        if each.passed or each.blames_without_doubt or not each.is_near:
            print(f"  file {seed}: {each}")
    passed, sure = sum(bool(e.passed) for e in runs), sum(e.blames_without_doubt for e in runs)
    near = sum(each.is_near for each in runs)
    print(
        f"records with two faults: {len(runs)} files, {passed} with a broken rule passed,"
        f" {sure} with an innocent rule blamed without doubt,"
        f" {near} with a broken rule among each failure's first three"
    )
    return not passed and not sure and near >= LEAST_RECORD_FILES


def _unseen(budgets: Budgets, fault: dict[str, Any]) -> list[str]:
    command = [*INDEPENDENT, "--rules", json.dumps(fault["rules"]), "--fault", fault["id"]]
    command += [] if budgets.ahead else ["--can", ",".join(ONE_AT_A_TIME)]
    with ChildLink(command) as link:
        progress = cut_off(budgets.cut) if budgets.cut else None
        result = check_link(link, Plan(seed=budgets.seed), progress)
    blamed = [failure.rule for failure in result.failures]
    if blamed != [fault["rule"]]:
        print(f"  {fault['id']} breaks {fault['rule']}, blamed {blamed}: {fault['description']}")
    return blamed


def independent(name: str, batches: Container[int], budgets: Budgets) -> bool:
    """Faults of the independent engine, which were written from the spec alone."""
    listed = json.loads(subprocess.check_output([*INDEPENDENT, "--list-faults"]))
    faults = [each for each in listed if each.get("batch", 1) in batches]
    runs = list(zip(faults, on_every_core(partial(_unseen, budgets), faults), strict=True))
    caught = sum(bool(blamed) for _, blamed in runs)
    accepted = sum(not {f["rule"], *f["also"]}.isdisjoint(blamed) for f, blamed in runs)
    innocent = sum(len(b) > 1 and not {*b} <= {f["rule"], *f["also"]} for f, b in runs)
    print(
        f"independent engine, {name} faults: {len(faults)} faults,"
        f" {caught} caught, {sum(f['rule'] in b for f, b in runs)} under their own rule,"
        f" {accepted} under one that their author accepts, {innocent} under an innocent one too"
    )
    enough = caught >= LEAST_SHARE_CAUGHT * len(faults)
    return enough and accepted >= LEAST_SHARE_BLAMED * len(faults)


PARTS: dict[str, Callable[[Budgets], bool]] = {
    "known": known,
    "plain": partial(independent, "plain", [1]),
    "hard": partial(independent, "hard", [2]),
    "mixed": mixed,
    "mixed-uncatalogued": partial(mixed, strangers=1),
    "mixed-bare": partial(mixed, bare=True),
    "records": records,
    "correct": correct,
}
ON_REQUEST: dict[str, Callable[[Budgets], bool]] = {
    "known-bare": bare,
    "third": partial(independent, "third", [3, 4]),
    "fourth": partial(independent, "fourth", [5, 6]),
    "fifth": partial(independent, "fifth", [7, 8]),
}


def main() -> int:
    parts = PARTS | ON_REQUEST
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--seed", type=int, default=1, help="for the single faults")
    parser.add_argument("--uncut", action="store_true", help="give every run the default budget")
    about = "take the ability `ahead` from the independent engine"
    parser.add_argument("--no-ahead", action="store_true", help=about)
    args = parser.parse_args()
    if unknown := [name for name in args.parts if name not in parts]:
        parser.error(f"no part is called {unknown[0]}")
    budgets = Budgets(args.seed, None, None, None)
    if not args.uncut:
        budgets = Budgets(args.seed, 1200, 10_000, 12_000)
        print(
            f"Seed {budgets.seed}. Runs are cut short: for one fault, {budgets.cut:,} requests"
            f" after its first wrong reply; for several, at {budgets.mixture_requests:,} unless"
            f" that falls short; for a correct engine, at {budgets.correct_requests:,}."
        )
    budgets = budgets._replace(ahead=not args.no_ahead)
    missed = [name for name in args.parts or PARTS if not parts[name](budgets)]
    print(f"missed: {', '.join(missed)}" if missed else "every target is met")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
