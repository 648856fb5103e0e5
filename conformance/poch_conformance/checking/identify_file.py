"""Finds the rule set that a transcript or a file of records was played by."""

import attrs

from poch_conformance.checking.identify_house_rules import add_house_rules_of_games
from poch_conformance.diagnosis.parts import judge
from poch_conformance.errors import InputError
from poch_conformance.files import FilePath
from poch_conformance.identify.findings import Identification, identify_transcript
from poch_conformance.identify.from_records import identify_records
from poch_conformance.protocol.account import Account, UnusableFile
from poch_conformance.records.read import Records, read_games
from poch_conformance.referee.referee import Referee


def identify_file(path: FilePath) -> Identification:
    account = Account(path)
    games = read_games(account, needs_rules=False)
    try:
        if isinstance(games, Records):
            found = identify_records(games.games, account)
        else:
            found = add_house_rules_of_games(identify_transcript(games))
            account.asked_at = 0
            if not found.partial:  # a game counts only if the rule set that was found can follow it
                judge(Referee(found.rules, keeps_passages=False), found.exchanges, account)
    except InputError as error:
        if isinstance(error, UnusableFile) or not account.counts:
            raise
        account.leave("file", 0, str(error), account.given)
        raise UnusableFile(account, str(error)) from None
    return attrs.evolve(found, unjudged=account.closed(), unjudged_counts=dict(account.counts))
