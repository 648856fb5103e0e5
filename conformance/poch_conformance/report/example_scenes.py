"""The spec's games, played on the reference so that they can be drawn and told."""

from collections.abc import Iterator

from poch_conformance.protocol.messages import State
from poch_conformance.protocol.notation import parse_move
from poch_conformance.report.commentary import Commentary, Line
from poch_conformance.report.drawing import Scene
from poch_conformance.report.words import listed, move_words, seats, sentence
from poch_conformance.spec.examples import DealStep, Expect, GameExample, MoveStep, RefusedStep
from poch_ref import RuleSet, make_move, new_game
from poch_ref.dealing import start_round

Told = tuple[str, Line]  # "event", "refused" or "expect", and the sentence

_PHASES = {
    "deal": "a deal is due",
    "ante": "the pools are being chosen",
    "bet": "the betting is on",
    "play": "the play-out is on",
    "over": "the game is over",
}


def rounds_of(example: GameExample) -> list[tuple[Scene | None, list[Told]]]:
    """Each deal and what follows it. What comes before the first deal has no scene."""
    rules = RuleSet.of(example.base, **example.options)
    game = new_game(
        rules, example.players, stacks=example.stacks, pools=example.pools, dealer=example.dealer
    )
    commentary = Commentary((), "")
    rounds: list[tuple[Scene | None, list[Told]]] = [(None, [])]
    for step in example.steps:
        match step:
            case DealStep(hands, turned):
                state = State("deal", game.stacks, dict(game.pools), hands=hands)
                scene = Scene(state=state, rules=rules, dealer=game.round.dealer, turned=turned)
                game, commentary = start_round(game, hands, turned), Commentary(hands, turned)
                rounds.append((scene, [("event", line) for line in commentary.tell(game)]))
            case MoveStep(seat, move):
                game = make_move(game, seat, parse_move(move))
                rounds[-1][1].extend(("event", line) for line in commentary.tell(game))
            case RefusedStep(None, _, rule):
                rounds[-1][1].append(("refused", Line("A deal is refused.", rule)))
            case RefusedStep(seat, move, rule):
                refusal = f"Seat {seat} may not {move_words(move)[0]}."
                rounds[-1][1].append(("refused", Line(refusal, rule)))
            case Expect():
                rounds[-1][1].append(("expect", Line(sentence("; ".join(_claims(step))))))
    return [(scene, lines) for scene, lines in rounds if lines]


def _claims(expect: Expect) -> Iterator[str]:
    if expect.phase:
        yield _PHASES[expect.phase]
    if expect.dealer is not None:
        yield f"seat {expect.dealer} has dealt"
    if expect.turn is not None:
        yield f"seat {expect.turn} is to move"
    if expect.legal is not None:
        yield f"legal moves: {listed(expect.legal, 'or') or 'none'}"
    if expect.stacks:
        yield f"stacks {', '.join(map(str, expect.stacks))}"
    if expect.pools:
        yield f"pools {', '.join(f'{pool} {chips}' for pool, chips in expect.pools.items())}"
    if expect.hands:
        yield f"hands {' | '.join(' '.join(hand) or 'none' for hand in expect.hands)}"
    if expect.winners:
        yield f"won by {seats(expect.winners)}"
