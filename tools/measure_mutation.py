"""Mutate all of poch_ref, and run the suite against each mutant. Needs the `measure` extra.

The default run of `poch check` is recorded once for each rule set. A mutant is sent the games
that run its statement, and the referee judges the first reply that differs. If it differs only
in ways that the referee allows, it gets a whole live check as well. A survivor must be listed in
tools/mutation/survivors.toml: the exit status is 1 if one is not, or if an entry is out of date.
"""

import argparse
import gc
import math
import multiprocessing
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, TypeVar, get_args

from mutation.engine import load_engine
from mutation.mutants import SOURCES, Mutant, mutants_of
from mutation.recording import Recording, record
from mutation.rule_sets import RULE_SETS
from mutation.store import Store, fingerprint
from mutation.survivors import problems, read_survivors
from mutation.trial import Fate, MutantVerdict, try_apart

import poch_conformance
from poch_conformance.checking.check import DEFAULT_REQUESTS
from poch_conformance.spec.examples import load_examples
from poch_ref import RuleSet

T = TypeVar("T")

TOOL = Path(__file__).with_name("mutation")
SUITE = Path(*poch_conformance.__path__)
# A short trial comes first. Else a mutant that refuses one rule set would play every recorded game
# of the others before the live check that kills it.
FIRST_REQUESTS = 4000

_work: Callable[[Any], Any]  # what forked workers inherit, since it is too big to send them


class Measurement:
    """One seed's work, kept in `cache`. A change to the reference or the suite starts it afresh."""

    def __init__(self, cache: Path, seed: int, jobs: int) -> None:
        self.seed, self.jobs = seed, jobs
        mutating = fingerprint([TOOL / "mutants.py"], SOURCES, version("cosmic-ray"))
        suite = SUITE.rglob("*.py")
        recording = [*suite, TOOL / "engine.py", TOOL / "recording.py"]
        playing = fingerprint(recording, SOURCES, load_examples(), seed, version("hypothesis"))
        self._mutants = Store[list[Mutant]](cache / f"mutants-{mutating}")
        self._recordings = Store[Recording](cache / f"games-{playing}")
        judging = fingerprint([TOOL / "trial.py"], playing)
        self._verdicts = Store[tuple[Sequence[RuleSet], float, MutantVerdict]](
            cache / f"fates-{judging}"
        )
        self.recordings: list[Recording] = []

    def mutants(self) -> list[Mutant]:
        def of(module: str) -> list[Mutant]:
            return self._mutants.get_or_make(module, lambda: [*mutants_of(module, SOURCES[module])])

        return [mutant for each in self.spread("modules", of, list(SOURCES)) for mutant in each]

    def record(self) -> None:
        def of(rules: RuleSet) -> Recording:
            return self._recordings.get_or_make(rules, partial(record, rules, self.seed))

        self.recordings = list(self.spread("rule sets", of, RULE_SETS))
        load_engine({})  # compiles once what every trial needs
        gc.freeze()  # or each forked trial would copy the heap, by looking at it
        control = self.verdict(Mutant("no change", "game", SOURCES["game"], None), DEFAULT_REQUESTS)
        if control.fate != "survived" or control.detail:
            raise RuntimeError(f"The unmutated engine does not repeat its games: {control}")

    def verdict(self, mutant: Mutant, requests: float) -> MutantVerdict:
        if known := self._verdicts.get(mutant):
            rule_sets, tried, verdict = known
            if verdict.fate != "survived" and verdict.rules in (None, *RULE_SETS):
                return verdict
            if rule_sets == RULE_SETS and (verdict.complete or tried >= requests):
                return verdict
        verdict = try_apart(mutant, self.recordings, requests)
        return self._verdicts.put(mutant, (RULE_SETS, requests, verdict))[2]

    def spread(self, what: str, work: Callable[[Any], T], items: Sequence[Any]) -> Iterator[T]:
        global _work
        _work = work
        with multiprocessing.get_context("fork").Pool(self.jobs) as pool:
            for done, result in enumerate(pool.imap(_call, items), 1):
                if done % 200 == 0 or done == len(items):
                    print(f"{done} of {len(items)} {what}", file=sys.stderr, flush=True)
                yield result


def _call(item: object) -> Any:
    return _work(item)


def summary(verdicts: Mapping[str, MutantVerdict], listed: Mapping[str, str]) -> Iterator[str]:
    fates = Counter(verdict.fate for verdict in verdicts.values())
    for fate in get_args(Fate):
        yield f"{fates[fate]:6}  {fate}"
    alive = (name for name, verdict in verdicts.items() if verdict.fate == "survived")
    for group, count in Counter(listed.get(name, "NOT LISTED") for name in alive).most_common():
        yield f"{count:12}  {group}"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("words", nargs="*", metavar="TEXT", help="only the mutants whose names hold such a text")
    add("--jobs", type=int, default=1, help="processes to use")
    add("--seed", type=int, default=1, help="the suite's seed")
    add("--cache", type=Path, default=TOOL.parents[1] / "build/mutation", help="for work done")
    add("--verbose", action="store_true", help="print each mutant's fate")
    for kind, default in (("listed", DEFAULT_REQUESTS), ("unlisted", math.inf)):
        purpose = f"the most recorded requests for each {kind} mutant (default: {default})"
        add(f"--{kind}", metavar="N", type=float, default=default, help=purpose)
    try:
        version("cosmic-ray")
    except PackageNotFoundError:
        parser.error("cosmic-ray is missing: pip install -e '.[measure]'")
    return parser.parse_args()


def main() -> int:
    args, listed = arguments(), read_survivors()
    run = Measurement(args.cache, args.seed, args.jobs)
    every = run.mutants()
    chosen = [each for each in every if any(text in each.name for text in args.words or [""])]
    if not chosen:
        sys.exit("No mutant has such a name.")
    run.record()

    def judge(mutant: Mutant) -> tuple[str, MutantVerdict]:
        requests = args.listed if mutant.name in listed else args.unlisted
        verdict = run.verdict(mutant, min(requests, FIRST_REQUESTS))
        return mutant.name, run.verdict(mutant, requests) if verdict.fate == "survived" else verdict

    verdicts = dict(run.spread("mutants", judge, chosen))
    for name, verdict in verdicts.items() if args.verbose else ():
        print(f"{verdict.fate}: {name}  [{verdict.detail}]")
    print(
        f"{len(verdicts)} mutants (cosmic-ray {version('cosmic-ray')}, and strings),"
        f" {len(RULE_SETS)} rule sets, seed {args.seed}",
        *summary(verdicts, listed),
        sep="\n",
    )
    found = list(problems({each.name: verdicts.get(each.name) for each in every}, listed))
    print(*found, f"{len(found)} problems.", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
