"""Measure what the vectors catch: `PYTHONPATH=tests python tools/measure_vectors.py`.

Each catalogued misreading meets the vectors of the rule set that the catalogue names for it, once
without `legal` in its states, and if need be once with. The vectors of each base also meet every
other misreading of a rule that applies, and every valid change of one option; one that passes is
a miss if a check finds it. The exit status is 1 on a miss, a false alarm or a file that is too big.
"""

import argparse
import json
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module

from poch_conformance.checking.check import check
from poch_conformance.diagnosis.differences import differences_near, go_together
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.protocol.adapter import Adapter
from poch_conformance.protocol.rulesets import changed_options, describe, option_line
from poch_conformance.vectors.choose import make_vectors
from poch_ref import RuleSet
from support.vector_runner import Runner

MOST_BYTES = 1_000_000
CHECKED = 8000  # requests


def engine(rules: RuleSet, *misreadings: object, **habits: object) -> Adapter:
    adapter: Adapter = import_module("support.faults").Faulty(rules, misreadings, **habits)
    return adapter


def neighbours(rules: RuleSet) -> Iterator[tuple[str, Callable[[], Adapter]]]:
    """Engines that may or may not play otherwise under these rules."""
    for each in differences_near(rules):
        if each.misreading and each.misreading.rules != rules:
            yield each.misreading.id, partial(engine, rules, each.misreading)
        elif each.value is not None and go_together(plays := each.applied_to(rules)):
            yield option_line(each.name, each.value), partial(engine, rules, plays=plays)


def measure(rules: RuleSet, names: Sequence[str], *, widely: bool) -> tuple[list[str], list[str]]:
    """What fails the measurement for this rule set, and the lines that report on it."""
    started = time.process_time()
    text = make_vectors(rules)
    seconds, vectors = time.process_time() - started, json.loads(text)

    def failure(adapter: Adapter) -> str | None:
        return Runner(vectors, adapter).first_failure()

    problems = [f"{len(text)} bytes"] if len(text) >= MOST_BYTES else []
    if alarm := failure(engine(rules, forced="sometimes", legal=False)):
        problems.append(f"a correct engine fails {alarm}")
    lines = [
        f"{describe(rules)}: {len(names)} misreadings, {len(vectors['games'])} games,"
        f" {len(text) // 1000} kB, {seconds:.1f} s"
    ]
    for name in names:
        misreading = known_misreadings()[name]
        if not failure(engine(rules, misreading, legal=False)):
            if failure(engine(rules, misreading)):
                lines.append(f"  caught only by `legal`: {name}")
            else:
                problems.append(f"missed {misreading.rule} {name}")
    if widely and not changed_options(rules):
        others = dict(neighbours(rules))
        passed = [name for name, make in others.items() if not failure(make())]
        shown = [n for n in passed if not check(others[n](), seed=1, requests=CHECKED).passed]
        problems += [f"missed {name}" for name in shown]
        lines.append(
            f"  of {len(others)} other misreadings and option changes, {len(passed)} pass,"
            f" and a check finds {len(shown)} of those"
        )
    return problems, lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1, help="processes to use")
    parser.add_argument("names", nargs="*", metavar="ID", help="only these misreadings")
    args = parser.parse_args()
    by_rules: defaultdict[RuleSet, list[str]] = defaultdict(list)
    for name in args.names or known_misreadings():
        by_rules[known_misreadings()[name].rules].append(name)
    total, run = 0, partial(measure, widely=not args.names)
    with ProcessPoolExecutor(args.jobs) as pool:
        for problems, lines in pool.map(run, by_rules, by_rules.values()):
            print(*lines, *(f"  FAIL {problem}" for problem in problems), sep="\n", flush=True)
            total += len(problems)
    tried = sum(map(len, by_rules.values()))
    print(f"{tried} misreadings under {len(by_rules)} rule sets: {total} problems.")
    return 1 if total else 0


if __name__ == "__main__":
    sys.exit(main())
