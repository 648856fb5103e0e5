"""Plays a saved game again on an engine, and judges it afresh."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations, islice
from operator import eq
from random import Random

import attrs
from msgspec.structs import replace

from poch_conformance.checking.check import DEFAULT_REQUESTS, LONG_REQUESTS, Plan, check_link
from poch_conformance.checking.saved import NOTE_FORMAT, Note, note_of, shown_in
from poch_conformance.diagnosis.blame import blame
from poch_conformance.diagnosis.differences import applied, explains
from poch_conformance.diagnosis.finding import Finding
from poch_conformance.diagnosis.naming import named
from poch_conformance.diagnosis.parts import Bookkeeper
from poch_conformance.diagnosis.repairs import suspects_of
from poch_conformance.files import FilePath, place
from poch_conformance.generate.game_script import GameScript
from poch_conformance.live.playback import Playback, scripts_of, with_cards_supplied
from poch_conformance.live.session import Session
from poch_conformance.misreadings.played_rules import without_differences
from poch_conformance.privacy import twins
from poch_conformance.privacy.replaying import played_again
from poch_conformance.properties.own_laws import NO_LAWS, OwnLaws
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.account import Account, UnusableFile
from poch_conformance.protocol.link import Link, LinkDown
from poch_conformance.protocol.messages import Exchange
from poch_conformance.protocol.rulesets import rules_from_json
from poch_conformance.protocol.valid_deals import deal_faults
from poch_conformance.records.judge import RecordJudge, judgeable
from poch_conformance.records.read import Records, read_games
from poch_conformance.referee.evidence import Deviation, Evidence
from poch_conformance.referee.partings import BrokenLaw, Crash, WrongCards
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.result import Failure, Result, not_reached
from poch_conformance.referee.verdict import decided, summarise, without_unjudged
from poch_conformance.report.failures import failure_of
from poch_conformance.report.parting_words import words_of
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

_Stretch = tuple[RuleSet, list[Exchange]]  # games in a row that are under one rule set


@attrs.define
class _Replay:
    """One playing of a saved game. `sessions` go by the rule set that was asked for."""

    sessions: dict[RuleSet, Session] = attrs.Factory(dict)
    failures: list[Failure] = attrs.Factory(list)
    faithful: bool = True
    strayed: list[int] = attrs.Factory(list)  # the line of each game that was not reproduced
    unfollowed: dict[int, str] = attrs.Factory(dict)  # by a game's line: why it was not judged
    partial: str | None = None


def replay(
    link: Link, path: FilePath, rules: RuleSet | None = None, laws: OwnLaws = NO_LAWS
) -> Result:
    """The verdict is `error` if the game could not be had again, or a pass proves nothing."""
    account, first = Account(path), link.sent
    if isinstance(games := read_games(account, needs_rules=rules is None), Records):
        parts, note = _parts_of_records(games, rules, account), Note(NOTE_FORMAT)
    else:
        parts = _parts_of_transcript(games, rules, link.hello, account)
        note = note_of(path, laws.files)
    if not parts:
        raise UnusableFile(account, "the file holds no game to play again")
    if note.rule == twins.RULE:
        shown, played = None, _twins_again(link, *parts[0], note, laws)
    else:
        shown = saved_fault(path, laws) if note.rule else None
        played = _best_replay(link, parts, note, shown, laws)
    last_rules, last_part = parts[-1]
    rule = _rule_of_the_shuffle(note, note.judged_by(last_rules), last_part)
    if rule and not played.failures and not played.partial:
        return _sample_afresh(link, last_rules, rule, note, account, laws)
    for line in () if played.partial else played.strayed:
        account.leave("replay", line, "the engine could not be given this game again", 0)
    for line, reason in played.unfollowed.items():
        account.leave("game", line, reason, 0)
    error, notes = None, []
    if played.partial or not played.faithful:
        error = f"The replay stopped early: {played.partial}" if played.partial else NOT_REPRODUCED
    elif note.rule in spec_rules().keys() - {twins.RULE} and not shown:
        error = "the saved game is cut off before its fault, so it shows nothing."
        account.leave("replay", 0, error, 0)
        error = f"{place(path)}: {error}"
    elif not note.repeatable:
        error = NOT_REPEATED
    if error and played.failures and note.rule not in (None, *(f.rule for f in played.failures)):
        notes.append(f"{place(path)}: the saved failure of {note.rule} was not reproduced.")
    result = summarise(
        {each: s.referee.evidence_under[s.rules] for each, s in played.sessions.items()},
        [attrs.evolve(failure, transcript=str(path)) for failure in played.failures],
        lambda _: not_reached("the saved game does not meet it"),
        error=error,
        account=account,
        own_laws=laws,
        requests=link.sent - first,
        engine=f"{link.hello.name} {link.hello.version}",
        notes=tuple(notes),
        partial=played.partial,
    )
    if note.rule and not any(map(_is_for_laws, last_part)):  # the suite saved it without a move
        return decided(without_unjudged(result, lambda each: each.law not in (None, note.rule)))
    return result


def _is_for_laws(exchange: Exchange) -> bool:
    is_answered = isinstance(exchange.reply, msg.State | msg.Dealt | msg.Refused)
    return is_answered and isinstance(exchange.request, msg.PlayRequest)


def _parts_of_records(records: Records, fixed: RuleSet | None, account: Account) -> list[_Stretch]:
    """The games as the reference plays them, each up to any fault of its own."""
    parts: list[_Stretch] = []
    for record, rules in judgeable(records.games, fixed, account):
        for step, found in RecordJudge(record, rules, Evidence()).steps():
            _add(parts, rules, step.exchange)
            if found:
                account.leave("game", found[0].line, _flaw_text(found[0]), 0, record.last_line)
                break
    return parts


def _flaw_text(flaw: Deviation) -> str:
    rule = suspects_of(flaw)[0]
    words = words_of(flaw.parting, rule)
    return (
        f"step {flaw.step} of the record is itself against rule {rule}:"
        f" {words.message} (by the rules, {words.expected})."
        " To test the engine, write what should happen."
    )


def _parts_of_transcript(
    exchanges: Iterable[Exchange], fixed: RuleSet | None, hello: msg.Hello, account: Account
) -> list[_Stretch]:
    parts, claims, bookkeeper = list[_Stretch](), hello.rules, Bookkeeper(account)
    in_game, obstacle = None, "these moves follow no `new`"
    for exchange in exchanges:
        request, reply, _ = exchange
        rules = in_game
        if isinstance(reply, msg.Hello):
            claims = reply.rules
        sets_up = isinstance(request, msg.NewRequest | msg.RankRequest)
        if isinstance(request, msg.HelloRequest) or (sets_up and type(reply) is msg.Unsupported):
            bookkeeper.enter(exchange, None)
            continue
        if isinstance(request, msg.NewRequest | msg.RankRequest):
            given = request.rules or (claims[0] if len(claims) == 1 else None)
            rules = fixed or (rules_from_json(given) if given else None)
            obstacle = "this game names no rule set; give --rules"
            in_game = rules if isinstance(request, msg.NewRequest) else in_game
            rules = in_game or rules  # a comparison of hands must not cut a game in two
        bookkeeper.enter(exchange, None if rules else obstacle)
        if rules:
            _add(parts, rules, exchange)
    return parts


def _add(parts: list[_Stretch], rules: RuleSet, exchange: Exchange) -> None:
    if not parts or parts[-1][0] != rules:
        parts.append((rules, []))
    parts[-1][1].append(exchange)


def saved_fault(path: FilePath, laws: OwnLaws) -> Finding | None:
    """The fault that a saved failure's own replies show; None for any other transcript."""
    if isinstance(games := read_games(Account(path), needs_rules=False), Records):
        return None
    exchanges, note = list(games), note_of(path, laws.files)
    requests = [each.request for each in exchanges]
    given = [
        r.rules for r in requests if isinstance(r, msg.NewRequest | msg.RankRequest) and r.rules
    ]
    if not note.rule or not given:
        return None
    return shown_in(exchanges, note.judged_by(rules_from_json(given[-1])), note, laws)


def _best_replay(
    link: Link,
    parts: list[_Stretch],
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
                lines = {id(each.request): each.line for each in part}
                for script in scripts_of(part, note.judged_by(asked)):
                    line = lines.get(id(script.new), part[0].line)
                    session.watch = partial(_note_unjudged, played, session.referee, line)
                    if not _perform(session, script):
                        played.faithful = False
                        played.strayed.append(line)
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


def _note_unjudged(played: _Replay, referee: Referee, line: int, _: Exchange) -> None:
    if referee.unjudged:
        played.unfollowed.setdefault(line, referee.unjudged)


def _twins_again(
    link: Link, asked: RuleSet, exchanges: list[Exchange], note: Note, laws: OwnLaws
) -> _Replay:
    """The other differences behind which the leak lay may be mended by now."""
    played = _Replay(faithful=False)
    for rules in dict.fromkeys([note.judged_by(asked), asked]):
        session = Session(link, rules, math.inf, Random(0), laws, asked=asked)
        try:
            leaks = played_again(session, exchanges, note.judged_by(asked))
        except (LinkDown, KeyboardInterrupt) as stop:
            return _Replay(faithful=False, partial=str(stop) or "interrupted")
        if leaks is not None:
            failures = [attrs.evolve(each, rule_set=asked) for each in leaks]
            failures += (f for f in _failures(session, asked, note, None) if f.rule in laws.files)
            return _Replay({asked: session}, failures)
    return played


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
    favoured = note.rule if again or not shown else None
    for finding in blame(session.rules, evidence, favoured):
        named(finding, evidence, keeps_rule=finding.rule == favoured)
        failure = attrs.evolve(failure_of(finding, finding.witnesses()[0]), rule_set=asked)
        failure = attrs.evolve(failure, judged_by=None if judged_by == asked else judged_by)
        if (
            shown
            and note.rule
            and any(each in again for each in (*finding.deviations, *finding.consequences))
        ):
            failure = attrs.evolve(failure, marks=failure.marks | shown.marks | {SAVED})
            if failure.rule != note.rule:  # it was blamed by more than this game shows
                failure = attrs.evolve(failure, rule=note.rule, message=note.message, candidates=())
        yield failure


def _is_again(deviation: Deviation, shown: Finding) -> bool:
    """Whether a wrong reply is the saved one over again."""
    saved = shown.deviations[0]
    one, other = deviation.parting, saved.parting
    if isinstance(one, Crash) and isinstance(other, Crash):  # its text may change with any edit
        asked = (replace(each.game[-1].request, id=0) for each in (deviation, saved))
        return one.broken.rule == other.broken.rule and (one.cause == other.cause or eq(*asked))
    if words_of(one, shown.rule) == words_of(other, shown.rule):
        return True
    rules = shown.rules
    return any(rules and explains(applied(each, rules), deviation) for each in shown.explanations)


def _rule_of_the_shuffle(note: Note, rules: RuleSet, exchanges: list[Exchange]) -> str | None:
    """The rule broken, if the saved fault lies in what the engine dealt rather than in play."""
    if note.sample:
        return note.rule
    referee, request = Referee(rules), exchanges[-1].request
    for exchange in exchanges:
        referee.judge(exchange)
    if isinstance(request, msg.DealRequest) and request.hands is None:
        for deviation in referee.found:
            if _is_in_the_cards(deviation) and note.rule in (None, *deviation.at_work):
                return note.rule or deviation.at_work[0]
    return None


def _is_in_the_cards(deviation: Deviation) -> bool:
    dealt = deviation.game[-1].reply
    faults = (
        isinstance(dealt, msg.Dealt)
        and deviation.start
        and deal_faults(deviation.start, dealt.hands, dealt.turned)
    )
    return bool(faults) and isinstance(deviation.parting, WrongCards | BrokenLaw)


def _sample_afresh(
    link: Link, rules: RuleSet, rule: str, note: Note, account: Account, laws: OwnLaws
) -> Result:
    """Search as hard as the run that saved the failure did, and as it did, for that rule only."""
    saved, seed = map((note.sample or {}).get, ("requests", "seed"))
    requests = min(saved * 2, LONG_REQUESTS) if isinstance(saved, int) else DEFAULT_REQUESTS
    plan = Plan(
        rules=[rules], seed=seed if isinstance(seed, int) else 0, unshrunk=spec_rules(), laws=laws
    )
    for size in sorted({max(each, 1000) for each in (requests // _FIRST_LOOK, requests)}):
        result = check_link(link, attrs.evolve(plan, requests=link.sent + size))
        failures = [
            attrs.evolve(
                each, transcript=str(account.path), repeatable=True, marks=each.marks | {SAVED}
            )
            for each in result.failures
            if each.rule == rule
        ]
        failures += (each for each in result.failures if each.rule in laws.files)
        if failures or result.partial:
            break
    sampled = result.rules["2.12"].checks > 0 and not result.partial
    evidence = Evidence(Counter({each: result.rules[each].checks for each in (rule, *laws.files)}))
    return summarise(
        {rules: evidence},
        failures,
        lambda _: not_reached("only the deal was tested again"),
        error=None if sampled else result.error or NOT_REPRODUCED,
        account=account,
        own_laws=laws,
        requests=result.requests,
        engine=result.engine,
        seed=result.seed,
        notes=("A fresh sample of the engine's deals was drawn.", *result.notes),
        partial=result.partial,
    )
