import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from poch_conformance.cli import schema as schema_command
from poch_conformance.errors import InputError
from poch_conformance.protocol.codec import decode_reply, decode_request
from poch_conformance.protocol.messages import Broken
from poch_conformance.protocol.rulesets import rules_from_json
from support.commands import run_module
from support.wire import ABSENT, SAMPLES, line, paths, put

PUBLISHED = Path(__file__).parents[2] / "docs" / "protocol.schema.json"
SCHEMA = json.loads(PUBLISHED.read_text())
VALUES = [ABSENT, None, True, 1, 1.0, 1.5, "", "Ah", "over", "bet 2..", "ante ace ace", [], {}]
FIELDS = ["refused", "unsupported", "extra", "state.turn", "state.hands", "state.winners"]
BEYOND_ONE_MESSAGE = re.compile("has length|the seats are 0 to|must repeat the request's")


def validator(name):
    return Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": SCHEMA["$defs"]})


def variants(message):
    added = [field for field in FIELDS if "." not in field or "state" in message]
    yield from (put(message, path, value) for path in paths(message) for value in VALUES)
    yield from (put(message, path, value) for path in added for value in VALUES[1:])


def test_the_published_file_is_what_the_command_prints(capsys, tmp_path):
    assert run_module(schema_command) == run_module(schema_command, "--out", tmp_path / "s") == 0
    assert capsys.readouterr().out == (tmp_path / "s").read_text() == PUBLISHED.read_text()


def test_the_schema_is_valid_and_takes_any_message():
    Draft202012Validator.check_schema(SCHEMA)
    whole = Draft202012Validator(SCHEMA)
    assert all(whole.is_valid(message) for pair in SAMPLES.values() for message in pair)
    assert whole.is_valid({"id": 1, "error": "boom"})
    assert not whole.is_valid({"id": 1})


@pytest.mark.parametrize("name", SAMPLES)
def test_schema_and_decoder_agree_on_replies(name):
    request, sample = SAMPLES[name]
    schema, verdicts = validator(f"{request['op']}Reply"), set()
    for message in variants(sample):
        reply = decode_reply(decode_request(line(request)), line(message), 3)
        accepted = not isinstance(reply, Broken)
        if accepted or not BEYOND_ONE_MESSAGE.search(reply.message):
            assert schema.is_valid(message) == accepted, (message, reply)
            verdicts.add(accepted)
    assert verdicts == {True, False}


def is_request(message):
    try:
        rules = getattr(decode_request(line(message)), "rules", None)
        return rules is None or bool(rules_from_json(rules))
    except InputError:
        return False


@pytest.mark.parametrize("op", ["hello", "new", "deal", "move", "rank"])
def test_schema_and_decoder_agree_on_requests(op):
    schema = validator(f"{op}Request")
    for message in variants(SAMPLES[op][0]):
        assert schema.is_valid(message) == is_request(message), message
