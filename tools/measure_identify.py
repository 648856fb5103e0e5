"""Measures `poch identify` on random hidden rule sets. Run it with tests/ on PYTHONPATH."""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median
from time import process_time

from poch_conformance.identify.findings import REQUESTS
from support.hidden import Score, hidden_rules, score

LEAST_SHARE_WITHOUT_ABILITIES = 0.8
BARE_REQUESTS = 4000  # fewer than the command's own default, to keep the measurement short


def report(title: str, scores: list[Score]) -> float:
    """Print the figures, and give the share of the options with an effect that were decided."""
    effective = sum(len(each.effective) for each in scores)
    left = Counter(name for each in scores for name in each.undecided)
    share = 1 - left.total() / effective
    requests = [each.requests for each in scores]
    print(f"{title}: {len(scores)} rule sets, {effective:,} options with an effect")
    print(f"  written rule set is the hidden one: {sum(not each.missed for each in scores)}")
    print(f"  decided: {share:.1%}; wrongly: {sum(len(each.wrong) for each in scores)}")
    print(f"  undecided: {', '.join(f'{name} {n}' for name, n in left.most_common()) or 'none'}")
    print(f"  requests: median {median(requests):,.0f}, most {max(requests):,}")
    print(f"  CPU: {sum(each.seconds for each in scores):.0f} s", flush=True)
    return share


def timed(number: int, *, bare: bool, requests: int, verbose: bool) -> Score:
    started = process_time()
    result = score(hidden_rules(number), seed=number, bare=bare, requests=requests)
    result = result._replace(seconds=process_time() - started)
    if verbose:
        print(number, "bare" if bare else "able", result, file=sys.stderr)
    return result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rule-sets", type=int, default=100)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first rule set")
    parser.add_argument("--bare-requests", type=int, default=BARE_REQUESTS)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--verbose", action="store_true", help="print each rule set's score")
    args = parser.parse_args()
    run = partial(timed, verbose=args.verbose)
    numbers = range(args.first, args.first + args.rule_sets)
    with ProcessPoolExecutor(args.jobs) as pool:
        full = list(pool.map(partial(run, bare=False, requests=REQUESTS), numbers))
        report("All abilities", full)
        bare = list(pool.map(partial(run, bare=True, requests=args.bare_requests), numbers))
        share = report("No ability", bare)
    misses = [
        f"rule set {number}: {', '.join(names)}"
        for number, able, unable in zip(numbers, full, bare, strict=True)
        if (names := [*able.missed, *able.wrong, *unable.wrong])
    ]
    if share < LEAST_SHARE_WITHOUT_ABILITIES:
        misses.append(f"{share:.1%} decided with no ability")
    for miss in misses:
        print(f"MISSED {miss}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
