"""Real games and real results, for the tests of what shows them."""

import io
import random
from functools import cache

import attrs

from poch_conformance.auditing import audit_exchanges
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.protocol.messages import DealRequest, Exchange, MoveRequest, NewRequest
from poch_conformance.protocol.notation import move_text
from poch_conformance.protocol.rulesets import rules_to_json
from poch_ref import Bet, Bets
from support.engines import Engine

HOSTILE = '<script>alert("\xfc")</script>\x1b[2J\x00\ud800]]>&'


class Terminal(io.StringIO):
    def isatty(self):
        return True


def together(*results):
    """One result with the failures of all."""
    failures = tuple(failure for result in results for failure in result.failures)
    broken = {each.rule: result.rules[each.rule] for result in results for each in result.failures}
    return attrs.evolve(results[0], failures=failures, rules={**results[0].rules, **broken})


def hostile(result):
    """The result with `HOSTILE` wherever an engine's or a file's text can stand."""
    texts = dict.fromkeys(("message", "expected", "got", "explanation", "transcript"), HOSTILE)
    failures = tuple(attrs.evolve(failure, **texts) for failure in result.failures)
    return attrs.evolve(
        result, failures=failures, engine=HOSTILE, notes=(HOSTILE,), partial=HOSTILE
    )


def random_game(engine, players=4, seed=0, rounds=2):
    """The exchanges of a few rounds of random legal moves, with their lines in a transcript."""
    chooser, exchanges = random.Random(seed), []

    def ask(answer, request):
        request.id = len(exchanges) + 1
        exchanges.append(Exchange(request, answer(request), 2 * request.id))

    ask(engine.new, NewRequest(players, rules_to_json(engine.claims[0]), seed=seed))
    for _ in range(rounds):
        if engine.game.phase == "deal":
            ask(engine.deal, DealRequest())
        while engine.game.turn is not None and len(exchanges) < 500:
            move = chooser.choice(engine.logic.legal_moves(engine.game))
            move = Bet(move.least) if isinstance(move, Bets) else move
            ask(engine.move, MoveRequest(engine.game.turn, move_text(move)))
    return exchanges


@cache
def misread(name, players=4):
    """The audit of the first random game in which a catalogued misreading shows."""
    misreading = known_misreadings()[name]
    for seed in range(300):
        engine = Engine(misreading.rules, [misreading])
        if (result := audit_exchanges(random_game(engine, players, seed))).failures:
            return result
    raise AssertionError(f"{name} never showed")
