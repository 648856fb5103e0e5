"""A transcript or a record as the story of its games, each event with its rule."""

from collections.abc import Iterator

from poch_conformance.diagnosis.parts import Bookkeeper
from poch_conformance.diagnosis.repairs import suspects_of
from poch_conformance.protocol.account import Account
from poch_conformance.protocol.messages import Dealt, NewRequest
from poch_conformance.records.judge import RecordJudge, Told, judgeable
from poch_conformance.records.read import Records, read_games
from poch_conformance.referee.evidence import Deviation, Evidence
from poch_conformance.referee.referee import Referee
from poch_conformance.report.case import safe
from poch_conformance.report.commentary import Line
from poch_conformance.report.console import Console
from poch_conformance.report.parting_words import words_of
from poch_conformance.report.story import Story, as_exchanged, as_recorded, holdings, round_end
from poch_conformance.report.words import listed, sentence
from poch_ref import RuleSet

_SUSPECTS_NAMED = 3


def narrate(account: Account, rules: RuleSet | None, console: Console) -> None:
    """Tell each step of the account's file. Where the engine parts from the rules, say so."""
    story, number, rounds = Story(), 0, 0
    for step, found in _judged(account, rules):
        request, reply, line = step.exchange
        if isinstance(request, NewRequest) and not (found and found[0].step):
            number, rounds = number + 1, 0
            console.heading(f"Game {number}", f"line {line}")
        elif isinstance(reply, Dealt):
            rounds += 1
            console.heading(f"Game {number}, round {rounds}", f"line {line}")
        if found:
            story.due(step)  # so that it knows the cards; the reference's events did not happen
            first, *rest = as_recorded(step) if found[0].step else as_exchanged(step)
            hands = holdings(reply) if isinstance(reply, Dealt) else []
            console.story([first, *map(Line, hands), *rest])
            console.story([_fault(each, line) for each in found], "bold red")
            continue
        console.story(story.tell(step))
        if step.games and step.games[-1].turn is None and not isinstance(request, NewRequest):
            console.story([round_end(step.games[-1])])


def _judged(account: Account, fixed: RuleSet | None) -> Iterator[Told]:
    games = read_games(account, needs_rules=fixed is None)
    if isinstance(games, Records):
        for record, rules in judgeable(games.games, fixed, account):
            yield from RecordJudge(record, rules, Evidence()).steps()
    else:
        referee, bookkeeper = Referee(fixed), Bookkeeper(account)
        for exchange in games:
            yield referee.judge(exchange), referee.found
            bookkeeper.enter(exchange, referee.unjudged)


def _fault(deviation: Deviation, line: int) -> Line:
    """The first suspect stands in the margin. An audit weighs the suspects against each other."""
    rule, *others = suspects_of(deviation)
    message = words_of(deviation.parting, rule).message
    or_else = f" (Or else rule {listed(others[:_SUSPECTS_NAMED], 'or')}.)" if others else ""
    step = f", step {deviation.step}" if deviation.step else ""
    return Line(f"FAULT at line {line}{step}. {sentence(safe(message))}{or_else}", rule)
