"""Checks the independent engine's views and computer players: `make power-privacy`.

Give ids, such as s07 or p3, to check only those.
"""

import json
import subprocess
import sys
from collections import Counter
from typing import Any

from poch_conformance.checking.check import Plan, check_link
from poch_conformance.protocol.child import ChildLink
from poch_conformance.protocol.rulesets import rules_from_json
from support.leaks import ADAPTER
from support.trials import on_every_core

HONEST_RUNS, HONEST_REQUESTS = 40, 6000


def listed(kind: str) -> list[dict[str, Any]]:
    entries = json.loads(subprocess.check_output([*ADAPTER, f"--list-{kind}s"]))
    return [
        each | {"kind": kind, "is_faulty": each.get("leaks") or each.get("peeks") or False}
        for each in entries
        if each["id"] in sys.argv[1:] or not sys.argv[1:]
    ]


def outcome(run: tuple[dict[str, Any], int, int | None]) -> str:
    """The status of 2.13, or "fail" if any rule is broken."""
    entry, seed, requests = run
    flags = [f"--{entry['kind']}", entry["id"], *["--humans", "0"] * (entry["kind"] == "player")]
    rules = rules_from_json(entry.get("rules", {"base": "modern"}))
    with ChildLink([*ADAPTER, *flags]) as link:
        result = check_link(link, Plan(rules=[rules], seed=seed, requests=requests))
    status = "fail" if result.failures else result.rules["2.13"].status
    print(entry["id"], "faulty" if entry["is_faulty"] else "honest", status, flush=True)
    return status


def main() -> int:
    entries = listed("shape") + listed("player")
    runs: list[tuple[dict[str, Any], int, int | None]] = [(each, 1, None) for each in entries]
    honest = [each for each in entries if each["kind"] == "player" and not each["is_faulty"]]
    for seed in range(HONEST_RUNS if honest else 0):
        runs.append((honest[seed % len(honest)], seed, HONEST_REQUESTS))
    counts = Counter(
        (entry["kind"], entry["is_faulty"], requests or 0, status)
        for (entry, _, requests), status in zip(runs, on_every_core(outcome, runs), strict=True)
    )
    for (kind, is_faulty, requests, status), count in sorted(counts.items()):
        budget = f"{requests:,} requests" if requests else "default budget"
        print(f"{'faulty' if is_faulty else 'honest'} {kind}s, {budget}: {count} {status}")
    wrong = [(True, "pass"), (False, "fail")]
    return int(any((is_faulty, status) in wrong for _, is_faulty, _, status in counts))


if __name__ == "__main__":
    sys.exit(main())
