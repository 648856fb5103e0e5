"""Tries one mutant. It is killed only by what the unmutated referee finds."""

import os
import pickle
import resource
import signal
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import Literal, NamedTuple

from mutation.engine import load_engine
from mutation.mutants import Mutant
from mutation.recording import RecordedGame, Recording, digest
from poch_conformance.checking.check import Plan, check_link
from poch_conformance.errors import InputError
from poch_conformance.protocol.adapter import Adapter, LocalLink
from poch_conformance.protocol.messages import Broken, Exchange, Reply, Request
from poch_conformance.protocol.rulesets import describe
from poch_conformance.referee.referee import Referee
from poch_ref import RuleSet

Fate = Literal["wrong play", "no game", "import error", "crash", "hang", "survived"]

MOST_BYTES = 2 * 2**30
SECONDS_FOR_A_GAME = 1.5  # of CPU time, so that a busy machine kills nothing

_GAMES_THAT_DIFFER = 40  # under one rule set, harmlessly; then only a live run can say more


class MutantVerdict(NamedTuple):
    fate: Fate
    detail: str = ""
    rules: RuleSet | None = None  # under which it was killed
    complete: bool = True  # False: it survived, but has games left to play


class _Killed(Exception):
    def __init__(self, fate: Fate, detail: str) -> None:
        self.verdict = MutantVerdict(fate, detail)


class _Link(LocalLink):
    """Ends the trial at the first exception or malformed reply, which the suite always fails."""

    def receive(self, request: Request) -> Reply:
        reply = super().receive(request)
        if type(reply) is Broken:
            raise _Killed("crash", f"{reply.rule} {reply.message}".partition("\n")[0])
        return reply


def try_apart(mutant: Mutant, recordings: Sequence[Recording], requests: float) -> MutantVerdict:
    """Try the mutant in a process of its own, with bounds on its time and memory."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
            os.write(writing, pickle.dumps(_try(mutant, recordings, requests)))
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        answer = pipe.read()
    if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGPROF:
        return MutantVerdict("hang")
    if not answer:
        raise RuntimeError(f"The trial itself failed, on {mutant.name}")
    verdict: MutantVerdict = pickle.loads(answer)
    return verdict


def _allow(seconds: float) -> None:
    signal.setitimer(signal.ITIMER_PROF, seconds)  # the signal ends the process


def _try(mutant: Mutant, recordings: Sequence[Recording], requests: float) -> MutantVerdict:
    _allow(SECONDS_FOR_A_GAME)
    try:
        engine = load_engine({mutant.module: mutant.source})
    except Exception as error:
        return MutantVerdict("import error", type(error).__name__)
    differing, rules, complete = Counter[RuleSet](), None, True
    try:
        link = _Link(engine)
        for rules, game in _in_turn(mutant, recordings):
            if link.sent >= requests:
                complete = False
                break
            if differing[rules] < _GAMES_THAT_DIFFER and _differs(link, game):
                differing[rules] += 1
        if differing:
            rules = differing.most_common(1)[0][0]
            recording = next(each for each in recordings if each.rules == rules)
            complete = complete and requests >= recording.requests
            budget = int(min(requests, recording.requests))
            _check_live(engine, Plan(rules=[rules], seed=recording.seed, requests=budget))
    except _Killed as killed:
        return killed.verdict._replace(rules=rules)
    detail = f"answers otherwise, yet passes {describe(rules)}" if differing and rules else ""
    return MutantVerdict("survived", detail, complete=complete)


def _in_turn(
    mutant: Mutant, recordings: Sequence[Recording]
) -> Iterator[tuple[RuleSet, RecordedGame]]:
    """The games that run the mutated statement: one of each rule set, then another, and so on.

    Each rule set's first game is always played: the adapter reads a rule set only once.
    """
    yield from ((each.rules, each.games[0]) for each in recordings)
    for games in zip_longest(*(each.games_for(mutant) for each in recordings)):
        yield from (
            (each.rules, game) for each, game in zip(recordings, games, strict=True) if game
        )


def _differs(link: _Link, game: RecordedGame) -> bool:
    """Play up to the first reply that is not the reference's, and have the referee judge it."""
    _allow(SECONDS_FOR_A_GAME)
    replies = []
    for request, expected in zip(game.requests(), game.digests, strict=True):
        replies.append(link.ask(request))
        if digest(replies[-1]) != expected:
            break
    else:
        return False
    referee = Referee()  # by the rules that the game names, which may not be the recording's
    for request, reply in zip(islice(game.requests(), len(replies)), replies, strict=True):
        referee.judge(Exchange(request, reply))
    if referee.found:
        raise _Killed("wrong play", referee.found[0].kind[0])
    return True


def _check_live(engine: Adapter, plan: Plan) -> None:
    """The whole check, for a mutant whose other answers lead the suite to other requests."""

    def stop_at_a_deviation(_rules: str, _done: int, _total: int, failures: int) -> None:
        _allow(10 * SECONDS_FOR_A_GAME)  # the suite's own work counts here too
        if failures:
            raise _Killed("wrong play", "live")

    stop_at_a_deviation("", 0, 0, 0)
    try:
        result = check_link(_Link(engine), plan, stop_at_a_deviation)
    except InputError as error:
        raise _Killed("no game", str(error)) from None
    if result.failures:
        raise _Killed("wrong play", f"live, {result.failures[0].rule}")
    if not result.passed:
        raise _Killed("no game", result.error or "")
