"""Sending ahead (9.17) costs a correct engine no pass, and a faulty one no finding."""

import sys
import time

import pytest

from poch_conformance.cli.main import main
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.child import ChildLink
from poch_conformance.protocol.messages import ABILITIES, MoveRequest, NewRequest, Unsupported
from poch_ref.options import BASES
from support import moody_adapter, servers
from support.engines import ONE_AT_A_TIME, Engine
from support.runs import TIE_FAULT, broken, checked, poch

REQUESTS = 1500


class Counting(LocalLink):
    """Counts the requests that were sent before the one before was answered."""

    waiting = ahead = 0

    def send(self, request):
        self.ahead += self.waiting > 0
        self.waiting += 1
        super().send(request)

    def receive(self, request):
        self.waiting -= 1
        return super().receive(request)


class Choosy(Engine):
    """It takes no rich table. After that, moves are out of place, and raise."""

    def new(self, request):
        self.game = None if max(request.stacks or [0]) > 150 else self.game
        return (
            Unsupported("too many chips")
            if max(request.stacks or [0]) > 150
            else super().new(request)
        )

    def move(self, request):
        assert self.game
        return super().move(request)


def share_ahead(engine):
    link = Counting(engine)
    result = checked(lambda: link, requests=REQUESTS)
    assert result.passed and result.requests <= REQUESTS
    return link.ahead / link.sent


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize("forced", ["waits", "makes"])
@pytest.mark.parametrize("legal", [True, False])
def test_an_engine_with_habits_is_mostly_sent_ahead(base, forced, legal):
    can = [each for each in ABILITIES if each != "view"]
    assert share_ahead(Engine(BASES[base], can=can, forced=forced, legal=legal, terse=legal)) > 0.4


@pytest.mark.parametrize(
    "engine",
    [
        Engine(BASES["boxed"], forced="sometimes", legal=False),
        Engine(BASES["historic"], can=["ahead"], seeded=False),
        Choosy(BASES["modern"]),
    ],
)
def test_an_engine_that_surprises_the_suite_passes(engine):
    assert share_ahead(engine) > 0


def test_nothing_is_sent_ahead_without_the_ability():
    assert share_ahead(Engine(BASES["modern"], can=ONE_AT_A_TIME)) == 0


def test_a_seed_sends_the_same_requests_however_fast_the_adapter_is(tmp_path):
    logs = [tmp_path / "fast", tmp_path / "slow"]
    for log, pause in zip(logs, (0, 0.001), strict=True):
        poch(
            "check",
            "--seed=1",
            "--requests=700",
            command=moody_adapter.command(log=log, pause=pause),
        )
    fast, slow = (log.read_text().splitlines()[1:] for log in logs)
    assert len(fast) > 400 and fast == slow


@pytest.mark.parametrize("mood", ["dies", "hangs"])
def test_a_death_or_a_time_out_is_pinned_to_its_request(mood, tmp_path):
    log = tmp_path / "log"
    command = moody_adapter.command(log=log, **{mood: 333})
    with ChildLink(command, timeout=3) as link:
        link.timeout = 0.5
        result = checked(lambda: link, requests=420, only=("9",))
    last_heard = log.read_text().splitlines()[333]
    (failure,) = result.failures
    assert failure.rule == "9.1" and f'"id":{failure.game[-1].request.id}' in last_heard


def test_neither_side_blocks_on_a_full_pipe():
    echo = (
        "import json, sys\n"
        "hello = dict(protocol=1, name='', version='', rules=[], players=[2], can=['ahead'])\n"
        "for line in sys.stdin:\n"
        "    id = json.loads(line)['id']\n"
        "    reply = hello if id == 1 else {'unsupported': line}\n"
        "    print(json.dumps(dict(reply, id=id)), flush=True)"
    )
    requests = [MoveRequest(0, "pass" + " " * 20_000) for _ in range(128)]
    with ChildLink([sys.executable, "-c", echo]) as link:
        for each in requests:
            link.send(each)
        assert all(len(link.receive(each).text) > 20_000 for each in requests)


def server(*faults):
    return servers.modern(*faults, can=[each for each in ABILITIES if each != "view"])


def test_a_server_gets_arrays():
    with servers.serving(engine=server()) as site:
        status, report = servers.check(site.url, requests=REQUESTS)
    assert status == 0 and len(site.seen) < report["requests"] / 3


def test_a_fault_is_found_behind_a_server_that_gets_arrays():
    with servers.serving(engine=server(TIE_FAULT)) as site:
        status, report = servers.check(site.url, requests=REQUESTS)
    assert (status, broken(report)) == (1, ["4.6"]) and "batch" in site.ops


FAILING_BATCHES = {
    "500": lambda call: call.answer(500, "no arrays"),
    "413": lambda call: call.answer(413),
    "an object": lambda call: call.answer(200, {"id": None, "error": "?"}),
    "too short": lambda call: call.answer(200, call.reply()[:-1]),
    "lost": lambda call: (call.reply(), call.hang_up()),
    "slow": lambda call: time.sleep(1.2),
}


@pytest.mark.parametrize("how", FAILING_BATCHES)
def test_a_batch_that_fails_as_a_whole_is_nobodys_fault(how):
    def habit(call):
        return call.op == "batch" and FAILING_BATCHES[how](call)

    with servers.serving(habit, server()) as site:
        status, report = servers.check(site.url, "--timeout=1", requests=400)
    assert status == 0 and "batch" in site.ops
    assert any("claims `ahead`" in note for note in report["notes"]) == (how != "lost")


def test_a_crash_in_a_batch_is_pinned_to_its_request():
    def habit(call):
        asked = call.asked if call.op == "batch" else [call.asked]
        if call.number > 40 and any(each.get("move") == "bet 7" for each in asked):
            call.answer(500, "seven")

    with servers.serving(habit, server()) as site:
        status, report = servers.check(site.url, requests=REQUESTS)
    assert (status, broken(report)) == (1, ["9.5"])
    assert "bet 7" in report["failures"][0]["message"]


@pytest.mark.parametrize(
    ("answer", "status"),
    [(lambda call: call.reply(), 0), (lambda call: call.reply()[::-1], 1), (lambda call: {}, 1)],
)
def test_smoke_tries_the_ability(answer, status, capsys):
    def habit(call):
        return call.op == "batch" and call.answer(200, answer(call))

    with servers.serving(habit, server()) as site:
        assert main(["smoke", "--url", site.url]) == status
    assert ("poch explain 9.17" in capsys.readouterr().out) == bool(status)


def test_a_local_link_answers_in_order():
    link, requests = LocalLink(Engine(BASES["modern"])), [NewRequest(3), NewRequest(4)]
    for each in requests:
        link.send(each)
    assert [len(link.receive(each).stacks) for each in requests] == [3, 4]
