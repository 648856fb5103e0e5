"""Game records of an engine with two faults, and what an audit makes of them."""

import tempfile
from pathlib import Path
from random import Random

import attrs

from poch_conformance import audit
from poch_conformance.diagnosis.watcher import misreadings_of
from poch_conformance.misreadings.pairs import clash
from poch_conformance.misreadings.played_rules import with_misreadings
from poch_conformance.protocol.account import Account
from poch_conformance.records.judge import RecordJudge
from poch_conformance.records.read import read_games
from poch_conformance.referee.evidence import Evidence
from poch_ref.options import BASES
from support.computer_players import app_log, write_records
from support.mixtures import uncatalogued


@attrs.frozen
class Audited:
    """`blamed` has each failure's rule and then its candidates."""

    faults: list[str]
    broken: list[str]
    blamed: list[list[str]]
    passed: list[str]

    @property
    def blames_without_doubt(self):
        return any(len(rules) == 1 and rules[0] not in self.broken for rules in self.blamed)

    @property
    def is_near(self):
        return all({*rules[:3]} & {*self.broken} for rules in self.blamed)


def _fails(path, rules):
    records = read_games(Account(path), needs_rules=False).games
    steps = (step for each in records for step in RecordJudge(each, rules, Evidence()).steps())
    return any(wrong for _, wrong in steps)


def try_records(seed):
    """Pairs are drawn until both faults show in the file. With an odd seed, one is uncatalogued."""
    chance = Random(f"records {seed}")
    rules = chance.choice(list(BASES.values()))
    playable = [each for each in misreadings_of(rules) if each.rule[0] not in "89"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.jsonl")
        while True:
            pair = chance.sample(playable, 2)
            if pair[0].rule != pair[1].rule and not clash(*pair):
                write_records(path, app_log(rules, pair, games=16))
                if all(_fails(path, with_misreadings(rules, [each])) for each in pair):
                    break
        with uncatalogued([each.id for each in pair[: seed % 2]]):
            result = audit(path)
    broken = [each.rule for each in pair]
    return Audited(
        [each.id for each in pair],
        broken,
        [[f.rule, *f.candidates] for failure in result.failures for f in failure.faults],
        [rule for rule in broken if result.rules[rule].status == "pass"],
    )
