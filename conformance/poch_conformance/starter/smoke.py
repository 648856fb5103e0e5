"""A quick check of an adapter's wiring that stops at the first thing to fix."""

from collections.abc import Callable
from itertools import count

from poch_conformance.protocol.link import GameLost, Link, LinkDown
from poch_conformance.starter.abilities import ABILITIES
from poch_conformance.starter.session import Miswired, NoGame, NotTried, SmokeSession
from poch_conformance.starter.wiring import STEPS
from poch_ref import RuleSet

_MOST_STARTS = 10


def smoke(link: Link, rules: RuleSet | None, say: Callable[[str], None]) -> int:
    """Run the steps, `say` a line for each and then what to do next; give the exit status."""
    claimed = {
        f"can {name}": ability.step for name, ability in ABILITIES.items() if name in link.hello.can
    }
    told: set[str] = set()
    for start in count(1):
        session = SmokeSession(link, rules)
        try:
            for title, step in (STEPS | claimed).items():
                try:
                    line = f"ok    {title:<11} {step(session)}"
                except NotTried as reason:
                    line = f"skip  {title:<11} {reason}"
                if title not in told:
                    told.add(title)
                    say(line)
            break
        except Miswired as fault:
            say(f"FAIL  {title}\n\nFix this first: {fault}")
            return 1
        except (NoGame, LinkDown) as reason:
            if isinstance(reason, GameLost) and start < _MOST_STARTS:
                continue  # each step builds on the game of the one before
            say(f"STOP  {title}\n\nFix this first: {reason}")
            return 2
    say("\nThe wiring works. `poch check` judges the rules.")
    if advice := _next_to_add(session):
        say(advice)
    return 0


def _next_to_add(session: SmokeSession) -> str | None:
    for name, ability in ABILITIES.items():
        if name not in session.link.hello.can and (name != "view" or session.lists_moves):
            return f'Ability to add next: "{name}". List it in `can`, and {ability.advice}.'
    if not session.lists_moves:
        return "To add next: `legal` in each state. The suite then checks every move on offer."
    return None
