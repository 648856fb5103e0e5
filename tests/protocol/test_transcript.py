import gzip
import io
import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poch_conformance import files
from poch_conformance.errors import InputError
from poch_conformance.protocol.account import Account
from poch_conformance.protocol.messages import Broken, DealRequest, Exchange, Unsupported
from poch_conformance.protocol.transcript import read_note, read_transcript, write_transcript
from support.saving import SAVED
from support.wire import QUICK, SAMPLES, damaged, put

MESSAGES = [message for pair in SAMPLES.values() for message in pair]
MESSAGES[-1] = MESSAGES[-1] | {"log": 'caf\u00e9 \U0001f0a1 \u2028 }]" \\'}
LINES = [json.dumps(message, ensure_ascii=False) for message in MESSAGES]
TEXT = "\n".join(LINES) + "\n"
LAYOUTS = {
    "lines": TEXT,
    "blank lines": "\n" + TEXT.replace("\n", "\n\n"),
    "array": json.dumps(MESSAGES, ensure_ascii=False),
    "array of lines": "[\n" + ",\n".join(LINES) + "\n]\n",
    "indented array": json.dumps(MESSAGES, indent=2),
    "indented objects": "\n".join(json.dumps(message, indent=2) for message in MESSAGES),
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("transcripts") / "game.jsonl"


def read(path, data):
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    account = Account(path)
    exchanges = list(read_transcript(account))
    account.judged = 2 * len(exchanges)
    return exchanges, list(map(str, account.closed()))


def pairs(exchanges):
    return [exchange[:2] for exchange in exchanges]


def replaced(number, text):
    return "\n".join([*LINES[: number - 1], text, *LINES[number:]])


@pytest.fixture(scope="module")
def game(path):
    exchanges, _ = read(path, TEXT)
    kinds = "Hello State Dealt State Refused Unsupported Ranked State"
    assert [type(exchange.reply).__name__ for exchange in exchanges] == kinds.split()
    assert [exchange.line for exchange in exchanges] == list(range(2, 17, 2))
    return exchanges


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("saved", SAVED)
def test_every_way_of_saving_gives_the_same_game(path, game, layout, saved):
    exchanges, warnings = read(path, SAVED[saved](LAYOUTS[layout]))
    assert (pairs(exchanges), warnings) == (pairs(game), [])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("size", [1, 7])
def test_it_does_not_matter_where_a_read_ends(path, monkeypatch, layout, size):
    expected = read(path, LAYOUTS[layout])
    monkeypatch.setattr(files, "_CHUNK_BYTES", size)
    assert read(path, gzip.compress(SAVED["powershell"](LAYOUTS[layout]))) == expected


@pytest.mark.parametrize(
    ("layout", "lines"),
    [("blank lines", [4, 8]), ("array", [1, 1]), ("array of lines", [3, 5])],
)
def test_a_reply_has_its_physical_line(path, layout, lines):
    exchanges, _ = read(path, SAVED["powershell"](LAYOUTS[layout]))
    assert [exchange.line for exchange in exchanges[:2]] == lines


def test_standard_input_is_read(game, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAVED["gzip"](TEXT))))
    assert list(read_transcript(Account("-"))) == game


def test_files_that_were_joined_may_each_have_a_mark(path, game):
    assert pairs(read(path, SAVED["utf-8 with mark"](TEXT) * 2)[0]) == pairs(game) * 2


@QUICK
@given(st.sampled_from(list(LAYOUTS)), st.sampled_from(["plain", "powershell", "gzip"]), st.data())
def test_a_file_cut_anywhere_is_read_up_to_there(path, game, layout, saved, data):
    whole = SAVED[saved](LAYOUTS[layout])
    cut = data.draw(st.integers(len(whole) * 3 // 4, len(whole) - 1))
    exchanges, warnings = read(path, whole[:cut])
    assert len(exchanges) >= 3
    assert pairs(exchanges) == pairs(game)[: len(exchanges)]
    may_look_whole = "array" not in layout and saved != "gzip"
    assert warnings or may_look_whole or len(exchanges) == len(game)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (TEXT[:-20], ":16: the line is cut off"),
        (TEXT[:-20] + "\n", ":16: the line is cut off"),
        ("\n".join(LINES[:15])[:-5], ":15: the line is cut off"),
    ],
    ids=["reply", "reply with newline", "request"],
)
def test_a_cut_is_named_with_its_line(path, game, text, words):
    exchanges, (named,) = read(path, text)
    assert exchanges == game[:-1] and named.startswith(f"{path}{words}")


@pytest.mark.parametrize("lines", [14, 15])
def test_a_file_that_ends_between_messages_is_whole(path, game, lines):
    assert read(path, "\n".join(LINES[:lines])) == (game[:-1], [])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        *[(empty, "the file is empty") for empty in (b"", b" \n\n", b"\xef\xbb\xbf", b"[]")],
        (LINES[0], "holds no request with its reply"),
        (replaced(3, "starting a game"), ":3: the request is not JSON"),
        (replaced(4, LINES[3][:-9]), ":4: the line is cut off"),
        (TEXT + "done", ":17: the request is not JSON"),
        (replaced(4, ""), ":3: this request has no reply: another follows at line 5"),
        (replaced(3, ""), ":4: this reply follows no request"),
        (TEXT.replace("bet 3", "Bet 3"), ':7: the request is malformed: `move` is "Bet 3"'),
        (replaced(3, LINES[2].replace("ties", "tie")), ':3: unknown option "tie". Did you mean'),
        (TEXT.encode("latin-1", "replace"), ":16: the reply is not valid UTF-8"),
        (replaced(4, '{"x":' * 5000), ":4: the reply is nested deeper"),
        ("[\n" + LINES[0] + ",\n3]", ":3: expected a request or a reply"),
        (LAYOUTS["array"] + "\nend", ":2: expected a request or a reply"),
        (gzip.compress(TEXT.encode())[:-8] + b"\0" * 8, "gzip data is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_fault_of_the_file_names_file_line_and_cause(path, data, words):
    try:
        first = read(path, data)[1][0]
    except InputError as error:
        first = str(error)
    assert first.startswith(str(path)) and words in first


@pytest.mark.parametrize(
    ("reply", "rule"),
    [
        ([1], "9.1"),
        (put(MESSAGES[7], "id", 8), "9.2"),
        (put(MESSAGES[7], "state.stacks", [1, 2]) | {"op": "move"}, "9.4"),
        ({"id": 7, "error": "boom", "poch": {"rule": "5.1", "raw": None}}, "9.5"),
    ],
)
def test_a_fault_of_the_engine_is_an_exchange(path, game, reply, rule):
    exchanges, _ = read(path, replaced(8, json.dumps(reply)))
    assert (exchanges[3].reply.rule, exchanges[3].line) == (rule, 8)
    assert exchanges[4:] == game[4:]


def test_a_table_that_was_declined_leaves_the_game_as_it_is(path, game):
    new = '{"id": 1, "op": "new", "players": 9, "rules": {"base": "other"}}'
    declined = [new, '{"id": 1, "unsupported": ""}']
    exchanges, _ = read(path, "\n".join([*LINES[:4], *declined, *LINES[4:]]))
    assert pairs(exchanges[3:]) == pairs(game[2:])


def test_what_is_written_is_renumbered_and_reads_back(path, game):
    broken = [Broken("9.1", "It hung.\n  log"), Broken("9.4", "Malformed.", "{}"), Unsupported("")]
    exchanges = [*game, *(Exchange(DealRequest(), reply) for reply in broken)]
    write_transcript(path, exchanges, {"rule": "4.6", "seed": 1})
    again = list(read_transcript(Account(path)))
    assert [exchange.reply for exchange in again] == [exchange.reply for exchange in exchanges]
    assert [exchange.request.id for exchange in again] == list(range(1, 12))
    assert json.loads(path.read_text().splitlines()[2]) == MESSAGES[2] | {"id": 2}
    assert game[0].request.id == 7
    assert read_note(path) == {"rule": "4.6", "seed": 1}
    write_transcript(path, exchanges)
    assert read_note(path) == {}


@QUICK
@given(st.sampled_from(list(LAYOUTS.values())).flatmap(lambda text: damaged(text.encode())))
def test_any_damage_gives_exchanges_or_a_safe_message(path, data):
    try:
        exchanges, warnings = read(path, data)
    except InputError as error:
        assert str(error).startswith(str(path))
        assert all(line.isprintable() for line in str(error).split("\n"))
    else:
        assert 1 <= len(exchanges) <= len(SAMPLES)
        assert all(each.isprintable() and "were not judged" not in each for each in warnings)
