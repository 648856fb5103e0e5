"""Two faults in one engine, of which a baseline knows the first."""

import tempfile
from pathlib import Path
from random import Random

import attrs

from poch_conformance.ci.run import run_check
from poch_conformance.ci.settings import Settings
from poch_conformance.diagnosis.splitting import splitting_games
from poch_conformance.diagnosis.watcher import misreadings_of
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.misreadings.played_rules import with_misreadings
from poch_conformance.protocol.adapter import LocalLink
from support.faults import Faulty
from support.mixtures import uncatalogued


@attrs.frozen
class Pair:
    """`alarms` are the seeds on which the first fault alone fails, and the rules that it fails."""

    first: str
    second: str
    entries: list[str]
    alarms: list[tuple[int, list[str]]]
    is_caught: bool
    is_named_as_unchecked: bool


def draws(seed):
    """Pairs in which the second fault still changes a reply. Every third is under one rule."""
    chance = Random(f"pair {seed}")
    while True:
        first = chance.choice(list(known_misreadings().values()))
        playable = [each for each in misreadings_of(first.rules) if each.rule[0] not in "89"]
        others = [e for e in playable if e is not first and (seed % 3 or e.rule == first.rule)]
        if first in playable and others:
            second = chance.choice(others)
            both, alone = (with_misreadings(first.rules, e) for e in ([first, second], [first]))
            if any(splitting_games(both, [alone])):
                yield first, second


def try_pair(seed, requests, seeds_alone):
    """With an odd seed, the first fault is taken out of the catalogue."""
    pairs = draws(seed)
    while True:
        first, second = next(pairs)
        with tempfile.TemporaryDirectory() as folder, uncatalogued([first.id][: seed % 2]):
            written = _checked([first], folder, 0, 2 * requests, rewrite=True)
            if not written.passed or not written.known:  # it was not found, or is everywhere
                continue
            alone = {each: _checked([first], folder, each, requests) for each in seeds_alone}
            both = _checked([first, second], folder, 100, 2 * requests)
        unchecked = {rule for entry in both.known for rule in entry.unchecked}
        return Pair(
            f"{first.rule} {first.id}",
            f"{second.rule} {second.id}",
            [f"{e.rule} {'explained' if e.plays else 'pinned'}" for e in written.known],
            [(s, [f.rule for f in r.new_faults]) for s, r in alone.items() if not r.passed],
            not both.passed,
            second.rule in unchecked,
        )


def _checked(faults, folder, seed, requests, rewrite=False):
    files = {"baseline": str(Path(folder, "known.toml")), "failures": folder}
    settings = Settings(seed=seed, requests=requests, **files)
    return run_check(lambda: LocalLink(Faulty(faults[0].rules, faults)), settings, rewrite=rewrite)
