"""Judges a long transcript in parts, side by side. Each part begins with a game."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import attrs

from poch_conformance.errors import InputError
from poch_conformance.files import FilePath
from poch_conformance.properties.own_laws import OwnLaws
from poch_conformance.protocol.account import Account
from poch_conformance.protocol.messages import Exchange, Hello, NewRequest, RankRequest
from poch_conformance.protocol.transcript import read_transcript
from poch_conformance.readings.loading import loading_again
from poch_conformance.referee.evidence import Evidence
from poch_conformance.referee.referee import Referee
from poch_conformance.workers import side_by_side
from poch_ref import RuleSet

_LEAST_BYTES = 1 << 20  # for a part
_CHUNK_BYTES = 1 << 16
_NEW_GAME = re.compile(rb'\n(?=\{.*"op" *: *"new".*\n\{(?!.*"(?:unsupported|error)").*"state")')


@attrs.define
class Judged:
    """What the referee made of some exchanges. `hello` is the latest among them."""

    evidence_under: dict[RuleSet | None, Evidence] = attrs.Factory(dict)
    requests: int = 0
    hello: Hello | None = None
    interrupted: bool = False

    def merge(self, later: "Judged") -> None:
        for rules, evidence in later.evidence_under.items():
            self.evidence_under.setdefault(rules, Evidence()).merge(evidence)
        self.requests += later.requests
        self.interrupted |= later.interrupted


class Bookkeeper:
    """Enters each exchange in the account. A stretch of a game that is not judged is named once."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self._reason: str | None = None  # for the stretch that is open

    def enter(self, exchange: Exchange, reason: str | None) -> None:
        request, _, line = exchange
        if type(request) is NewRequest:
            self._reason = None
        if reason is None:
            self._account.judged += 2
        elif type(request) is RankRequest:
            self._account.leave("line", self._account.asked_at or line, reason, 2, until=line)
        elif reason == self._reason:
            self._account.leave_more(2, until=line)
        else:
            self._account.leave("game", self._account.asked_at or line, reason, 2, until=line)
            self._reason = reason


def judge(
    referee: Referee,
    exchanges: Iterable[Exchange],
    account: Account,
    *,
    until_a_fault: bool = False,
) -> Judged:
    judged, bookkeeper = Judged(), Bookkeeper(account)
    try:
        for exchange in exchanges:
            judged.requests += 1
            referee.judge(exchange)
            bookkeeper.enter(exchange, referee.unjudged)
            if type(exchange.reply) is Hello:
                judged.hello = exchange.reply
            if until_a_fault and referee.found:
                break
    except KeyboardInterrupt:
        judged.interrupted = True
    judged.evidence_under = referee.finish()
    return judged


class FilePart(NamedTuple):
    """These bytes of a file, to be judged by `rules`, or else as its `hello` says."""

    path: FilePath
    start: int
    stop: int
    rules: RuleSet | None
    laws: OwnLaws
    hello: Exchange | None


def judge_in_parts(
    path: FilePath, rules: RuleSet | None, laws: OwnLaws, jobs: int
) -> Judged | None:
    """None if the file is not one that can be cut, or if any of it could not be judged."""
    with suppress(InputError, OSError):
        can_be_cut = loading_again() and not laws.laws  # a law may count across games
        if can_be_cut and len(cuts := _cuts(path, jobs)) > 2:
            first = next(read_transcript(Account(path)))
            hello = first if type(first.reply) is Hello else None
            file = Path(path).resolve()  # to a worker, /dev/stdin would be another file
            parts = [FilePart(file, *span, rules, laws, hello) for span in pairwise(cuts)]
            # What only blame needs is kept only once there is a fault to blame.
            whole = _judge_parts(parts, quickly=True)
            is_clean = whole and not any(e.groups for e in whole.evidence_under.values())
            return (
                whole
                if is_clean or not whole or whole.interrupted
                else _judge_parts(parts, quickly=False)
            )
    return None


def _cuts(path: FilePath, jobs: int) -> list[int]:
    if os.fspath(path) == "-" or not Path(path).is_file():
        return []
    size, cuts = Path(path).stat().st_size, [0]
    parts = min(jobs, size // _LEAST_BYTES)
    with Path(path).open("rb") as file:
        for place in range(1, parts if re.match(rb'\{ *"', file.read(16)) else 0):
            near = file.seek(size * place // parts)
            if found := _NEW_GAME.search(file.read(_LEAST_BYTES)):
                cuts.append(near + found.end())
    return sorted({*cuts, size})


def _judge_parts(parts: list[FilePart], *, quickly: bool) -> Judged | None:
    work = partial(_judge_part, quickly=quickly)
    gathered = side_by_side(parts, work, work, loading_again())
    whole = gathered.first or Judged()
    if gathered.interrupted:  # a later part counts only if all before it is known
        return attrs.evolve(whole, interrupted=True)
    # After another `hello`, the later games may belong to another engine.
    if gathered.worker_died or any(each.hello != whole.hello for each in gathered.others):
        return None
    for each in gathered.others:
        whole.merge(each)
    return whole


def _judge_part(part: FilePart, *, quickly: bool) -> Judged:
    account = Account(part.path)
    referee = Referee(part.rules, part.laws, keeps_passages=not quickly)
    known = [part.hello] if part.hello and part.start else []
    for hello in known:
        referee.judge(hello)
    exchanges = read_transcript(account, _chunks(part))
    judged = judge(referee, exchanges, account, until_a_fault=quickly)
    judged.hello = judged.hello or next((e.reply for e in known if type(e.reply) is Hello), None)
    if not judged.interrupted and account.closed():  # what is lost may lie across a cut
        raise InputError("The file must be read whole.")
    return judged


def _chunks(part: FilePart) -> Iterator[bytes]:
    """Of what comes before the part, only the line ends, so that lines keep their numbers."""
    with Path(part.path).open("rb") as file:
        for start, stop, is_own in ((0, part.start, False), (part.start, part.stop, True)):
            for at in range(start, stop, _CHUNK_BYTES):
                chunk = file.read(min(_CHUNK_BYTES, stop - at))
                yield chunk if is_own else b"\n" * chunk.count(b"\n")
