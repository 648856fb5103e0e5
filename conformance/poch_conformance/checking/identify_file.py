"""Finds the rule set that a transcript or a file of records was played by."""

from poch_conformance.checking.identify_house_rules import add_house_rules_of_games
from poch_conformance.files import FilePath
from poch_conformance.identify.findings import Identification, identify_transcript
from poch_conformance.identify.from_records import identify_records
from poch_conformance.records.read import Records, read_games


def identify_file(path: FilePath) -> Identification:
    notes: list[str] = []
    if isinstance(games := read_games(path, notes.append), Records):
        return identify_records(games.games, notes)
    return add_house_rules_of_games(identify_transcript(games, notes))
