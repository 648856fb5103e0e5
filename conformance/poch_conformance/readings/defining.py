"""Makes a reading of a user's function, and sees that no mistake in it passes for an engine's."""

import inspect
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from typing import Any

from poch_conformance.errors import ReadingError
from poch_conformance.files import place
from poch_conformance.misreadings.misreading import Misreading
from poch_conformance.misreadings.played_rules import misreadings_in
from poch_conformance.misreadings.rewire import Function
from poch_conformance.readings.answers import Occasion, OtherBoard, WrongAnswer
from poch_conformance.readings.public_decisions import (
    PUBLIC_DECISIONS,
    PublicDecision,
    decisions_of,
)
from poch_conformance.readings.rounds import AROUND_EACH_STEP
from poch_conformance.spec.rules import applicable, spec_rules
from poch_conformance.text import did_you_mean, printable
from poch_conformance.user_code import described, line_of
from poch_ref import Game
from poch_ref.options import BASES

DEFINED: list[Misreading] = []  # all that were ever made, so that none hides another of its name

_ID = re.compile(r"[a-z][a-z0-9-]{0,79}")
_LONGEST_SENTENCE = 400


def reading(rule: str, *, replaces: str) -> Callable[[Function], Misreading]:
    """Make a reading of this rule, in which the function answers the decision that it `replaces`.

    The function gets that decision as `ref`, and then its arguments. Its name with dashes is the
    reading's id, and the first line of its docstring says the reading in a sentence.
    """
    decision = _decision(rule, replaces)

    def define(function: Function) -> Misreading:
        name, code = function.__name__.lower().replace("_", "-"), function.__code__
        claim = (function.__doc__ or "").strip().partition("\n")[0].strip()
        if not _ID.fullmatch(name):
            raise ValueError("a reading's name has only the letters a to z, digits and _")
        if not claim:
            raise ValueError(f'{name} needs a docstring: """The rule, in one sentence."""')
        _require_parameters(function, decision)
        answer = partial(_answer, function, name, rule, decision)
        bases = [rules for rules in BASES.values() if rule in applicable(rules)]
        made = Misreading(
            name,
            rule,
            printable(claim, _LONGEST_SENTENCE),
            (bases or [*BASES.values()])[0],
            decision.function,
            _replacement(answer, decision, function),
            file=code.co_filename,
            line=code.co_firstlineno,
            needs=AROUND_EACH_STEP,
        )
        DEFINED.append(made)
        return made

    return define


def _decision(rule: object, name: object) -> PublicDecision:
    if not isinstance(rule, str) or rule not in spec_rules():
        raise ValueError(
            f'a reading needs a rule\'s number in quotes, such as "6.26", not {rule!r}'
        )
    if spec_rules()[rule].chapter >= 8:
        raise ValueError(f"{rule} holds under every rule set, so it has no other reading")
    if not isinstance(name, str) or name not in PUBLIC_DECISIONS:
        own = ", ".join(each.name for each in decisions_of(rule))
        hint = did_you_mean(str(name), PUBLIC_DECISIONS) or (own and f" Rule {rule} has {own}.")
        raise ValueError(f"no decision is called {name!r}.{hint} See `poch explain decisions`.")
    return PUBLIC_DECISIONS[name]


def _require_parameters(function: Function, decision: PublicDecision) -> None:
    try:
        inspect.signature(function).bind("ref", *decision.arguments.split())
    except TypeError:
        wanted = f"(ref, {decision.arguments})"
        raise TypeError(f"a reading of {decision.name} has the parameters {wanted}") from None


def _replacement(answer: Function, decision: PublicDecision, function: Function) -> Function:
    def replacement(ref: Function, *arguments: object) -> object:
        if decision.adding:
            return decision.adding(partial(answer, lambda *_: []), ref, *arguments)
        return answer(ref, *arguments)

    if not decision.adding:  # see `Misreading.builds_on_the_reference`
        vars(replacement)["__wrapped__"] = function
    return replacement


def _is_only_tried(name: str, game: Game) -> bool:
    return any(each.id == name for each in misreadings_in(game.table.rules))


def _answer(
    function: Function, name: str, rule: str, decision: PublicDecision, ref: Function, *given: Any
) -> object:
    """The reading's answer, in the reference's form."""
    if decision.name == "ranking.strength":  # so that the law 8.9 holds, whatever the reading does
        given = (*given[:2], tuple(sorted(given[2])))
    right, file, line = ref(*given), function.__code__.co_filename, function.__code__.co_firstlineno
    try:
        with redirect_stdout(sys.stderr):
            answer = function(lambda *arguments: decision.plain(ref(*arguments)), *given)
    except (ReadingError, KeyboardInterrupt):
        raise
    except BaseException as error:
        line, problem = line_of(error, file) or line, f"raised {described(error)}"
    else:
        usual = decision.plain(right)
        try:
            is_usual = type(answer) is type(usual) and answer == usual
            return right if is_usual else decision.checked(answer, Occasion(rule, right, given))
        except WrongAnswer as demand:
            if isinstance(demand, OtherBoard) and _is_only_tried(name, given[0]):
                raise LookupError(
                    name
                ) from None  # it is for another game, so explains nothing here
            problem = f"answered {printable(repr(answer))}, but {demand}."
    raise ReadingError(f"{place(file, line)}: the reading {name} {problem}")
