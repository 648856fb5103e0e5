import json
import subprocess
import sys
from pathlib import Path

import pytest

from poch_conformance.errors import InputError
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.child import ChildLink
from poch_conformance.protocol.jsonline import MAX_BYTES
from poch_conformance.protocol.messages import (
    DealRequest,
    MoveRequest,
    NewRequest,
    RankRequest,
    State,
    Unsupported,
)

SOURCE = """
import os, sys
from poch_conformance.protocol.adapter import serve
from poch_conformance.protocol.messages import Hello, Refused, State

class Careless:
    def hello(self):
        return Hello("careless", "1", [{"base": "boxed"}], [2], ["pools", "fly"])

    def new(self, request):
        self.state = State("deal", [5, 5], request.pools or {})
        return self.state

    def deal(self, request):
        self.state.stacks[0] = self.state.pools["ace"] = 0
        print("printed")
        os.write(1, b"written")
        return Refused("no \\ud800", self.state)

    def move(self, request):
        replies = {"pass": lambda: 1 / 0, "call": lambda: None, "ante": sys.exit}
        return replies[request.move]()

if __name__ == "__main__":
    print("banner")
    serve(Careless())
"""
SERVE = [sys.executable, "-E", "-c", SOURCE]


def careless():
    names = {"__name__": "careless"}
    exec(SOURCE, names)
    return names["Careless"]()


@pytest.fixture(scope="module", params=["in process", "on a pipe"])
def link(request):
    with LocalLink(careless()) if request.param == "in process" else ChildLink(SERVE) as link:
        yield link


def test_hello_is_checked_and_lists_become_tuples(link):
    assert (link.hello.players, link.hello.can) == ((2,), ("pools",))


def test_neither_side_sees_the_other_change_a_value(link):
    request = NewRequest(2, pools={"ace": 3})
    before = link.ask(request)
    assert link.ask(DealRequest()).state == State("deal", (0, 5), {})
    assert before == State("deal", (5, 5), {"ace": 3})
    assert (request.pools, request.id) == ({"ace": 3}, link.sent - 1)


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ("pass", "ZeroDivisionError: division by zero\n  at <string>"),
        ("call", "NoneType is not a reply"),
        ("ante", "SystemExit"),
    ],
)
def test_an_exception_is_an_error(link, move, words):
    reply = link.ask(MoveRequest(0, move))
    assert reply.rule == "9.5"
    assert words in reply.message


def test_a_reply_is_checked_against_the_table(link):
    assert link.ask(NewRequest(3)).rule == "9.4"


def test_rank_is_optional(link):
    assert isinstance(link.ask(RankRequest("h", ())), Unsupported)


def test_an_object_that_is_no_adapter_is_refused():
    with pytest.raises(InputError, match="has no attribute 'hello'"):
        LocalLink(object())


def test_serve_answers_bad_requests_and_keeps_prints_off_the_pipe():
    requests = [
        b"nonsense",
        b"",
        b'{"id": 2, "op": "jump"}',
        b"x" * (MAX_BYTES + 10),
        b'{"id": 3, "op": "new", "players": 2, "colour": "red"}\r',
        b'{"id": 4, "op": "deal"}',
    ]
    done = subprocess.run(SERVE, input=b"\n".join(requests), capture_output=True, check=True)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    kinds = [(reply["id"], list(reply)[1]) for reply in replies]
    assert kinds == [(None, "error"), (2, "error"), (None, "error"), (3, "state"), (4, "refused")]
    assert done.stderr.split() == [b"banner", b"printed", b"written"]


def test_the_adapter_in_the_manual_runs():
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    source = manual.split("```python\n")[1].split("```")[0]
    with ChildLink([sys.executable, "-c", source]) as link:
        assert link.ask(NewRequest(4)) == State("deal", (25, 25, 25, 25), {})
