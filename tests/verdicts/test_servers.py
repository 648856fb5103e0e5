"""An engine behind a URL: what HTTP itself does is never the engine's fault."""

import gzip
import json
import shutil
import ssl
import subprocess
import sys
import threading
import time
from base64 import b64encode
from contextlib import contextmanager
from email.utils import formatdate
from functools import partial
from http.server import HTTPServer
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import seed, settings
from hypothesis.stateful import run_state_machine_as_test

from poch_conformance.cli.main import main
from poch_conformance.properties import hand_order_test, state_machine
from support.computer_players import App
from support.engines import BARE
from support.runs import ANTE_FAULT, EXAMPLES, MODERN, POCH, broken, poch
from support.servers import modern, serving

TOKEN = "s3cr3t/t0ken+of=some-length"
BEARER = ("--header", f"Authorization: Bearer {TOKEN}")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(url, *flags, requests=300):
    return poch("check", "--url", url, "--seed", 1, "--requests", requests, *flags)


def everything_written(capsys):
    files = [path.read_text("utf-8") for path in Path().rglob("*") if path.is_file()]
    return "\n".join([*capsys.readouterr(), *files])


def test_each_request_is_posted_to_exactly_the_url_with_the_headers(monkeypatch):
    with (
        serving() as proxy,
        serving(lambda c: c.answer(200, json.dumps(c.reply(), indent=2))) as site,
    ):
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert check(f"{site.url}/../a?b=%2f&c=1+2", *BEARER, "--header", "X-Game: poch")[0] == 0
    sent = {(path, h["Authorization"], h["X-Game"], h["Content-Type"]) for path, h, _ in site.seen}
    assert sent == {("/poch/../a?b=%2f&c=1+2", f"Bearer {TOKEN}", "poch", "application/json")}
    assert proxy.seen == []


def test_the_http_library_is_imported_only_for_a_url():
    code = (
        "import sys; from poch_conformance.cli.main import main\n"
        f"status = main(['check', '--rules=modern', '--requests=200', '--', *{POCH}, 'serve'])\n"
        "sys.exit(status or 'httpx' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("wait", [None, "0", "soon", formatdate(0, usegmt=True)])
def test_a_busy_server_is_asked_again(status, wait):
    def busy(call):
        if call.number in (1, 5):
            call.answer(status, **({"Retry_After": wait} if wait else {}))

    with serving(busy) as site:
        assert main(["smoke", "--url", site.url]) == 0
    assert site.seen[4][2] == site.seen[5][2]


@pytest.mark.parametrize("wait", ["3600", formatdate(2**32, usegmt=True), "0"])
def test_a_server_that_stays_busy_is_not_blamed(wait):
    with serving(lambda c: c.number > 20 and c.answer(429, Retry_After=wait)) as site:
        status, report = check(site.url, "--timeout", 1)
    assert (status, broken(report)) == (2, []) and "429 Too Many Requests" in report["error"]


@pytest.mark.parametrize("code", [301, 302, 303, 307, 400, 401, 404, 422, 502, 504])
def test_any_other_status_ends_the_run_and_is_named(code):
    with serving(lambda c: c.number > 20 and c.answer(code, Location="/poch")) as site:
        status, report = check(site.url)
    assert (status, broken(report)) == (2, []) and f"status {code}" in report["error"]


@pytest.mark.parametrize("words", [["identify", "--url"], ["diff", "modern"], ["smoke", "--url"]])
def test_the_other_commands_name_the_status_too(words, capsys):
    with serving(lambda call: call.number > 20 and call.answer(403)) as site:
        assert main([*words, site.url]) == 2
    assert "403 Forbidden" in " ".join("".join(capsys.readouterr()).split())


def test_findings_from_before_such_a_status_are_kept():
    with serving(lambda c: c.number > 400 and c.answer(502), modern(ANTE_FAULT)) as site:
        status, report = check(site.url, requests=1000)
    assert (status, broken(report)) == (2, ["2.1"]) and "502 Bad Gateway" in report["partial"]


def test_such_a_status_ends_the_run_while_a_finding_is_shrunk_too():
    with serving(engine=modern(ANTE_FAULT)) as calm:
        assert check(calm.url)[0] == 1
    last = len(calm.seen)
    with serving(lambda c: c.number == last and c.answer(502), modern(ANTE_FAULT)) as site:
        status, report = check(site.url)
    assert (status, broken(report)) == (2, ["2.1"]) and "502 Bad Gateway" in str(report)


def test_a_refused_connection_is_named():
    with serving() as site:
        pass
    status, report = check(site.url)
    assert status == 2 and "the connection was refused" in report["error"]


def test_a_500_is_a_crash_that_replays():
    with serving(lambda c: c.asked.get("move") == "call" and c.answer(500, "<p>Oops</p>")) as site:
        status, report = check(site.url, requests=600)
        assert (status, broken(report)) == (1, ["9.5"])
        assert "500" in report["failures"][0]["message"]
        assert broken(poch("replay", "poch-failures", "--url", site.url)[1]) == ["9.5"]


@pytest.mark.parametrize("code", [307, 308])
def test_a_redirect_is_followed_and_headers_stay_with_their_origin(code):
    with serving() as far:

        def redirect(call):
            call.answer(code, Location="/next" if call.path == "/poch" else far.url)

        with serving(redirect) as near:
            assert main(["smoke", "--url", near.url, *BEARER, "--header", "X-Key: abcd"]) == 0
    assert all(h["Authorization"] and h["X-Key"] for _, h, _ in near.seen)
    assert far.seen and not any(h["Authorization"] or h["X-Key"] for _, h, _ in far.seen)


@pytest.mark.parametrize("place", ["http://127.0.0.1:port/", "ftp://127.0.0.1/", "mailto:ann"])
def test_a_redirect_to_no_web_address_is_named_and_not_blamed(place):
    with serving(lambda c: c.number > 3 and c.answer(307, Location=place)) as site:
        status, report = check(site.url)
    assert (status, broken(report)) == (2, []) and "status 307" in report["error"]


def test_a_reply_may_take_all_of_the_time_out_but_not_trickle_past_it():
    with serving(lambda call: call.number == 3 and time.sleep(0.3)) as site:
        assert main(["smoke", "--url", site.url, "--timeout", "60"]) == 0
    for start in (b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"):

        def trickle(call, start=start):
            if call.op == "deal":
                call.wfile.write(start)
                while not time.sleep(0.02):
                    call.wfile.write(b" ")

        with serving(trickle) as site:
            status, report = check(site.url, "--timeout", 0.5)
        assert (status, broken(report)) == (1, ["9.1"])
        assert "within 0.5 s" in report["failures"][0]["message"]


def test_a_body_may_come_compressed_and_in_chunks():
    def compress(call):
        data, call.is_answered = gzip.compress(json.dumps(call.reply()).encode()), True
        head = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n"
        call.wfile.write(b"%s%x\r\n%s\r\n0\r\n\r\n" % (head, len(data), data))

    with serving(compress) as site:
        assert main(["smoke", "--url", site.url]) == 0


@pytest.mark.parametrize("length", [b"", b"Content-Length: 999\r\n"])
def test_half_a_body_is_a_lost_connection(length):
    def cut_off(call):
        if call.number == 5:
            call.wfile.write(b'HTTP/1.0 200 OK\r\n%s\r\n{"id": 5, "sta' % length)
            call.hang_up()

    with serving(cut_off) as site:
        assert main(["smoke", "--url", site.url]) == 0
    assert site.ops[5] == "new"


def test_an_endless_body_is_cut_off(capsys):
    def endless(call):
        call.wfile.write(b'HTTP/1.1 200 OK\r\n\r\n{"name": "')
        while True:
            call.wfile.write(b"a" * 65536)

    with serving(endless) as site:
        assert main(["smoke", "--url", site.url, "--timeout", "60"]) == 2
    assert "limit of 8 MiB" in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_https_needs_a_trusted_certificate(monkeypatch, capsys):
    words = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
        " -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(words.split(), check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("cert.pem", "key.pem")
    with serving(tls=tls) as site:
        assert main(["smoke", "--url", site.url]) == 2
        assert "certificate is not trusted" in capsys.readouterr().err
        monkeypatch.setenv("SSL_CERT_FILE", str(Path("cert.pem").resolve()))
        assert main(["smoke", "--url", site.url]) == 0


@pytest.mark.parametrize(
    ("status", "body", "advice"),
    [
        (404, "<html>Cannot POST</html>", "Is the URL's path right"),
        (200, "<!doctype html><p>Welcome", "is a web page"),
        (204, "", "is empty"),
        (405, "", "must take POST"),
        (401, "", "--header"),
        (302, "", "Give the new URL"),
    ],
)
def test_smoke_says_what_to_fix(status, body, advice, capsys):
    with serving(lambda call: call.answer(status, body)) as site:
        assert main(["smoke", "--url", site.url]) == 2
    said = capsys.readouterr().err
    assert advice in said and "tandard output" not in said


# ---- Lost connections ----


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
    with serving(drops_every(97), modern(*faults, **habits)) as site:
        status, report = check(site.url, requests=1000)
    assert (status, broken(report)) == (len(faults), ["2.1"] * len(faults))


@pytest.mark.parametrize("habits", [{}, BARE])
def test_a_connection_that_is_lost_at_the_same_place_again_is_blamed(habits):
    with serving(lambda c: c.asked.get("move") == "call" and c.hang_up(), modern(**habits)) as site:
        status, report = check(site.url, requests=600)
    assert (status, broken(report)) == (1, ["9.1"])


@pytest.mark.parametrize(
    "words",
    [["smoke", "--url"], ["identify", "--url"], ["diff", "modern"]],
    ids=lambda words: words[0],
)
def test_every_command_outlasts_lost_connections(words):
    effort = [] if words[0] == "smoke" else ["--seed", "1", "--requests", "200"]
    drops = (4, 15, 130)
    with serving(lambda call: call.number in drops and call.hang_up(), modern(**BARE)) as site:
        assert main([*words, site.url, *effort]) == 0


def test_computer_players_that_choose_otherwise_the_second_time_are_not_blamed():
    with serving(drops_every(41), App(MODERN, humans=(0,), seeded=False, noisy=True)) as site:
        status, report = check(site.url, requests=500)
    assert status == 0 and any("Games given up" in note for note in report["notes"])


def test_a_replay_outlasts_a_lost_connection():
    with serving(engine=modern(ANTE_FAULT)) as site:
        assert check(site.url, requests=800)[0] == 1
    for faults in [(), (ANTE_FAULT,)]:
        with serving(
            lambda c: c.number == 3 and c.hang_up(), modern(*faults, seeded=False)
        ) as site:
            assert poch("replay", "poch-failures", "--url", site.url)[0] == len(faults)


# ---- Secrets ----


def echo_in_text(call):
    secret, reply = call.headers["Authorization"], call.reply()
    for key in ("refused", "name"):
        if key in reply:
            reply[key] = f"{secret} {secret.split()[1]}"
    if "view" in reply:
        reply["view"] = {"session": secret}
    if call.asked.get("move") == "call":
        call.answer(500, f"{'x' * 185} {secret} {quote(secret, safe='')}")
    elif call.asked.get("move") == "bet 2":
        call.answer(200, {"id": reply["id"], "error": f"{'x' * 1985} {secret}"})
    else:
        call.answer(200, json.dumps(reply).replace("/", "\\/").replace("+", "\\u002B"))


def test_a_header_is_in_no_output_even_if_the_server_repeats_it(capsys):
    flags = ("--html", "a.html", "--junit", "a.xml", "--baseline", "b.toml", "--write-baseline")
    with serving(echo_in_text) as site:
        assert broken(check(site.url, *BEARER, requests=600)[1]) == ["9.5"]
        check(site.url, *BEARER, *flags, requests=600)
    with serving(lambda c: c.answer(401, f"bad {TOKEN}", Location=f"/?t={quote(TOKEN)}")) as other:
        assert check(other.url, *BEARER)[0] == 2
    text = everything_written(capsys)
    assert f"--url {site.url} --header " in text and "Authorization: VALUE" in text
    assert "***" in text and "s3cr3t" not in text and "t0ken" not in text


def test_a_password_in_the_url_is_sent_and_never_shown(capsys):
    with serving(lambda c: c.op == "move" and c.answer(500, "hunter@2 is wrong")) as site:
        url = site.url.replace("//", "//ann:hunter%402@")
        assert check(url)[0] == 1
        main(["diff", "modern", url, "--requests", "40", "--json", "diff.json"])
        assert main(["check", url]) == main(["check", "--url", url.replace("%40", "/")]) == 2
    assert site.seen[0][1]["Authorization"] == f"Basic {b64encode(b'ann:hunter@2').decode()}"
    assert "hunter" not in everything_written(capsys)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('headers = { Authorization = "Bearer hunter2 }', "poch.toml:2: not valid TOML"),
        ('headers = ["Bearer hunter2"]', '"Name: value"'),
        ('headers = { Authorization = ["hunter2"] }', "must be text"),
        ('headers = { Authorization = "hunter2\\nX: y" }', "one line"),
        ('headers = { Authorization = "hunter2 ${NOT_SET}" }', "NOT_SET, which is not set"),
        ('command = "node a.js"', "not both"),
    ],
)
def test_a_mistake_in_the_settings_is_named_without_the_secret(line, cause, capsys):
    with serving() as site:
        Path("poch.toml").write_text(f'url = "{site.url}"\n{line}\n')
        status, report = poch("check")
    assert status == 2 and cause in report["error"]
    assert "hunter2" not in report["error"] + "".join(capsys.readouterr())


def test_a_header_without_its_quotes_is_not_repeated(capsys):
    with serving() as site, pytest.raises(SystemExit):
        main(["check", "--url", site.url, "--header", "Authorization:", "Bearer", "hunter2"])
    assert "hunter2" not in "".join(capsys.readouterr())


# ---- The settings, and pytest ----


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
        assert poch("check", "--seed", 1, "--requests", 800)[0] == 1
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
            f"test_poch = conformance_tests({site.url!r}, headers={[BEARER[1]]}, requests=800)"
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


# ---- Jobs ----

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
        by_bridge = poch("check", "--seed", 1, "--requests", 300, "--jobs", 2, command=bridge)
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
        status, report = check(site.url, "--jobs", 2, "--header", "Cookie: mine=kept", requests=600)
    assert status == 0 and not any("One job" in note for note in report["notes"])
    assert len(tables) == 4  # two for the test whether they share a game


def test_diff_refuses_two_sides_that_share_a_game(capsys):
    with serving() as site:
        assert main(["diff", site.url, f"{site.url}?new"]) == 2
    assert "one and the same game" in capsys.readouterr().err


def test_diff_does_not_call_two_engines_the_same_that_it_could_not_compare(capsys):
    with serving(engine=modern(**BARE)) as one, serving(engine=modern(**BARE)) as other:
        other.engine.whim.seed(2)
        assert main(["diff", one.url, other.url, "--seed", "1", "--requests", "100"]) == 2
    assert "Too little could be compared" in capsys.readouterr().err


# ---- The JavaScript example ----


@contextmanager
def node_server(folder):
    with subprocess.Popen(
        ["node", folder / "server.js", "0", "100"], stdout=subprocess.PIPE
    ) as run:
        try:
            yield run.stdout.readline().decode().strip()
        finally:
            run.kill()


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_the_javascript_server_has_the_findings_of_its_adapter():
    folder = Path(shutil.copytree(EXAMPLES / "javascript", "example"))
    with node_server(folder) as url:
        assert check(url, requests=600)[0] == 0
    adapter = folder / "adapter.js"
    adapter.write_text(adapter.read_text().replace("game.call(seat)", "game.cal(seat)"))
    piped = poch("check", "--seed", 1, "--requests", 600, command=["node", adapter])[1]
    with node_server(folder) as url:
        status, report = check(url, requests=600)
        assert (status, broken(report)) == (1, broken(piped))
        assert broken(poch("replay", "poch-failures", "--url", url)[1]) == broken(piped)
