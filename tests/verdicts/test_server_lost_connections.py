"""A lost connection is not blamed on the engine, unless it is lost at one place again."""

import time

import pytest

from poch_conformance.cli.main import main
from support.computer_players import App
from support.engines import BARE
from support.runs import ANTE_FAULT, MODERN, broken, poch
from support.servers import check, modern, serving


def drops_every(period):
    """The engine gets every other request that is dropped."""

    def habit(call):
        if call.number % period == 0:
            if call.number % (2 * period):
                call.reply()
            call.hang_up()

    return habit


def test_a_server_may_close_each_connection_without_saying_so():
    def close_soon(call):
        call.answer(200, call.reply())
        time.sleep(0.002)  # long enough for the next request to go out
        call.hang_up()

    with serving(close_soon) as site:
        assert check(site.url)[0] == 0


def test_after_a_lost_request_the_game_starts_again_and_nothing_else_changes():
    with serving() as calm:
        due = check(calm.url)[1]
    at = calm.ops.index("move") + 2
    with serving(lambda call: call.number == at and call.reply() and call.hang_up()) as site:
        status, report = check(site.url)
    assert (status, report["rules"]) == (0, due["rules"])
    assert site.ops[at] == "new" and len({each["id"] for *_, each in site.seen}) == len(site.seen)
    assert any("lost through no fault of the engine: 1." in note for note in report["notes"])


@pytest.mark.parametrize(("habits", "faults"), [({}, ()), (BARE, ()), (BARE, (ANTE_FAULT,))])
def test_lost_connections_change_no_finding(habits, faults):
    with serving(drops_every(61), modern(*faults, **habits)) as site:
        status, report = check(site.url, requests=250)
    assert len(site.seen) > 2 * 61  # both kinds of loss
    assert (status, broken(report)) == (len(faults), ["2.1"] * len(faults))


@pytest.mark.parametrize("habits", [{}, BARE])
def test_a_connection_that_is_lost_at_the_same_place_again_is_blamed(habits):
    with serving(lambda c: c.asked.get("move") == "call" and c.hang_up(), modern(**habits)) as site:
        status, report = check(site.url)
    assert (status, broken(report)) == (1, ["9.1"])


@pytest.mark.parametrize(
    "words",
    [["smoke", "--url"], ["identify", "--url"], ["diff", "modern"]],
    ids=lambda words: words[0],
)
def test_every_command_outlasts_lost_connections(words):
    effort = [] if words[0] == "smoke" else ["--seed", "1", "--requests", "100"]
    drops = (4, 15, 70)
    with serving(lambda call: call.number in drops and call.hang_up(), modern(**BARE)) as site:
        assert main([*words, site.url, *effort]) == 0


def test_computer_players_that_choose_otherwise_the_second_time_are_not_blamed():
    with serving(drops_every(41), App(MODERN, humans=(0,), seeded=False, noisy=True)) as site:
        status, report = check(site.url, requests=120)
    assert status == 0 and any("Games given up" in note for note in report["notes"])


def test_a_replay_outlasts_a_lost_connection():
    with serving(engine=modern(ANTE_FAULT)) as site:
        assert check(site.url)[0] == 1
    for faults in [(), (ANTE_FAULT,)]:
        with serving(
            lambda c: c.number == 3 and c.hang_up(), modern(*faults, seeded=False)
        ) as site:
            assert poch("replay", "poch-failures", "--url", site.url)[0] == len(faults)
