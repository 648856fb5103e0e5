import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poch_conformance.errors import InputError
from poch_conformance.protocol.codec import (
    decode_reply,
    decode_request,
    encode_reply,
    encode_request,
)
from poch_conformance.protocol.jsonline import MAX_BYTES, MAX_DEPTH
from poch_conformance.protocol.messages import Broken, Refused, State, Unsupported
from support.wire import ABSENT, BETTING, QUICK, SAMPLES, any_json, damaged, line, paths, put


def decode(name, reply=None, players=3):
    request, usual = SAMPLES[name]
    raw = reply if isinstance(reply, bytes) else line(usual if reply is None else reply)
    return decode_reply(decode_request(line(request)), raw, players)


def decode_with(name, path, value):
    return decode(name, put(SAMPLES[name][1], path, value))


@pytest.mark.parametrize("name", SAMPLES)
def test_messages_survive_a_round_trip(name):
    request, reply = SAMPLES[name]
    assert json.loads(encode_request(decode_request(line(request)))) == request
    assert json.loads(encode_reply(7, decode(name))) == reply


def test_a_state_is_read_in_full():
    hands = (("7c", "Ah"), ("Td", "8d"), ())
    pools = {"king": 3, "poch": 3}
    assert decode("move") == State("bet", (24, 27, -3), pools, 1, hands, ("pass", "bet 1..27"))


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        *[("move", field, [{"a": None}]) for field in ("order", "dealer", "hands", "op", "name")],
        *[("move", field, None) for field in ("refused", "unsupported", "error")],
        ("move", "note", "caf\u00e9 \ud83d"),
        ("move", "note", 10**400),
        ("move", "note", "[{" * 500),
        ("move", "note", [[]] * 500),
        ("move", "id", 7.0),
        ("move", "state.turn", 1.0),
        ("move", "state.pools.ace", 0),
        ("move", "state.pools.ace", None),
        ("move", "state.winners", "nobody"),
        ("move", "state.winners", [99]),
        ("move", "state.legal", ["pass", "bet 5..4", "bet 1..27"]),
        ("over", "state.hands", [["junk"], 4]),
        ("over", "state.hands", [["Ah"]]),
        ("over", "state.turn", None),
        ("over", "state.legal", []),
        ("new", "state.winners", []),
        ("unsupported", "state", "junk"),
        ("hello", "can", ["fly", 3, {}]),
        ("hello", "can", None),
        ("hello", "version", 2),
    ],
)
def test_what_is_not_judged_changes_nothing(name, path, value):
    assert decode_with(name, path, value) == decode(name)


@pytest.mark.parametrize("form", [b"%s\r\n", b"\xef\xbb\xbf%s", b" %s "])
def test_a_line_may_be_padded(form):
    assert decode("move", form % line(SAMPLES["move"][1])) == decode("move")


def test_an_empty_text_still_counts():
    assert decode_with("refused", "refused", "") == Refused("", decode("move"))
    assert decode_with("unsupported", "unsupported", "") == Unsupported("")
    assert decode_with("move", "error", "").rule == "9.5"


def test_a_deal_may_be_refused_whatever_else_the_reply_holds():
    reply = {"id": 7, "refused": "\udc00", "state": BETTING, "hands": 3}
    assert decode("deal", reply) == Refused("?", decode("move"))


@pytest.mark.parametrize(
    "entry", ["bet 3..", "bet 3..3", "bet 0", "ante", "ante ten ace", "suit h", "play Td", "call"]
)
def test_each_form_of_legal_entry_is_kept(entry):
    assert decode_with("move", "state.legal", [entry]).legal == (entry,)


def test_what_the_referee_judges_is_let_through():
    state = BETTING | {"pools": {"ace": -1}, "hands": [["Ah", "Ah"], [], []], "legal": []}
    expected = State("bet", (24, 27, -3), {"ace": -1}, 1, (("Ah", "Ah"), (), ()), ())
    assert decode_with("move", "state", state) == expected


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        (b"Listening \x1b[0m", r"Listening \x1b[0m"),
        (b"\n", "empty line"),
        (b"[1]", "not a JSON object"),
        (b"{\n", "pretty-printing"),
        (b'{"id": 7, "unsupported": ""} {}', "Extra data"),
        (b'{"id": 7, "unsupported": "", "x": NaN}', "NaN"),
        (b'{"id": 7, "x": "\xff", "state": %s}' % line(BETTING), "UTF-8"),
        (b'{"id": 7, "x": "%s", "state": %s}' % (b"x" * MAX_BYTES, line(BETTING)), "8 MiB"),
        (b"[" * 100_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_line_that_is_no_json_object_breaks_9_1(raw, words):
    reply = decode("move", raw)
    assert reply.rule == "9.1"
    assert words in reply.message
    assert "`move` (seat 1: bet 3)" in reply.message


def test_the_limit_on_nesting_is_exact():
    def nested(depth):
        return decode_with("move", "x", json.loads("[" * depth + "]" * depth))

    assert nested(MAX_DEPTH - 1) == decode("move")
    assert nested(MAX_DEPTH).rule == "9.1"


@pytest.mark.parametrize("name", ["move", "unsupported"])
@pytest.mark.parametrize("value", [8, "7", True, None, 7.5, ABSENT])
def test_a_wrong_id_breaks_9_2(name, value):
    assert decode_with(name, "id", value).rule == "9.2"


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("protocol", 2, "`protocol` is 2"),
        ("name", ABSENT, "`name` is missing"),
        ("players", 3, "`players` is 3, not a list"),
        ("rules.0", "boxed", '`rules[0]` is "boxed", not an object'),
        ("rules.0.base", "moden", 'Did you mean "modern"?'),
        ("unsupported", "", "cannot be `unsupported`"),
    ],
)
def test_a_malformed_hello_breaks_9_3(path, value, words):
    reply = decode_with("hello", path, value)
    assert reply.rule == "9.3"
    assert words in reply.message


@pytest.mark.parametrize(
    ("name", "path", "value", "words"),
    [
        ("move", "state", ABSENT, "`state` is missing"),
        ("move", "state.stacks.1", True, "`state.stacks[1]` is true, not an integer"),
        ("move", "state.stacks.1", 2.5, "`state.stacks[1]` is 2.5"),
        ("move", "state.turn", "1", '`state.turn` is "1", not an integer'),
        ("move", "state.pools.poch", "3", '`state.pools.poch` is "3"'),
        ("move", "state.pools", [], "`state.pools` is [], not an object"),
        ("move", "state.pools.center", 1, 'pool "center" (did you mean "centre"?)'),
        ("move", "state.phase", "Bet", '`state.phase` is "Bet"'),
        ("move", "state.phase", [], "`state.phase` is []"),
        ("move", "state.hands.1.0", "10d", '`state.hands[1][0]` is "10d", not a card (write "Td")'),
        ("move", "state.hands.2", None, "`state.hands[2]` is null, not a list"),
        ("move", "state.hands.2", ABSENT, "`state.hands` has length 2, but there are 3 seats"),
        ("move", "state.stacks.2", ABSENT, "`state.stacks` has length 2"),
        ("move", "state.hands", None, "`state.hands` is missing"),
        ("move", "state.turn", ABSENT, "`state.turn` is missing"),
        ("move", "state.turn", 3, "the seats are 0 to 2"),
        ("move", "state.turn", -1, "the seats are 0 to 2"),
        *[
            ("move", "state.legal.1", entry, "`state.legal[1]`")
            for entry in ("fold", "bet", "bet 1-3", "bet ..3", "play ah", "ante ace ace", "pass\n")
        ],
        ("over", "state.turn", 0, "must be null or absent in phase over"),
        ("over", "state.legal", ["pass"], "`state.legal` must be empty"),
        ("over", "state.winners.0", 3, "`state.winners[0]` is 3"),
        ("refused", "state", ABSENT, "`state` is missing"),
        ("refused", "refused", True, "`refused` is true, not a string"),
        ("refused", "unsupported", "", "both"),
        ("new", "refused", "no", "say `unsupported`"),
        ("rank", "refused", "no", "say `unsupported`"),
        ("rank", "order", [1, 1], "there are 1 pairs"),
        ("rank", "order.0", 2, "`order[0]` is 2, not 1, 0 or -1"),
        ("rank", "order.0", True, "`order[0]` is true"),
        ("deal", "turned", "X", '`turned` is "X", not a card'),
        ("deal", "dealer", 3, "`dealer` is 3"),
        ("deal", "hands.2", ABSENT, "`hands` has length 2"),
    ],
)
def test_a_malformed_reply_breaks_9_4_and_the_field_is_named(name, path, value, words):
    reply = decode_with(name, path, value)
    assert reply.rule == "9.4"
    assert words in reply.message


def test_new_is_measured_against_its_own_table_and_an_unknown_table_against_the_stacks():
    assert isinstance(decode("new", players=5), State)
    assert isinstance(decode("move", players=None), State)
    assert decode("move", players=4).rule == "9.4"


def test_an_error_is_never_a_refusal():
    reply = decode_with("refused", "error", "boom\x07\nat line 3")
    assert (reply.rule, reply.message.split(": ")[-1]) == ("9.5", "boom\\x07\nat line 3")


@pytest.mark.parametrize(
    ("name", "path", "value", "words"),
    [
        ("move", "id", ABSENT, "`id` is missing"),
        ("move", "op", "jump", '`op` is "jump"'),
        ("move", "op", ABSENT, "`op` is missing"),
        ("move", "seat", "1", "`seat`"),
        *[("move", "move", move, "`move`") for move in ("Pass", "bet  3", "bet 1..3", "play 1h")],
        ("deal", "turned", ABSENT, "together"),
        ("deal", "turned", "ks", 'write "Ks"'),
        ("deal", "hands.1.1", "8D", "`hands[1][1]`"),
        ("new", "pools.joker", 1, '"joker"'),
        ("rank", "trump", "hearts", "`trump`"),
        ("rank", "pairs.0.1.0", "", "`pairs[0][1][0]`"),
    ],
)
def test_a_malformed_request_is_refused_by_name(name, path, value, words):
    with pytest.raises(InputError) as raised:
        decode_request(line(put(SAMPLES[name][0], path, value)))
    assert words in str(raised.value)


@st.composite
def spoilt(draw, side):
    name = draw(st.sampled_from(list(SAMPLES)))
    message = SAMPLES[name][side]
    if draw(st.booleans()):
        return name, draw(damaged(line(message)))
    return name, line(put(message, draw(st.sampled_from(paths(message))), draw(any_json)))


@QUICK
@given(spoilt(1))
def test_any_reply_is_either_blamed_in_safe_words_or_reads_back_the_same(case):
    reply = decode(*case)
    if isinstance(reply, Broken):
        assert reply.message.replace("\n", "").isprintable()
    else:
        assert decode(case[0], encode_reply(7, reply)) == reply


@QUICK
@given(spoilt(0))
def test_any_request_is_either_refused_in_safe_words_or_reads_back_the_same(case):
    try:
        request = decode_request(case[1])
    except InputError as error:
        assert str(error).isprintable()
    else:
        request.id = 7
        assert decode_request(encode_request(request)) == request
