"""The start of a file of readings, for `poch init reading`."""

import re
import textwrap
from importlib.resources import files

from poch_conformance import readings
from poch_conformance.errors import InputError
from poch_conformance.readings.public_decisions import (
    PUBLIC_DECISIONS,
    PublicDecision,
    decisions_of,
)
from poch_conformance.spec.rules import spec_rules
from poch_conformance.text import printable

FILE = "house.py"

_WIDTH = 96
_ABOUT_PAYMENTS = """\
    # pay(source, target, chips) is a payment. Each side is a seat, or a pool such as "poch".
    # A payment that `ref` gives has .source, .target and .chips.
    # within_means cuts each payment down to what its source has. So this would add one:
    #     return within_means(game, [*usual, pay(game.round.dealer, "poch", 1)])
"""


def start_of_readings(wanted: str) -> str:
    """A function for each decision of this rule, or for the one decision of this name."""
    rule, decisions = _chosen(wanted.strip().lower())
    functions = [_function(rule, each) for each in decisions]
    words = {"history", *re.findall(r"\w+", "".join(functions))}
    generic = ", ".join(name for name in ("Callable", "Mapping", "Sequence") if name in words)
    own = "".join(f"    {name},\n" for name in readings.__all__ if name in words)
    template = files("poch_conformance.starter") / "templates" / f"{FILE}.txt"
    return template.read_text(encoding="utf-8").format(
        rule=rule,
        id=_name(decisions[0]).replace("_", "-"),
        generic=generic,
        own=own,
        functions="\n".join(functions),
    )


def _chosen(wanted: str) -> tuple[str, list[PublicDecision]]:
    if decision := PUBLIC_DECISIONS.get(wanted):
        return decision.rules[0], [decision]
    if decisions := decisions_of(wanted):
        return wanted, decisions
    problem = f"Rule {wanted} has no decision of its own"
    if wanted not in spec_rules():
        problem = f'There is no rule or decision "{printable(wanted, 40)}"'
    raise InputError(f"{problem}. `poch explain decisions` lists those that a reading can replace.")


def _name(decision: PublicDecision) -> str:
    return f"our_{decision.name.partition('.')[2]}"


def _function(rule: str, decision: PublicDecision) -> str:
    about = f"{decision.question} {decision.answer}"
    comment = textwrap.fill(about, _WIDTH, initial_indent="    # ", subsequent_indent="    # ")
    parameters = re.sub(
        r", (?=\w+:)", ",\n    ", f"ref: Callable[..., {decision.returns}], {decision.parameters},"
    )
    return (
        f'\n\n@reading("{rule}", replaces="{decision.name}")\n'
        f"def {_name(decision)}(\n    {parameters}\n) -> {decision.returns}:\n"
        f'    """As rule {rule} has it."""\n'
        f"{comment}\n"
        f"    usual = ref({decision.arguments})  # the answer of the rules\n"
        f"{_ABOUT_PAYMENTS if 'Paid' in decision.returns else ''}"
        "    return usual"
    )
