"""The steps of a game as sentences in a card player's words."""

from poch_conformance.protocol.messages import (
    Broken,
    DealRequest,
    Dealt,
    Exchange,
    Hello,
    MoveRequest,
    NewRequest,
    Ranked,
    RankRequest,
    Refused,
    Reply,
    Request,
    State,
    Unsupported,
)
from poch_conformance.protocol.notation import state_of
from poch_conformance.protocol.rulesets import describe
from poch_conformance.referee.result import Step
from poch_conformance.report.commentary import Commentary, Line
from poch_conformance.report.words import (
    ENGLISH,
    ORDER_WORDS,
    by_rank,
    count,
    listed,
    move_words,
    pool_list,
    sentence,
)
from poch_conformance.text import printable
from poch_ref import Game


class Story:
    """Tells steps one after another; it remembers the cards of the round in play.

    With `show_hands`, a deal is followed by the hands.
    """

    def __init__(self, *, show_hands: bool = True) -> None:
        self._show_hands = show_hands
        self._commentary: Commentary | None = None

    def tell(self, step: Step) -> list[Line]:
        """What happened: by the reference's account if there is one, else by the exchange."""
        request, reply, _ = step.exchange
        if isinstance(reply, Refused | Unsupported | Broken):
            return [Line(f"{asked(request)} {answered(reply)}"), *_veto(step)]
        if isinstance(request, NewRequest) and isinstance(reply, State):
            self._commentary = None
            return [_set_up(step, reply)]
        lines = self.due(step)
        if not lines or not _agrees(step):
            lines = [*_as_exchanged(step.exchange), *_veto(step)]
        if isinstance(reply, Dealt) and self._show_hands:
            lines[1:1] = [
                Line(f"Seat {seat} holds {' '.join(by_rank(hand))}.")
                for seat, hand in enumerate(reply.hands)
                if hand
            ]
        return lines

    def due(self, step: Step) -> list[Line]:
        """What the rules make of the request, whatever the engine made of it."""
        reply = step.exchange.reply
        if step.veto:
            return _veto(step)
        if isinstance(reply, Dealt):
            self._commentary = Commentary(reply.hands, reply.turned)
        lines = []
        for game in step.games:
            if game.round.turned and self._commentary is None:  # the story began in mid-round
                self._commentary = Commentary(game.hands, game.round.turned)
            lines += self._commentary.tell(game) if self._commentary else []
        return lines


def state_in(reply: Reply) -> State | None:
    """The state that a reply shows, if it shows one."""
    if isinstance(reply, Dealt | Refused):
        return reply.state
    return reply if isinstance(reply, State) else None


def asked(request: Request) -> str:
    """A request, without a word on what came of it."""
    match request:
        case MoveRequest():
            return f"Seat {request.seat} tries to {move_words(request.move)[0]}."
        case DealRequest():
            return f"The engine is asked to deal{' these cards' if request.hands else ''}."
        case NewRequest():
            return f"The engine is asked for a new game of {count(request.players, 'player')}."
        case RankRequest():
            pairs, trump = count(len(request.pairs), "pair"), ENGLISH.suit(request.trump)
            return f"The engine is asked to compare {pairs} of hands, with {trump} as trump."
    return "The engine is asked who it is."


def answered(reply: Reply) -> str:
    """The kind of a reply, and any words of the engine's own."""
    match reply:
        case Refused(text):
            return f"The engine refuses{_quoted(text)}"
        case Unsupported(text):
            return f"The engine does not support that{_quoted(text)}"
        case Broken():
            return f"No usable reply comes: {printable(reply.message)}"
    return "The engine accepts."


def _agrees(step: Step) -> bool:
    """Whether the chips went where the reference's account has them."""
    state = state_in(step.exchange.reply)
    return state is not None and any(game.stacks == state.stacks for game in step.games)


def _quoted(text: str) -> str:
    return f': "{printable(text)}".' if text else "."


def _veto(step: Step) -> list[Line]:
    return [Line(f"That is not allowed: {step.veto[1]}.", step.veto[0])] if step.veto else []


def _set_up(step: Step, state: State) -> Line:
    rules = f" of {describe(step.games[0].table.rules)}" if step.games else ""
    return Line(f"A new game{rules}: {count(len(state.stacks), 'player')}; {chips_of(state)}.")


def chips_of(state: State) -> str:
    """`stacks 20, 20, 14; pools king 6`."""
    return f"stacks {', '.join(map(str, state.stacks))}; pools {pool_list(state.pools)}"


def round_end(game: Game) -> Line:
    """Where the chips lie after a round."""
    return Line(f"That leaves {chips_of(state_of(game))}.")


def _as_exchanged(exchange: Exchange) -> list[Line]:
    match exchange.request, exchange.reply:
        case _, Hello(name, version, _, _, can):
            abilities = f" It can: {printable(listed(can))}." if can else ""
            return [Line(f"The engine is {printable(f'{name} {version}')}.{abilities}")]
        case RankRequest(trump, pairs), Ranked(order):
            return [
                Line(
                    f"With {ENGLISH.suit(trump)} as trump, the engine says that "
                    f"{' '.join(by_rank(first))} {ORDER_WORDS[result]} {' '.join(by_rank(second))}."
                )
                for (first, second), result in zip(pairs, order, strict=False)
            ]
        case _, Dealt(dealer, _, turned, state):
            dealt = Line(f"Seat {dealer} deals and turns {ENGLISH.card(turned)}.", "2.11")
            return [dealt, Line(sentence(f"the engine shows {chips_of(state)}"))]
        case MoveRequest(seat, move), State() as state:
            made = Line(f"Seat {seat} {move_words(move)[1]}.")
            ended = Line(f"The engine ends the round with {chips_of(state)}.")
            return [made, ended] if state.turn is None else [made]
    return [Line(asked(exchange.request))]
