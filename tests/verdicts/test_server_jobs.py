"""Jobs, and the two sides of a diff, must each have a game of their own on a server."""

import sys
import threading

import pytest

from poch_conformance.cli.main import main
from support.engines import BARE
from support.runs import ANTE_FAULT, broken, poch
from support.servers import check, modern, serving

BRIDGE = """
import sys, http.client
for line in sys.stdin:
    server = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]))
    server.request("POST", "/", line)
    print(server.getresponse().read().decode(), flush=True)
"""


def used_one_job(report):
    return any("One job was used, not 2: all jobs would share" in n for n in report["notes"])


@pytest.mark.parametrize("habits", [{}, {**BARE, "players": (4,)}])
def test_jobs_that_would_share_a_game_become_one(habits):
    with serving(engine=modern(**habits)) as site:
        bridge = [sys.executable, "-c", BRIDGE, site.server_port]
        by_bridge = poch("check", "--seed", 1, "--requests", 100, "--jobs", 2, command=bridge)
        for status, report in (by_bridge, check(site.url, "--jobs", 2)):
            assert status == 0 and used_one_job(report)


def test_each_job_keeps_its_own_cookies_and_gets_the_headers():
    tables, lock = [], threading.Lock()

    def table_by_cookie(call):
        cookies = dict(each.split("=") for each in call.headers["Cookie"].split("; "))
        assert cookies["mine"] == "kept"
        with lock:
            if "table" not in cookies:
                cookies["table"] = len(tables)
                tables.append(modern())
        reply = call.reply(tables[int(cookies["table"])])
        call.answer(200, reply, Set_Cookie=f"table={cookies['table']}; Path=/; HttpOnly")

    with serving(table_by_cookie) as site:
        status, report = check(site.url, "--jobs", 2, "--header", "Cookie: mine=kept", requests=500)
    assert status == 0 and not any("One job" in note for note in report["notes"])
    assert len(tables) == 4  # two for the test whether they share a game


@pytest.mark.parametrize(
    ("client", "op", "expected"), [(1, "hello", 1), (3, "hello", 2), (3, "deal", 2)]
)
def test_a_bad_status_changes_the_exit_status_only_if_it_ends_a_job(client, op, expected):
    """Client 1 only tests whether two jobs would share a game, and 3 is the second job."""
    tables = []

    def turn_one_away(call):
        if call.op == "hello":
            tables.append(modern(ANTE_FAULT))
        table = int(call.headers.get("Cookie", f"t={len(tables) - 1}").removeprefix("t="))
        if (table, call.op) == (client, op):
            call.answer(403)
        else:
            call.answer(200, call.reply(tables[table]), Set_Cookie=f"t={table}")

    with serving(turn_one_away) as site:
        status, report = check(site.url, "--jobs", 2, requests=300)
    assert (status, broken(report)) == (expected, ["2.1"]) and "403 Forbidden" in str(report)


def test_diff_refuses_two_sides_that_share_a_game(capsys):
    with serving() as site:
        assert main(["diff", site.url, f"{site.url}?new"]) == 2
    assert "one and the same game" in capsys.readouterr().err


def test_diff_does_not_call_two_engines_the_same_that_it_could_not_compare(capsys):
    with serving(engine=modern(**BARE)) as one, serving(engine=modern(**BARE)) as other:
        other.engine.whim.seed(2)
        assert main(["diff", one.url, other.url, "--seed", "1", "--requests", "40"]) == 2
    assert "Too little could be compared" in capsys.readouterr().err
