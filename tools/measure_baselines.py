"""Measures whether a baseline excuses its own fault, and no other.

Run with `make power-baselines`. Exits 1 if a target is missed.
"""

import argparse
import sys
from functools import partial

from support.pairs import Pair, try_pair
from support.trials import on_every_core

PAIRS, MOST_MISSED, SEEDS_ALONE = 60, 2, range(1, 6)


def _attempt(requests: int, seed: int) -> Pair:
    pair: Pair = try_pair(seed, requests, SEEDS_ALONE)
    if pair.alarms or not pair.is_caught:
        print(f"  pair {seed}: {pair}")
    return pair


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="*", type=int, help="only the pairs with these numbers")
    about = "for the first fault alone; twice as many to write the baseline, and for both faults"
    parser.add_argument("--requests", type=int, default=3000, help=about)
    args = parser.parse_args()
    pairs: list[Pair] = on_every_core(partial(_attempt, args.requests), args.pairs or range(PAIRS))
    quiet, missed = sum(not e.alarms for e in pairs), [e for e in pairs if not e.is_caught]
    named = sum(each.is_named_as_unchecked for each in missed)
    print(
        f"{len(pairs)} pairs: the first fault alone passes on every seed in {quiet},"
        f" and both together fail in {len(pairs) - len(missed)}."
        f" In {named} of the other {len(missed)}, the second's rule is named as unchecked."
    )
    return quiet < len(pairs) or len(missed) > MOST_MISSED or named < len(missed)


if __name__ == "__main__":
    sys.exit(main())
