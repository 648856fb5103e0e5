"""Transcripts and records of any size: random games of the bases and variations, no two alike."""

import json
from collections.abc import Iterator
from itertools import cycle, islice, takewhile
from pathlib import Path
from random import Random

from benchmark.rates import random_move
from poch_conformance.misreadings.engine import ReferenceAdapter
from poch_conformance.options.combinations import table_sizes
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.codec import encode_reply, encode_request
from poch_conformance.protocol.messages import (
    DealRequest,
    Dealt,
    Exchange,
    MoveRequest,
    NewRequest,
    Request,
    State,
)
from poch_conformance.protocol.named_rule_sets import NAMED
from poch_conformance.protocol.notation import move_text
from poch_conformance.protocol.rulesets import rules_from_table, rules_to_json
from poch_conformance.protocol.states import state_in
from poch_ref import RuleSet
from poch_ref.options import BASES

_LONGEST_GAME = 600  # requests


def write_games(path: Path, size: int, only: RuleSet | None = None) -> None:
    """Whole games until the file has `size` bytes. A smaller file is the start of a larger one."""
    with path.open("wb") as file:
        for game in takewhile(lambda _: file.tell() < size, _games(only)):
            for request, reply, _ in game:
                file.write(encode_request(request) + encode_reply(request.id, reply))


def write_records(path: Path, size: int) -> None:
    """The same games, one to a line, with the stacks after each round."""
    with path.open("w") as file:
        for game in takewhile(lambda _: file.tell() < size, _games(None)):
            print(json.dumps(_record(game)), file=file)


def _games(only: RuleSet | None) -> Iterator[list[Exchange]]:
    random, engine = Random(0), ReferenceAdapter()
    link = LocalLink(engine)
    variations = (rules_from_table(each.table) for each in NAMED if "variation" in each.about)
    for rules in cycle([rules for each in variations for rules in (*BASES.values(), each)]):
        requests = islice(_game(engine, only or rules, random), _LONGEST_GAME)
        yield [Exchange(request, link.ask(request)) for request in requests]


def _record(game: list[Exchange]) -> dict[str, object]:
    (new, first, _), steps = game[0], list[object]()
    assert isinstance(new, NewRequest)
    assert isinstance(first, State)
    for request, reply, _ in game[1:]:
        if isinstance(request, MoveRequest):
            steps.append(f"{request.seat}: {request.move}")
        elif isinstance(reply, Dealt):
            steps.append({"hands": [" ".join(e) for e in reply.hands], "turned": reply.turned})
        if (state := state_in(reply)) and state.turn is None:
            steps.append({"expect": {"stacks": state.stacks}})
    set_up = {"players": new.players, "dealer": 0, "stacks": first.stacks}
    return {**(new.rules or {}), **set_up, "steps": steps}


def _game(engine: ReferenceAdapter, rules: RuleSet, random: Random) -> Iterator[Request]:
    yield NewRequest(
        random.choice(table_sizes(rules)), rules_to_json(rules), random.getrandbits(31)
    )
    while (game := engine.game) and game.phase != "over":
        if game.turn is None:
            yield DealRequest()
        else:
            yield MoveRequest(game.turn, move_text(random_move(game, random)))
