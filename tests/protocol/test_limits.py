"""The readers on very large input, in a process whose memory and CPU time are capped."""

import gzip
import json
import subprocess
import sys

import pytest

from support.broken_adapter import command
from support.wire import SAMPLES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")

MEGABYTE = 1 << 20
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (120 << 20, 120 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from poch_conformance.errors import InputError
from poch_conformance.protocol.account import Account
from poch_conformance.protocol.child import ChildLink
from poch_conformance.protocol.rulesets import read_rule_set
from poch_conformance.protocol.transcript import read_transcript
readers = {
    "transcript": lambda path: sum(1 for _ in read_transcript(Account(path))),
    "rules": read_rule_set,
    "adapter": lambda *words: ChildLink(words),
}
try:
    print(readers[sys.argv[1]](*sys.argv[2:]))
except InputError as error:
    print(error)
"""


def capped(*words):
    done = subprocess.run([sys.executable, "-c", CAPPED, *words], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def zipped(path, start, repeated, times):
    path.write_bytes(gzip.compress(start) + gzip.compress(repeated, 1) * times)
    return str(path)


@pytest.mark.parametrize(
    ("reader", "start", "filling", "words"),
    [
        ("transcript", b'{"id": "', b"x", ":1: the line is longer than the limit of 8 MiB"),
        ("transcript", b'[{"id": "', b"x", ":1: the message is longer than the limit of 8 MiB"),
        ("rules", b"#", b"x", "longer than the limit"),
    ],
)
def test_a_gigabyte_without_end_is_refused(tmp_path, reader, start, filling, words):
    assert words in capped(reader, zipped(tmp_path / "file", start, filling * MEGABYTE, 1024))


@pytest.mark.parametrize(
    ("reader", "data", "words"),
    [
        ("transcript", b'{"a":' * MEGABYTE, "nested deeper than the limit of 200"),
        ("transcript", b'{"a":' + b'\\"' * MEGABYTE + b"}\n{}", "not JSON"),
        ("rules", b"a = " + b"[" * 500_000, "nested too deeply"),
        ("rules", b"a." * 400_000 + b"a = 1", "nested too deeply"),
    ],
    ids=["objects", "quotes", "lists", "dotted keys"],
)
def test_deep_or_tangled_text_is_refused(tmp_path, reader, data, words):
    assert words in capped(reader, zipped(tmp_path / "file", data, b"", 0))


def test_a_transcript_larger_than_the_cap_is_streamed(tmp_path):
    request, reply = SAMPLES["move"]
    pair = f"{json.dumps(request)}\n{json.dumps(reply | {'log': 'x' * 10_000})}\n".encode()
    assert capped("transcript", zipped(tmp_path / "file", b"", pair * 100, 130)) == "13000\n"


def test_an_adapter_that_never_ends_its_line_is_stopped():
    assert "8 MiB" in capped("adapter", *command("endless-line", "hello"))
