"""Measure speed against yardsticks taken in the same run. Needs the `measure` extra.

Everything is timed by the clock, so use a quiet machine. The measurements take three turns, and
each figure is their median; the large audit and the memory of `identify` are measured once. The
exit status is 1 if a full run misses a target.
"""

import argparse
import os
import platform
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmark import rates
from benchmark.commands import POCH, Run, checked, judged, timed
from benchmark.transcripts import write_games

from poch_ref.options import BASES


class Effort(NamedTuple):
    turns: int
    seconds: float  # for each rate
    budget: tuple[str, ...]  # flags for `poch check`
    megabytes: int  # of the smaller transcript; the larger has ten times as many


FULL = Effort(turns=3, seconds=0.7, budget=(), megabytes=20)
QUICK = Effort(turns=1, seconds=0.3, budget=("--requests", "4000"), megabytes=1)

Figures = Iterator[tuple[str, float]]

_STARTS = 4


class Figure(NamedTuple):
    what: str
    ours: float
    yardstick: str
    theirs: float
    least: float | None = None
    most: float | None = None

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    @property
    def missed(self) -> bool:
        return self.ratio < (self.least or 0) or self.ratio > (self.most or self.ratio)

    def __str__(self) -> str:
        ours, theirs = (f"{n:,.{0 if n >= 1000 else 1}f}" for n in (self.ours, self.theirs))
        target = f"at least {self.least:g}" if self.least else ""
        target = f"at most {self.most:g}" if self.most else target
        outcome = "MISSED" if self.missed else "met" if target else ""
        cells = self.what, ours, self.yardstick, theirs, f"{self.ratio:.2f}", target, outcome
        return f"| {' | '.join(cells)} |"


def one_turn(folder: Path, effort: Effort, releases: Mapping[str, str], seed: int) -> Figures:
    for base, rules in BASES.items():
        yield base, rates.per_second(rates.reference_decisions(rules), effort.seconds)
    yield "rlcard", rates.per_second(rates.rlcard_decisions(), effort.seconds)
    yield "pipe", rates.per_second(rates.round_trips(), effort.seconds)
    for age, poch in releases.items():
        yield from of(f"{age} check", checked(folder, f"--seed={seed}", *effort.budget, poch=poch))
    yield "pipe", rates.per_second(rates.round_trips(), effort.seconds)
    for age, poch in releases.items():
        yield from of(f"{age} audit", judged(folder, "audit", "small.jsonl", poch=poch))
    for _ in range(_STARTS):
        yield "help", timed(folder, POCH, "--help").seconds * 1000
        yield "python", timed(folder, sys.executable, "-c", "pass").seconds * 1000


def of(name: str, run: Run) -> Figures:
    yield f"{name} rate", run.rate
    yield f"{name} seconds", run.seconds
    yield f"{name} memory", run.megabytes


def every_figure(folder: Path, effort: Effort, earlier: str) -> Figures:
    write_games(folder / "small.jsonl", effort.megabytes * 10**6)
    write_games(folder / "large.jsonl", effort.megabytes * 10**7)
    checked(folder, "--requests", "1000")  # compiles the bytecode
    releases = {"earlier": earlier, "new": POCH}
    for turn in range(effort.turns):
        print(f"turn {turn + 1} of {effort.turns}", file=sys.stderr)
        yield from one_turn(folder, effort, releases, seed=turn + 1)
        releases = dict(reversed(releases.items()))
    yield from of("large audit", judged(folder, "audit", "large.jsonl"))
    for name, share in (("short", 0.025), ("long", 0.25)):
        write_games(folder / "one.jsonl", int(effort.megabytes * share * 10**6), BASES["modern"])
        yield from of(name, timed(folder, POCH, "identify", "--transcript", "one.jsonl"))


def medians(figures: Figures) -> dict[str, float]:
    taken = defaultdict(list)
    for name, figure in figures:
        taken[name].append(figure)
    return {name: median(each) for name, each in taken.items()}


def rows(got: Mapping[str, float], effort: Effort) -> Iterator[Figure]:
    def row(what: str, ours: str, yardstick: str, theirs: str, **target: float) -> Figure:
        return Figure(what, got[ours], yardstick, got[theirs], **target)

    for base in BASES:
        yield row(f"reference, {base}, decisions/s", base, "rlcard", "rlcard", least=1)
    small, large = f"{effort.megabytes} MB", f"{effort.megabytes * 10} MB"
    for verb, what, aim in (("check", "check", 0.5), ("audit", f"audit of {small}", 2)):
        seconds = f"new {verb} seconds", "earlier commit", f"earlier {verb} seconds"
        yield row(f"{what}, seconds", *seconds, most=0.5)
        yield row(f"{what}, requests/s", f"new {verb} rate", "bare round trips", "pipe", least=aim)
    for unit, figure, most in (("seconds", "seconds", 11), ("peak MB", "memory", 1.1)):
        figures = f"large audit {figure}", f"of {small}", f"new audit {figure}"
        yield row(f"audit of {large}, {unit}", *figures, most=most)
    identify = f"identify on {effort.megabytes / 4:g} MB, peak MB"
    yield row(identify, "long memory", "on a tenth", "short memory", most=1.2)
    yield row("`poch --help`, ms", "help", "`python -c pass`", "python", most=5)


def machine() -> str:
    facts = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", facts.read_text()) if facts.exists() else None
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB,"
        f" {platform.system()}, load {os.getloadavg()[0]:.1f} at the start;"
        f" {platform.python_implementation()} {platform.python_version()},"
        f" rlcard {version('rlcard')}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="small sizes, only to try the tool")
    parser.add_argument("earlier", type=Path, help="the `poch` command of an earlier commit")
    args = parser.parse_args()
    effort, earlier = QUICK if args.quick else FULL, str(args.earlier.absolute())
    try:
        print(machine(), end="\n\n", flush=True)
    except PackageNotFoundError as error:
        parser.error(f"{error.name} is missing: pip install -e '.[measure]'")
    with TemporaryDirectory() as folder:
        table = list(rows(medians(every_figure(Path(folder), effort, earlier)), effort))
    print("| what | figure | against | figure | ratio | target | |")
    print("| --- | ---: | --- | ---: | ---: | --- | --- |", *table, sep="\n")
    if effort is QUICK:
        print("\nStart-up outweighs the work at these sizes: only a full run tests the targets.")
    return int(effort is FULL and any(row.missed for row in table))


if __name__ == "__main__":
    sys.exit(main())
