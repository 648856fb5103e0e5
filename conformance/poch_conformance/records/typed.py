"""A record's steps as people type them: `10h`, `AH`, `a♥`, and spaces anywhere."""

import re
from collections.abc import Mapping

from poch_conformance.protocol import wire
from poch_conformance.protocol.forms import check_move, check_request
from poch_conformance.protocol.jsonline import Malformed, show, unknown_pool
from poch_conformance.protocol.messages import DealRequest, MoveRequest
from poch_conformance.spec.examples import ExampleStep, Expect, RefusedStep, parse_step

_SUITS = str.maketrans("♣♦♥♠♧♢♡♤", "cdhscdhs", "\ufe0f")
_SEAT_AND_MOVE = re.compile(r"\s*(\d{1,9})\s*:\s*([a-z]+)(.*)", re.DOTALL)


def read_step(given: object, players: int) -> ExampleStep:
    """Raises `Malformed` or `ValueError`, with the cause."""
    step = parse_step(_tidied(given))
    request = step.request if isinstance(step, RefusedStep) else step
    if isinstance(request, MoveRequest | DealRequest):
        check_request(request)
    if isinstance(request, MoveRequest) and request.seat >= players:
        raise Malformed(f"there is no seat {request.seat}: the seats are 0 to {players - 1}")
    for name in ("hands", "stacks"):
        if (each := getattr(request, name, None)) is not None and len(each) != players:
            raise Malformed(f"`{name}` has length {len(each)}, but there are {players} players")
    if isinstance(step, Expect):
        check_request(DealRequest(step.hands or (), "Ah"))
        check_pools(step.pools or {})
        for move in step.legal or ():
            check_move("legal", move.partition("..")[0])
            if not wire.LEGAL_ENTRY.fullmatch(move):
                raise Malformed(f"`legal` has {show(move)}, which is no range of bets")
    return step


def check_pools(pools: Mapping[str, int]) -> None:
    for pool in pools.keys() - set(wire.POOLS):
        raise Malformed(unknown_pool("pools", pool))


def with_plain_keys(table: Mapping[str, object]) -> dict[str, object]:
    """Keys in lower case. A null is the same as no key."""
    plain: dict[str, object] = {}
    for written, value in table.items():
        if (key := written.strip().lower()) in plain:
            raise Malformed(f"the key {show(key)} is given twice")
        plain[key] = value
    return {key: value for key, value in plain.items() if value is not None}


def _tidied(given: object, key: str = "") -> object:
    match key, given:
        case _, dict():
            return {name: _tidied(each, name) for name, each in with_plain_keys(given).items()}
        case "hands", list():
            return [_hand(each) for each in given]
        case "turned", str():
            return _card(given)
        case "legal", list():
            return [_move(each) if isinstance(each, str) else each for each in given]
        case "" | "refused", str() if said := _SEAT_AND_MOVE.fullmatch(given.lower()):
            return f"{said[1]}: {_move(f'{said[2]} {said[3]}')}"
        case "phase" | "refused", str():
            return given.strip().lower()
    return given


def _hand(hand: object) -> object:
    if isinstance(hand, list) and all(isinstance(card, str) for card in hand):
        hand = " ".join(hand)
    return " ".join(map(_card, hand.replace(",", " ").split())) if isinstance(hand, str) else hand


def _move(text: str) -> str:
    verb, *words = text.lower().replace(",", " ").split() or [""]
    if verb in ("play", "suit"):
        words = [_card(word) if verb == "play" else word.translate(_SUITS) for word in words]
    return " ".join([verb, *words])


def _card(text: str) -> str:
    card = text.strip().translate(_SUITS).replace("10", "T").capitalize()
    return card if card in wire.CARDS else text
