"""Plays a saved game again on an engine, and judges it afresh."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from operator import eq
from random import Random

import attrs
from msgspec.structs import replace

from poch_conformance.checking.check import DEFAULT_REQUESTS, LONG_REQUESTS, Plan, check_link
from poch_conformance.checking.saved import NOTE_FORMAT, Note, note_of, shown_in
from poch_conformance.diagnosis.blame import blame
from poch_conformance.diagnosis.finding import Finding
from poch_conformance.errors import InputError
from poch_conformance.files import FilePath, place
from poch_conformance.generate.game_script import GameScript
from poch_conformance.live.playback import Playback, scripts_of, with_cards_supplied
from poch_conformance.live.session import Session
from poch_conformance.misreadings.played_rules import without_differences
from poch_conformance.privacy import twins
from poch_conformance.privacy.replaying import played_again
from poch_conformance.properties.own_laws import NO_LAWS, OwnLaws
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.link import Link, LinkDown
from poch_conformance.protocol.messages import Exchange
from poch_conformance.protocol.rulesets import rules_from_json
from poch_conformance.records.judge import RecordJudge, rules_of
from poch_conformance.records.read import Records, read_games
from poch_conformance.referee.evidence import Deviation, Evidence
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.result import Failure, Result
from poch_conformance.referee.verdict import summarise
from poch_conformance.spec.rules import spec_rules
from poch_ref import RuleSet

NOT_REPRODUCED = (
    "Not reproduced: the engine could not be given the saved game's set-up and cards again, so"
    " this says nothing about the fault. An adapter that honours `seed`, or has the abilities"
    " `deal` and `dealer`, can be."
)
NOT_REPEATED = (
    "Not repeated: this game did not fail, but it is marked as not repeatable, so that says nothing"
    " about the fault. Only a new `poch check` can."
)
SAVED = "the saved fault"  # among a failure's marks: it is the one that the game was saved for
_MOST_REQUESTS = 4000  # for trying which of the differences behind a fault are still there
_FIRST_LOOK = 16  # a gross fault of the deal shows in so small a part of the sample


@attrs.define
class _Replay:
    """One playing of a saved game. `sessions` go by the rule set that was asked for."""

    sessions: dict[RuleSet, Session] = attrs.Factory(dict)
    failures: list[Failure] = attrs.Factory(list)
    faithful: bool = True
    partial: str | None = None


def replay(
    link: Link, path: FilePath, rules: RuleSet | None = None, laws: OwnLaws = NO_LAWS
) -> Result:
    """The verdict is `error` if the game could not be had again, or a pass proves nothing."""
    notes, first = list[str](), link.sent
    if isinstance(games := read_games(path, notes.append), Records):
        exchanges, flaw = _as_exchanges(games, rules)
        note = Note(NOTE_FORMAT)
    else:
        exchanges, flaw, note = list(games), None, note_of(path, laws.files)
    parts = list(_by_rule_set(exchanges, rules, link.hello, path))
    if not parts:
        raise InputError(f"{place(path)}: the file holds no game to play again.")
    if note.rule == twins.RULE:
        shown, played = None, _twins_again(link, *parts[0], note)
    else:
        shown = saved_fault(path, laws) if note.rule else None
        played = _best_replay(link, parts, note, shown, laws)
    last_rules, last_part = parts[-1]
    rule = _rule_of_the_shuffle(note, note.judged_by(last_rules), last_part)
    if rule and not played.failures and not played.partial:
        return _sample_afresh(link, last_rules, rule, note, str(path))
    error = None
    if flaw and not played.partial:
        error = f"{place(path, flaw.line)}: {_flaw_text(flaw)}"
    elif played.partial or not played.faithful:
        error = f"The replay stopped early: {played.partial}" if played.partial else NOT_REPRODUCED
    elif notes or (note.rule in spec_rules().keys() - {twins.RULE} and not shown):
        error = f"{place(path)}: the saved game is cut off before its fault, so it shows nothing."
    elif not note.repeatable:
        error = NOT_REPEATED
    if error and played.failures and note.rule not in (None, *(f.rule for f in played.failures)):
        notes.append(f"{place(path)}: the saved failure of {note.rule} was not reproduced.")
    return summarise(
        {each: s.referee.evidence_under[s.rules] for each, s in played.sessions.items()},
        [attrs.evolve(failure, transcript=str(path)) for failure in played.failures],
        lambda _: "the saved game does not meet it",
        error=error,
        own_laws=laws,
        requests=link.sent - first,
        engine=f"{link.hello.name} {link.hello.version}",
        notes=tuple(notes),
        partial=played.partial,
    )


def _as_exchanges(
    records: Records, rules: RuleSet | None
) -> tuple[list[Exchange], Deviation | None]:
    """The games as the reference plays them, each up to any fault; and the first such fault."""
    exchanges, flaws = [], list[Deviation]()
    for record in records.games:
        for step, found in RecordJudge(record, rules_of(record, rules), Evidence()).steps():
            exchanges.append(step.exchange._replace(line=0))
            flaws += found
            if found:
                break
    return exchanges, next(iter(flaws), None)


def _flaw_text(flaw: Deviation) -> str:
    return (
        f"the engine showed no fault, but step {flaw.step} of the record is itself against rule"
        f" {flaw.suspects[0]}: {flaw.message} (by the rules, {flaw.mismatch.expected})."
        " To test the engine, write what should happen."
    )


def saved_fault(path: FilePath, laws: OwnLaws) -> Finding | None:
    """The fault that a saved failure's own replies show; None for any other transcript."""
    if isinstance(games := read_games(path, lambda _: None), Records):
        return None
    exchanges, note = list(games), note_of(path, laws.files)
    requests = [each.request for each in exchanges]
    named = [
        r.rules for r in requests if isinstance(r, msg.NewRequest | msg.RankRequest) and r.rules
    ]
    if not note.rule or not named:
        return None
    return shown_in(exchanges, note.judged_by(rules_from_json(named[-1])), note, laws)


def _best_replay(
    link: Link,
    parts: list[tuple[RuleSet, list[Exchange]]],
    note: Note,
    shown: Finding | None,
    laws: OwnLaws,
) -> _Replay:
    """A fault may have lain behind other differences, and any of those may be mended by now."""
    names = [*note.options, *note.misreadings]
    choices = (each for size in range(len(names) + 1) for each in combinations(names, size))
    tried, most = list[_Replay](), _MOST_REQUESTS // sum(len(part) for _, part in parts) + 1
    for mended in dict.fromkeys([tuple(names), *islice(choices, most)]):
        played = _Replay()
        try:
            for asked, part in parts:
                rules = without_differences(asked, note.judged_by(asked), mended)
                session = Session(link, rules, math.inf, Random(0), laws, asked=asked)
                session = played.sessions.setdefault(asked, session)
                scripts = scripts_of(part, note.judged_by(asked))
                played.faithful &= all([_perform(session, each) for each in scripts])  # noqa: C419
        except (LinkDown, KeyboardInterrupt) as stop:
            played.faithful, played.partial = False, str(stop) or "interrupted"
        played.failures = [
            failure
            for asked, session in played.sessions.items()
            for failure in _failures(session, asked, note, shown)
        ]
        same = [SAVED in failure.marks for failure in played.failures] == [True]
        same &= not mended or len(mended) < len(names)  # judged as asked, it may hide others
        if played.partial or (played.faithful and not played.failures) or same:
            return played
        tried.append(played)
    return min(tried, key=lambda each: len(each.failures))


def _twins_again(link: Link, asked: RuleSet, exchanges: list[Exchange], note: Note) -> _Replay:
    """The other differences behind which the leak lay may be mended by now."""
    played = _Replay(faithful=False)
    for rules in dict.fromkeys([note.judged_by(asked), asked]):
        session = Session(link, rules, math.inf, Random(0), asked=asked)
        try:
            leaks = played_again(session, exchanges, note.judged_by(asked))
        except (LinkDown, KeyboardInterrupt) as stop:
            return _Replay(faithful=False, partial=str(stop) or "interrupted")
        if leaks is not None:
            failures = [attrs.evolve(each, rule_set=asked) for each in leaks]
            return _Replay({asked: session}, failures)
    return played


def _by_rule_set(
    exchanges: Sequence[Exchange], fixed: RuleSet | None, hello: msg.Hello, path: FilePath
) -> Iterator[tuple[RuleSet, list[Exchange]]]:
    """The exchanges in stretches that are each under one rule set."""
    claims, current, part = hello.rules, None, list[Exchange]()
    for exchange in exchanges:
        request, reply, line = exchange
        if isinstance(reply, msg.Hello):
            claims = reply.rules
        begins = isinstance(request, msg.NewRequest) and not isinstance(reply, msg.Unsupported)
        if isinstance(request, msg.NewRequest | msg.RankRequest) and (begins or current is None):
            if isinstance(reply, msg.Unsupported):
                continue
            if not (fixed or request.rules or len(claims) == 1):
                raise InputError(f"{place(path, line)}: this game names no rule set; give --rules.")
            rules = fixed or rules_from_json(request.rules or claims[0])
            if current and rules != current:
                yield current, part
                part = []
            current = rules
        if current:
            part.append(exchange)
    if current:
        yield current, part


def _perform(session: Session, script: GameScript) -> bool:
    """First just as it was saved; if the engine then deals otherwise, with the cards supplied."""
    if script.new and script.new.players not in session.sizes:
        return False
    if Playback(session).play(script).faithful:
        return True
    can_help = session.can & {"deal", "dealer", "stacks", "pools"}
    return bool(can_help) and Playback(session).play(with_cards_supplied(script)).faithful


def _failures(
    session: Session, asked: RuleSet, note: Note, shown: Finding | None
) -> Iterator[Failure]:
    """One game often cannot tell two rules apart, so the same fault keeps the rule that it had."""
    session.referee.finish()
    evidence, judged_by = session.referee.evidence_under[session.rules], session.rules
    wrong = [each for group in evidence.groups.values() for each in group.examples]
    again = [each for each in wrong if shown and _is_again(each, shown)]
    for finding in blame(session.rules, evidence, note.rule if again or not shown else None):
        failure = attrs.evolve(finding.failure(finding.witnesses()[0]), rule_set=asked)
        failure = attrs.evolve(failure, judged_by=None if judged_by == asked else judged_by)
        if shown and note.rule and any(each in again for each in finding.witnesses()):
            failure = attrs.evolve(failure, marks=failure.marks | shown.marks | {SAVED})
            if failure.rule != note.rule:  # it was blamed by more than this game shows
                failure = attrs.evolve(failure, rule=note.rule, message=note.message, candidates=())
        yield failure


def _is_again(deviation: Deviation, shown: Finding) -> bool:
    """Whether a wrong reply is the saved one over again."""
    saved = shown.groups[0].smallest
    one, other = deviation.mismatch, saved.mismatch
    if one.crash or other.crash:  # its text may change with any edit of the engine
        asked = (replace(each.game[-1].request, id=0) for each in (deviation, saved))
        return one.suspects == other.suspects and (one.crash == other.crash or eq(*asked))
    if (one.message, one.expected, one.got) == (other.message, other.expected, other.got):
        return True
    return any(reading.explains(deviation) for reading in shown.readings)


def _rule_of_the_shuffle(note: Note, rules: RuleSet, exchanges: list[Exchange]) -> str | None:
    """The rule broken, if the saved fault lies in what the engine dealt rather than in play."""
    if note.sample:
        return note.rule
    referee, request = Referee(rules), exchanges[-1].request
    for exchange in exchanges:
        referee.judge(exchange)
    if isinstance(request, msg.DealRequest) and request.hands is None:
        for deviation in referee.found:
            if deviation.mismatch.kind == "deal" and note.rule in (None, *deviation.suspects):
                return note.rule or deviation.suspects[0]
    return None


def _sample_afresh(link: Link, rules: RuleSet, rule: str, note: Note, path: str) -> Result:
    """Search as hard as the run that saved the failure did, and as it did, for that rule only."""
    saved, seed = map((note.sample or {}).get, ("requests", "seed"))
    requests = min(saved * 2, LONG_REQUESTS) if isinstance(saved, int) else DEFAULT_REQUESTS
    plan = Plan(rules=[rules], seed=seed if isinstance(seed, int) else 0, unshrunk=spec_rules())
    for size in sorted({max(each, 1000) for each in (requests // _FIRST_LOOK, requests)}):
        result = check_link(link, attrs.evolve(plan, requests=link.sent + size))
        failures = [
            attrs.evolve(each, transcript=path, repeatable=True, marks=each.marks | {SAVED})
            for each in result.failures
            if each.rule == rule
        ]
        if failures or result.partial:
            break
    sampled = result.rules["2.12"].checks > 0 and not result.partial
    evidence = Evidence(Counter({rule: result.rules[rule].checks}))
    return summarise(
        {rules: evidence},
        failures,
        lambda _: "only the deal was tested again",
        error=None if sampled else result.error or NOT_REPRODUCED,
        requests=result.requests,
        engine=result.engine,
        seed=result.seed,
        notes=("A fresh sample of the engine's deals was drawn.", *result.notes),
        partial=result.partial,
    )
