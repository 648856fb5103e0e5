"""An engine behind a URL: what HTTP itself does is never the engine's fault."""

import gzip
import json
import shutil
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager
from email.utils import formatdate
from pathlib import Path

import pytest

from poch_conformance.cli.main import main
from support.runs import ANTE_FAULT, EXAMPLES, POCH, broken, poch
from support.servers import BEARER, TOKEN, check, modern, serving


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
        f"status = main(['check', '--rules=modern', '--requests=100', '--', *{POCH}, 'serve'])\n"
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
    with serving(lambda c: c.number > 60 and c.answer(502), modern(ANTE_FAULT)) as site:
        status, report = check(site.url)
    assert (status, broken(report)) == (2, ["2.1"]) and "502 Bad Gateway" in report["partial"]


def test_such_a_status_ends_the_run_while_a_finding_is_shrunk_too():
    with serving(engine=modern(ANTE_FAULT)) as calm:
        assert check(calm.url)[0] == 1
    last = len(calm.seen)
    with serving(lambda c: c.number == last and c.answer(502), modern(ANTE_FAULT)) as site:
        status, report = check(site.url)
    assert (status, broken(report)) == (2, ["2.1"]) and "502 Bad Gateway" in str(report)


@pytest.mark.parametrize("op", ["hello", "new"])
def test_replay_keeps_the_findings_from_before_such_a_status(op):
    with serving(engine=modern(ANTE_FAULT)) as site:
        game = check(site.url)[1]["failures"][0]["transcript"]
        copy = shutil.copy(game, "copy.jsonl")
        site.seen.clear()
        site.habit = lambda c: site.ops.count("hello") > 1 and c.op == op and c.answer(502)
        status, report = poch("replay", game, copy, "--url", site.url)
    assert (status, broken(report)) == (2, ["2.1"]) and "502 Bad Gateway" in str(report)


def test_diff_keeps_the_differences_from_before_such_a_status():
    with serving(lambda c: c.number > 90 and c.answer(502), modern(ANTE_FAULT)) as site:
        flags = ["--seed", "1", "--requests", "100", "--json", "diff.json"]
        assert main(["diff", "modern", site.url, *flags]) == 2
    report = json.loads(Path("diff.json").read_text())
    assert report["differences"] and "502 Bad Gateway" in report["partial"]


def test_a_refused_connection_is_named():
    with serving() as site:
        pass
    status, report = check(site.url)
    assert status == 2 and "the connection was refused" in report["error"]


def test_a_500_is_a_crash_that_replays():
    with serving(lambda c: c.asked.get("move") == "call" and c.answer(500, "<p>Oops</p>")) as site:
        status, report = check(site.url)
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
        assert check(url)[0] == 0
    adapter = folder / "adapter.js"
    adapter.write_text(adapter.read_text().replace("game.call(seat)", "game.cal(seat)"))
    piped = poch("check", "--seed", 1, "--requests", 100, command=["node", adapter])[1]
    with node_server(folder) as url:
        status, report = check(url)
        assert (status, broken(report)) == (1, broken(piped))
        assert broken(poch("replay", "poch-failures", "--url", url)[1]) == broken(piped)
