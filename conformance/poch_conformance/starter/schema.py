"""The JSON Schema of protocol 1, built from the cards, pools, moves and options that are read."""

import json
from typing import Any

from poch_conformance.protocol import wire
from poch_conformance.protocol.messages import ABILITIES
from poch_conformance.version import PROTOCOL_VERSION
from poch_ref.options import BASES, LEAST, OPTIONS

Schema = dict[str, Any]

_OPS = ("hello", "new", "deal", "move", "rank", "view")
_INTEGER: Schema = {"type": "integer"}
_STRING: Schema = {"type": "string"}
_NULL: Schema = {"type": "null"}
_ABOUT = (
    "One message. Validate against $defs/OPRequest or $defs/OPReply where the op is known."
    " Unknown fields are ignored, and null in an optional field is the same as leaving it out."
    " The suite also checks what one message cannot show: that a reply repeats the id, and that"
    " seats and the lengths of lists fit the table or the pairs."
)


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _list(items: Schema, **limits: int) -> Schema:
    return {"type": "array", "items": items, **limits}


def _nullable(schema: Schema) -> Schema:
    return schema if schema == _NULL else {"anyOf": [schema, _NULL]}


def _object(required: dict[str, Schema], **optional: Schema) -> Schema:
    fields = required | {name: _nullable(schema) for name, schema in optional.items()}
    return {"type": "object", "required": list(required), "properties": fields}


def _option(name: str) -> Schema:
    if isinstance(values := OPTIONS[name], tuple):
        return {"enum": list(values)}
    return _INTEGER | {"minimum": LEAST.get(name, 0)}


def _pools(chips: Schema) -> Schema:
    return {"type": "object", "propertyNames": _ref("pool"), "additionalProperties": chips}


def _move(form: str) -> Schema:
    return _STRING | {"pattern": f"^(?:{form})$", "not": {"pattern": wire.REPEATED_POOL}}


def _values() -> dict[str, Schema]:
    options = {name: _option(name) for name in OPTIONS}
    return {
        "seat": _INTEGER | {"minimum": 0},
        "card": {"enum": list(wire.CARDS)},
        "hand": _list(_ref("card")),
        "hands": _list(_ref("hand")),
        "pool": {"enum": list(wire.POOLS)},
        "move": _move(wire.MOVE_FORM),
        "legalEntry": _move(wire.LEGAL_ENTRY_FORM),
        "ruleSet": _object(
            {"base": {"enum": list(BASES)}},
            options={"type": "object", "properties": options, "additionalProperties": False},
            house_rules=_list(_STRING),
        ),
        "state": _state(),
        "made": _list(_object({"seat": _ref("seat"), "move": _ref("move")})),
    }


def _state() -> Schema:
    def during(phases: list[str], then: Schema) -> Schema:
        return {"if": {"properties": {"phase": {"enum": phases}}}, "then": then}

    moving = ["ante", "bet", "play"]
    always = {
        "phase": {"enum": ["deal", *moving, "over"]},
        "stacks": _list(_INTEGER),
        "pools": _pools(_nullable(_INTEGER)),
    }
    to_move = {"turn": _ref("seat"), "hands": _ref("hands")}
    return _object(always) | {
        "allOf": [
            during(moving, _object(to_move, legal=_list(_ref("legalEntry")))),
            during(["deal", "over"], _object({}, turn=_NULL, legal=_list({}, maxItems=0))),
            during(["over"], _object({}, winners=_list(_ref("seat")))),
        ]
    }


def _requests() -> dict[str, Schema]:
    def request(op: str, required: dict[str, Schema], **optional: Schema) -> Schema:
        return _object({"id": _INTEGER, "op": {"const": op}} | required, **optional)

    cards = {"hands": _ref("hands"), "turned": _ref("card")}
    pairs = _list(_list(_ref("hand"), minItems=2, maxItems=2))
    return {
        "helloRequest": request("hello", {"protocol": _INTEGER}),
        "newRequest": request(
            "new",
            {"players": _INTEGER},
            rules=_ref("ruleSet"),
            seed=_INTEGER,
            stacks=_list(_INTEGER),
            pools=_pools(_INTEGER),
            dealer=_ref("seat"),
        ),
        "dealRequest": request("deal", {})
        | {"anyOf": [_object(cards), _object({}, hands=_NULL, turned=_NULL)]},
        "moveRequest": request("move", {"seat": _INTEGER, "move": _ref("move")}),
        "rankRequest": request(
            "rank", {"trump": {"enum": list(wire.SUITS)}, "pairs": pairs}, rules=_ref("ruleSet")
        ),
        "viewRequest": request("view", {"seat": _ref("seat")}),
    }


def _reply(required: dict[str, Schema], **optional: Schema) -> Schema:
    others = {name: _NULL for name in ("refused", "unsupported", "error") if name not in required}
    return _object({"id": _INTEGER} | required, **optional, **others)


def _replies() -> dict[str, Schema]:
    state = {"state": _ref("state")}
    hello = {
        "protocol": {"const": PROTOCOL_VERSION},
        "name": _STRING,
        "version": {"anyOf": [_STRING, {"type": "number"}]},
        "rules": _list(_ref("ruleSet")),
        "players": _list(_INTEGER),
    }
    can = _list({"description": f"Any of {', '.join(ABILITIES)}. Others are ignored."})
    dealt = {"dealer": _ref("seat"), "hands": _ref("hands"), "turned": _ref("card")} | state
    order = {"order": _list({"enum": [-1, 0, 1]})}
    refused, unsupported, error = _ref("refused"), _ref("unsupported"), _ref("error")
    return {
        "helloReply": _reply(hello, can=can),
        "newReply": {"anyOf": [_reply(state), unsupported, error]},
        "dealReply": {"anyOf": [_reply(dealt, made=_ref("made")), refused, unsupported, error]},
        "moveReply": {"anyOf": [_reply(state, made=_ref("made")), refused, unsupported, error]},
        "rankReply": {"anyOf": [_reply(order), unsupported, error]},
        "viewReply": {"anyOf": [_reply({"view": {}}), unsupported, error]},
        "refused": _reply({"refused": _STRING} | state),
        "unsupported": _reply({"unsupported": _STRING}),
        "error": _object({"id": _INTEGER, "error": {"not": _NULL}}),
    }


def protocol_schema() -> Schema:
    """Build the schema (draft 2020-12) of any one request or reply."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Poch adapter protocol {PROTOCOL_VERSION}",
        "description": _ABOUT,
        "anyOf": [_ref("request"), _ref("reply")],
        "$defs": {
            "request": {"anyOf": [_ref(f"{op}Request") for op in _OPS]},
            "reply": {"anyOf": [_ref(f"{op}Reply") for op in _OPS]},
            **_requests(),
            **_replies(),
            **_values(),
        },
    }


def schema_text() -> str:
    """Give the schema as it is published."""
    return json.dumps(protocol_schema(), indent=2) + "\n"
