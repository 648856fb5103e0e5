"""The spec's games, played on the reference so that they can be drawn and told."""

from collections.abc import Iterable, Iterator

from poch_conformance.misreadings.rewire import REFERENCE, Logic
from poch_conformance.protocol.messages import DealRequest, State
from poch_conformance.report.commentary import Commentary, Line
from poch_conformance.report.drawing import Scene
from poch_conformance.report.story import forbidden
from poch_conformance.report.words import listed, seats, sentence
from poch_conformance.spec.examples import Expect, GameExample, RefusedStep
from poch_ref import Game

Told = tuple[str, Line]  # "event", "refused" or "expect", and the sentence
Part = Scene | Told

_PHASES = {
    "deal": "a deal is due",
    "ante": "the pools are being chosen",
    "bet": "the betting is on",
    "play": "the play-out is on",
    "over": "the game is over",
}


def parts_of(
    example: GameExample, start: Game | None = None, logic: Logic = REFERENCE
) -> Iterator[Part]:
    """Each deal as a scene, and all that happens as sentences."""
    commentary, game = Commentary((), ""), start or example.opening
    for step in example.steps:
        if isinstance(step, RefusedStep):
            yield "refused", Line(forbidden(step.request), step.rule)
        elif isinstance(step, Expect):
            yield "expect", Line(sentence("; ".join(claims(step))))
        else:
            before, game = game, logic.after(game, step)
            if isinstance(step, DealRequest) and step.hands and step.turned:
                state = State("deal", before.stacks, dict(before.pools), hands=step.hands)
                rules, dealer = game.table.rules, before.round.dealer
                yield Scene(state=state, rules=rules, dealer=dealer, turned=step.turned)
                commentary = Commentary(step.hands, step.turned)
            yield from (("event", line) for line in commentary.tell(game))


def by_deal(parts: Iterable[Part]) -> list[tuple[Scene | None, list[Told]]]:
    """Each deal and what follows it. What comes before the first deal has no scene."""
    rounds: list[tuple[Scene | None, list[Told]]] = [(None, [])]
    for part in parts:
        if isinstance(part, Scene):
            rounds.append((part, []))
        else:
            rounds[-1][1].append(part)
    return [(scene, lines) for scene, lines in rounds if scene or lines]


def claims(expect: Expect) -> Iterator[str]:
    """What the game looks like, as clauses."""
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
