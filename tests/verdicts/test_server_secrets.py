"""No output shows a header's value, or a password in a URL."""

import json
from base64 import b64encode
from pathlib import Path
from urllib.parse import quote

import pytest

from poch_conformance.cli.main import main
from support.runs import broken, poch
from support.servers import BEARER, TOKEN, check, serving


def everything_written(capsys):
    files = [path.read_text("utf-8") for path in Path().rglob("*") if path.is_file()]
    return "\n".join([*capsys.readouterr(), *files])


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
        assert broken(check(site.url, *BEARER, requests=150)[1]) == ["9.5"]
        assert {"call", "bet 2"} <= {request.get("move") for *_, request in site.seen}
        check(site.url, *BEARER, *flags)
    with serving(lambda c: c.answer(401, f"bad {TOKEN}", Location=f"/?t={quote(TOKEN)}")) as other:
        assert check(other.url, *BEARER)[0] == 2
    text = everything_written(capsys)
    assert f"--url {site.url} --header " in text and "Authorization: VALUE" in text
    assert "***" in text and "s3cr3t" not in text and "t0ken" not in text


def test_a_password_in_the_url_is_sent_and_never_shown(capsys):
    with serving(lambda c: c.op == "move" and c.answer(500, "hunter@2 is wrong")) as site:
        url = site.url.replace("//", "//ann:hunter%402@")
        assert check(url, requests=40)[0] == 1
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
