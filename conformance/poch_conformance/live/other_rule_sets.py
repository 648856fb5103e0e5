"""Short games under the other rule sets that an adapter claims, which may leave a trace."""

from poch_conformance.generate.game_script import Action, GameScript
from poch_conformance.live.playback import Playback
from poch_conformance.live.session import Session
from poch_conformance.options.combinations import table_sizes
from poch_conformance.protocol.messages import DealRequest, NewRequest
from poch_conformance.protocol.rulesets import rules_from_json


def other_openings(session: Session) -> list[GameScript]:
    """A `new` and a deal for each, at the smallest table."""
    hello, openings = session.link.hello, list[GameScript]()
    for claim in hello.rules:
        sizes = {*table_sizes(rules_from_json(claim))} & {*hello.players}
        if sizes and claim != session.named:
            new = NewRequest(min(sizes), claim, seed=len(openings))
            openings.append(GameScript(new, (Action("deal", DealRequest()),)))
    return openings


def session_for(session: Session, script: GameScript) -> Session:
    """`session`, or one on the same link if the script names another rule set."""
    named = script.new and script.new.rules
    if not named or named == session.named:
        return session
    return Session(session.link, rules_from_json(named), session.limit, session.random)


def play_unjudged(session: Session, script: GameScript) -> None:
    """A fault in the script itself is left to the check of its own rule set."""
    Playback(session_for(session, script)).play(script)
