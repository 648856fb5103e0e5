"""A URL in the settings, in pytest and in the Hypothesis tests."""

import json
import time
from functools import partial
from http.server import HTTPServer
from pathlib import Path

from hypothesis import seed, settings
from hypothesis.stateful import run_state_machine_as_test

from poch_conformance.cli.main import main
from poch_conformance.properties import hand_order_test, state_machine
from support.engines import BARE
from support.runs import ANTE_FAULT, POCH, poch
from support.servers import BEARER, TOKEN, check, modern, serving


def needs_token(call):
    if call.headers["Authorization"] != f"Bearer {TOKEN}":
        call.answer(401)


def write_settings(site, monkeypatch):
    monkeypatch.setenv("POCH_TOKEN", TOKEN)
    headers = 'headers = { Authorization = "Bearer ${POCH_TOKEN}" }'
    Path("poch.toml").write_text(f'url = "{site.url}"\n{headers}\n')


def test_the_printed_replay_line_works_with_the_settings(monkeypatch, capsys):
    with serving(needs_token, modern(ANTE_FAULT)) as site:
        write_settings(site, monkeypatch)
        assert poch("check", "--seed", 1, "--requests", 100)[0] == 1
        line = capsys.readouterr().out.partition("poch replay")[2].partition("\n")[0]
        assert main(["replay", *line.split()]) == 1
        assert main(["smoke", "--header", "authorization: other"]) == 2
        assert main(["smoke", "--", *POCH, "serve"]) == 0


def test_smoke_and_identify_use_the_engine_of_the_settings_and_nothing_else(capsys):
    command = json.dumps([*POCH, "serve", "--rules", "historic"])
    Path("app").mkdir()
    Path("app/poch.toml").write_text(f'command = {command}\nrules = "rules.toml"\n')
    config = ["--config", "app/poch.toml"]
    assert main(["smoke", *config]) == 0 and "historic" in capsys.readouterr().out
    for _ in range(2):  # the file that `rules` names is missing, and then it is replaced
        flags = ["--requests", "30", "--seed", "1", "--out", "app/rules.toml"]
        assert main(["identify", *config, *flags]) == 0
    with serving(lambda _: time.sleep(1)) as site:
        Path("poch.toml").write_text(f'url = "{site.url}"\ntimeout = 0.1\n')
        assert main(["smoke"]) == 2 and "within 0.1 s" in capsys.readouterr().err


def test_pytest_takes_a_url_for_a_command(pytester):
    with serving(needs_token, modern(ANTE_FAULT)) as site:
        pytester.makepyfile(
            "from poch_conformance.pytest_plugin import conformance_tests\n"
            f"test_poch = conformance_tests({site.url!r}, headers={[BEARER[1]]}, requests=100)"
        )
        run = pytester.runpytest_inprocess("--poch-seed=1")
    assert run.parseoutcomes()["failed"] == 1 and "s3cr3t" not in run.stdout.str()


def test_the_hypothesis_tests_take_a_url_and_outlast_lost_connections():
    few = settings(max_examples=5, stateful_step_count=8, deadline=None, database=None)
    with serving(lambda c: c.number in (5, 20) and c.hang_up(), modern(**BARE)) as site:
        run_state_machine_as_test(seed(1)(state_machine(site.url)), settings=few)
    assert len(site.seen) > 20
    with serving() as site:
        seed(1)(hand_order_test(site.url))()
    assert "rank" in site.ops


def test_a_server_with_one_connection_at_a_time_serves_one_test_after_another():
    with serving() as site:
        site.process_request = partial(HTTPServer.process_request, site)
        few = settings(max_examples=2, stateful_step_count=3, deadline=None, database=None)
        run_state_machine_as_test(seed(1)(state_machine(site.url)), settings=few)
        status, report = check(site.url, "--jobs", 2, "--timeout", 1)
    assert status == 0 and any("One job was used" in note for note in report["notes"])
