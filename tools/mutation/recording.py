"""A run of the suite against the unmutated engine, game by game, with the lines that each runs.

The suite's requests follow from its seed and the replies so far. So a mutant is sent just these
requests until it first answers otherwise, and a game that never runs its line cannot show it.
"""

import sys
from array import array
from collections import defaultdict
from collections.abc import Iterator
from types import FrameType
from typing import Any, NamedTuple
from zlib import crc32

from msgspec.structs import replace

from mutation.engine import FILE_PREFIX, full_name, load_engine
from mutation.mutants import Mutant
from poch_conformance.checking.check import DEFAULT_REQUESTS, Plan, check_link
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.codec import decode_request, encode_reply, encode_request
from poch_conformance.protocol.messages import NewRequest, Refused, Reply, Request, Unsupported
from poch_conformance.protocol.rulesets import describe
from poch_ref import RuleSet

Line = tuple[str, int]  # a file and a line's number


class RecordedGame(NamedTuple):
    """The requests from one `new` to the next, and a digest of each reply."""

    lines: bytearray
    digests: "array[int]"

    def requests(self) -> Iterator[Request]:
        return map(decode_request, bytes(self.lines).splitlines())


class Recording(NamedTuple):
    rules: RuleSet
    seed: int
    requests: int
    games: list[RecordedGame]
    running: dict[Line, int]  # a bit for each game that runs the line

    def games_for(self, mutant: Mutant) -> list[RecordedGame]:
        if mutant.lines is None:
            return self.games
        file, bits = FILE_PREFIX + full_name(mutant.module), 0
        for line in mutant.lines:
            bits |= self.running.get((file, line), 0)
        return [
            game for game, bit in zip(self.games, f"{bits:b}"[::-1], strict=False) if bit == "1"
        ]


def digest(reply: Reply) -> int:
    """The words of a refusal are left out: the suite does not judge them."""
    if type(reply) is Refused:
        reply = Refused("", reply.state)
    elif type(reply) is Unsupported:
        reply = Unsupported("")
    return crc32(encode_reply(0, reply))


class _Recorder(LocalLink):
    def __init__(self) -> None:
        self.games: list[RecordedGame] = []
        self.ran: list[defaultdict[str, set[int]]] = []
        super().__init__(load_engine({}))

    def receive(self, request: Request) -> Reply:
        if type(request) is NewRequest:
            if request.seed is None:  # or the engine would never deal these cards again
                request = replace(request, seed=request.id)
            self.games.append(RecordedGame(bytearray(), array("L")))
            self.ran.append(defaultdict(set))
        if not self.games:
            return super().receive(request)
        before = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            reply = super().receive(request)
        finally:
            sys.settrace(before)
        self.games[-1].lines.extend(encode_request(request))
        self.games[-1].digests.append(digest(reply))
        return reply

    def _on_call(self, frame: FrameType, *_: object) -> Any:
        file = frame.f_code.co_filename
        if not file.startswith(FILE_PREFIX + "poch_ref"):
            return None
        note = self.ran[-1][file].add
        return lambda frame, *_: note(frame.f_lineno)


def record(rules: RuleSet, seed: int, requests: int = DEFAULT_REQUESTS) -> Recording:
    link = _Recorder()
    result = check_link(link, Plan(rules=[rules], seed=seed, requests=requests))
    if not result.passed:
        raise RuntimeError(f"The unmutated engine fails under {describe(rules)}: {result}")
    running = defaultdict[Line, int](int)
    for number, files in enumerate(link.ran):
        for file, lines in files.items():
            for line in lines:
                running[file, line] |= 1 << number
    return Recording(rules, seed, requests, link.games, dict(running))
