"""Time whole commands by turns with those of an earlier commit. Needs the `measure` extra.

Everything is timed by the clock, so use a quiet machine. Name parts to run only those. The exit
status is 1 if a target is missed.
"""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmark import rates
from benchmark.commands import EXAMPLE, Run, judged, serving, timed
from benchmark.transcripts import write_games, write_records

from poch_ref.options import BASES

TURNS = 3
REQUESTS, HTTP_REQUESTS, HTTP_DELAY = 50_000, 20_000, 5  # the last in milliseconds
INDEPENDENT = ("node", str(Path(__file__).parents[1] / "tests/independent/adapter.js"))
FILES = {"transcript": (write_games, 10**7), "records": (write_records, 10**6)}  # and their bytes


class Bench(NamedTuple):
    """`new` and `earlier` are `poch` commands that were installed in the same way."""

    folder: Path
    new: str
    earlier: str
    faults: int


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


def by_turns(commands: Mapping[str, Callable[[], Run]]) -> dict[str, Run]:
    """The median run of each command. The order is reversed after each turn."""
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    for turn in range(TURNS):
        for name in list(commands)[:: -1 if turn % 2 else 1]:
            runs[name].append(commands[name]())
    return {name: sorted(each)[TURNS // 2] for name, each in runs.items()}


def check(bench: Bench) -> Iterator[Figure]:
    run = partial(judged, bench.folder, "check", "--seed=1", f"--requests={REQUESTS}", "--")
    runs = by_turns(
        {
            "earlier": partial(run, *EXAMPLE, "plain", poch=bench.earlier),
            "plain": partial(run, *EXAMPLE, "plain", poch=bench.new),
            "ahead": partial(run, *EXAMPLE, "ahead", poch=bench.new),
        }
    )
    for kind, most in (("plain", 0.5), ("ahead", 0.25)):
        ours, theirs = runs[kind], runs["earlier"]
        what = f"check of {ours.requests:,} requests, {kind}, seconds"
        as_many = theirs.seconds * ours.requests / theirs.requests
        yield Figure(what, ours.seconds, "earlier commit", as_many, most=most)


def http(bench: Bench) -> Iterator[Figure]:
    seconds = {}
    for kind in ("plain", "ahead"):
        with serving(kind, HTTP_DELAY) as url:
            flags = "--seed=1", f"--requests={HTTP_REQUESTS}", "--url", url
            seconds[kind] = judged(bench.folder, "check", *flags, poch=bench.new).seconds
    what = f"check over HTTP, {HTTP_DELAY} ms late, plain, seconds"
    yield Figure(what, seconds["plain"], "ahead", seconds["ahead"], least=5)


def faults(bench: Bench) -> Iterator[Figure]:
    """Each figure is of the fault with the median ratio."""
    listed = json.loads(subprocess.check_output([*INDEPENDENT, "--list-faults"]))
    plain = [each for each in listed if each.get("batch", 1) == 1]
    first, whole = list[Figure](), list[Figure]()
    for place in range(bench.faults):
        fault = plain[place * len(plain) // bench.faults]
        engine = "--", *INDEPENDENT, "--rules", json.dumps(fault["rules"]), "--fault", fault["id"]
        seconds = []
        for poch, *flags in ([bench.earlier], [bench.new, "-x"], [bench.new]):
            with TemporaryDirectory() as empty:
                words = poch, "check", "--seed=1", *flags, *engine
                seconds.append(timed(Path(empty), *words, status=1).seconds)
        print(fault["id"], *(f"{each:.1f}" for each in seconds), file=sys.stderr)
        what, earlier = f"check of one of {bench.faults} faults", ("earlier commit", seconds[0])
        first.append(Figure(f"{what}, with -x, seconds", seconds[1], *earlier, most=0.1))
        whole.append(Figure(f"{what}, seconds", seconds[2], *earlier, most=0.5))
    yield from (sorted(each, key=lambda e: e.ratio)[len(each) // 2] for each in (first, whole))


def audit(bench: Bench) -> Iterator[Figure]:
    run = partial(judged, bench.folder, "audit", "--jobs=1")
    for kind, (write, size) in FILES.items():
        write(bench.folder / "small.jsonl", size)
        write(bench.folder / "large.jsonl", 10 * size)
        commands = {"earlier": bench.earlier, "new": bench.new}
        runs = by_turns({age: partial(run, "small.jsonl", poch=e) for age, e in commands.items()})
        what, small = f"audit of {size // 10**6} MB, {kind}", runs["new"]
        yield Figure(
            f"{what}, seconds", small.seconds, "earlier commit", runs["earlier"].seconds, most=0.6
        )
        large = run("large.jsonl", poch=bench.new)
        yield Figure("ten times that, peak MB", large.megabytes, what, small.megabytes, most=1.1)


def reference(_: Bench) -> Iterator[Figure]:
    def rate(work: Callable[[], rates.Work]) -> float:
        return median(rates.per_second(work(), 0.7) for _ in range(TURNS))

    peer = rate(rates.rlcard_decisions)
    for base, rules in BASES.items():
        ours = rate(partial(rates.reference_decisions, rules))
        yield Figure(f"reference, {base}, moves a second", ours, "rlcard", peer, least=1)


PARTS = {each.__name__: each for each in (check, http, faults, audit, reference)}


def machine() -> str:
    facts = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", facts.read_text()) if facts.exists() else None
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB,"
        f" {platform.system()}, load {os.getloadavg()[0]:.1f} at the start;"
        f" {platform.python_implementation()} {platform.python_version()}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("new", type=Path, help="the `poch` command of this commit")
    parser.add_argument("earlier", type=Path, help="that of the earlier commit")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--faults", type=int, default=30, help="how many of the 30 to time")
    args = parser.parse_intermixed_args()
    if unknown := [name for name in args.parts if name not in PARTS]:
        parser.error(f"no part is called {unknown[0]}")
    print(machine(), end="\n\n")
    print("| what | figure | against | figure | ratio | target | |")
    print("| --- | ---: | --- | ---: | ---: | --- | --- |", flush=True)
    missed, commands = False, [str(each.absolute()) for each in (args.new, args.earlier)]
    with TemporaryDirectory() as folder:
        for poch in commands:  # compiles the bytecode
            judged(Path(folder), "check", "--requests=1000", "--", *EXAMPLE, "plain", poch=poch)
        bench = Bench(Path(folder), commands[0], commands[1], args.faults)
        for figure in (each for name in args.parts or PARTS for each in PARTS[name](bench)):
            print(figure, flush=True)
            missed |= figure.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
