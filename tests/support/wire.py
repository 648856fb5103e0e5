"""Sample messages of protocol 1, and ways to damage them."""

import copy
import json

from hypothesis import settings
from hypothesis import strategies as st

QUICK = settings(max_examples=100, derandomize=True, deadline=None, database=None)

HANDS = [["7c", "Ah"], ["Td", "8d"], []]
BETTING = {
    "phase": "bet",
    "turn": 1,
    "stacks": [24, 27, -3],
    "pools": {"king": 3, "poch": 3},
    "hands": HANDS,
    "legal": ["pass", "bet 1..27"],
}
OVER = {"phase": "over", "stacks": [1, 2, 3], "pools": {"house": 4}, "winners": [2]}
RULES = {"base": "modern", "options": {"need_set": False, "rounds": 5, "ties": "split"}}
HELLO = {"protocol": 1, "name": "e", "version": "2", "rules": [RULES], "players": [3], "can": []}
SETUP = {"rules": RULES, "seed": 1, "stacks": [9, 9, 9], "pools": {"ace": 1}, "dealer": 2}
MOVE = {"op": "move", "seat": 1, "move": "bet 3"}

# name: (request, reply), at a table of three
SAMPLES = {
    "hello": ({"op": "hello", "protocol": 1}, HELLO),
    "new": (
        {"op": "new", "players": 3, **SETUP},
        {"state": {"phase": "deal", "stacks": [9, 9, 9], "pools": {"ace": 1}}},
    ),
    "deal": (
        {"op": "deal", "hands": HANDS, "turned": "Ks"},
        {"dealer": 2, "hands": HANDS, "turned": "Ks", "state": BETTING},
    ),
    "move": (MOVE, {"state": BETTING}),
    "refused": (MOVE, {"refused": "no", "state": BETTING}),
    "unsupported": (MOVE, {"unsupported": "no"}),
    "rank": ({"op": "rank", "trump": "h", "pairs": [HANDS[:2]], "rules": RULES}, {"order": [-1]}),
    "over": (MOVE, {"state": OVER}),
}
SAMPLES = {name: tuple({"id": 7} | side for side in pair) for name, pair in SAMPLES.items()}
ABSENT = object()

any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


def line(message):
    return json.dumps(message).encode()


def paths(value, prefix=()):
    """List the place of every value inside a message."""
    keys = value if isinstance(value, dict) else range(len(value) if type(value) is list else 0)
    return [p for key in keys for p in [(*prefix, key), *paths(value[key], (*prefix, key))]]


def put(message, path, value):
    """Copy a message with one value set or, given ABSENT, removed. A path may be dotted text."""
    if isinstance(path, str):
        path = [int(key) if key.isdigit() else key for key in path.split(".")]
    holder = message = json.loads(json.dumps(message))
    for key in path[:-1]:
        holder = holder[key]
    if value is ABSENT:
        del holder[path[-1]]
    else:
        holder[path[-1]] = copy.deepcopy(value)
    return message


@st.composite
def damaged(draw, data):
    """Cut a stretch out of some bytes, and put a few others in."""
    start = draw(st.integers(0, len(data)))
    end = start + draw(st.sampled_from([0, 1, 5, len(data)]))
    tokens = st.sampled_from([b'"', b"{", b"}", b"[", b"]", b"\n", b"\\", b",", b"=", b"\0"])
    return data[:start] + draw(st.binary(max_size=3) | tokens) + data[end:]
