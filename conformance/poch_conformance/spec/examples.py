"""The spec's executable examples as typed values. spec/README.md describes their TOML."""

import re
import tomllib
from functools import cache
from typing import Any, Literal, TypeVar

import attrs
import msgspec

from poch_conformance.protocol.messages import DealRequest, MoveRequest, PlayRequest
from poch_conformance.spec.rules import ExampleText, SpecError, spec_rules
from poch_ref import Game, RuleSet, new_game

Hand = tuple[str, ...]
Options = dict[str, str | bool | int]

_T = TypeVar("_T", bound=attrs.AttrsInstance)
_SEAT_AND_MOVE = re.compile(r"(\d+): (\S.*)")
_DEFAULT_CHIPS = 100


@attrs.frozen
class RefusedStep:
    """A move or a deal that `rule` forbids."""

    request: PlayRequest
    rule: str = ""


@attrs.frozen
class Expect:
    """What the game looks like now. None claims nothing; nor does a pool that is not named."""

    phase: Literal["deal", "ante", "bet", "play", "over"] | None = None
    turn: int | None = None
    stacks: tuple[int, ...] | None = None
    pools: dict[str, int] | None = None
    legal: tuple[str, ...] | None = None
    hands: tuple[Hand, ...] | None = None
    winners: tuple[int, ...] | None = None
    dealer: int | None = None  # of the last deal made


ExampleStep = DealRequest | MoveRequest | RefusedStep | Expect


@attrs.frozen(kw_only=True)
class _Example:
    name: str
    rule: str
    base: str
    options: Options = attrs.Factory(dict)


@attrs.frozen(kw_only=True)
class GameExample(_Example):
    """A game from its set-up on, with the defaults for `dealer` and `stacks` filled in."""

    players: int
    dealer: int = attrs.field()
    stacks: tuple[int, ...] = attrs.field()
    pools: dict[str, int] = attrs.Factory(dict)
    steps: tuple[ExampleStep, ...]

    @dealer.default
    def _last_seat(self) -> int:
        return self.players - 1

    @stacks.default
    def _usual_stacks(self) -> tuple[int, ...]:
        each = _DEFAULT_CHIPS // self.players if self.base == "boxed" else _DEFAULT_CHIPS
        return (each,) * self.players

    @property
    def opening(self) -> Game:
        rules = RuleSet.of(self.base, **self.options)
        return new_game(
            rules, self.players, stacks=self.stacks, pools=self.pools, dealer=self.dealer
        )


@attrs.frozen(kw_only=True)
class RankExample(_Example):
    """Two hands; `order` is 1, 0 or -1, as the first is better, tied or worse."""

    trump: str
    hands: tuple[Hand, Hand]
    order: Literal[1, 0, -1]


@attrs.frozen(kw_only=True)
class WireExample(_Example):
    """Request and reply lines, sent `times` over, and the rule that the replies break, if any."""

    wire: tuple[tuple[str, str], ...]
    breaks: str | None = None
    times: int = 1


Example = GameExample | RankExample | WireExample


@cache
def load_examples() -> tuple[Example, ...]:
    """Every example, in the order of the spec."""
    return tuple(parse_example(text) for rule in spec_rules().values() for text in rule.examples)


def parse_example(text: ExampleText) -> Example:
    """Read an example's TOML. A key that is unknown, missing or mistyped is a SpecError."""
    origin = {"name": text.name, "rule": text.rule}
    try:
        table = tomllib.loads(text.toml)
        if "steps" in table:
            steps = tuple(map(parse_step, table.pop("steps")))
            return _build(GameExample, table, steps=steps, **origin)
        if "wire" in table:
            return _build(WireExample, table, **origin)
        return _build(RankExample, table, **origin)
    except (ValueError, TypeError, msgspec.ValidationError) as error:
        raise SpecError(text.file, text.line, f"example {text.name}: {error}") from error


def parse_step(step: object) -> ExampleStep:
    match step:
        case str():
            return _parse_move(step)
        case {"expect": dict(expected), **others} if not others:
            return _build(Expect, expected)
        case {"refused": str(refused), **others}:
            request = DealRequest() if refused == "deal" else _parse_move(refused)
            return _build(RefusedStep, others, request=request)
        case {"hands": list(hands), "turned": str(turned), **others} if not others:
            return DealRequest(_parse_hands(hands), turned)
        case dict() if unknown := step.keys() - {"hands", "turned"}:
            raise ValueError(f"unknown key {min(unknown)!r}")
    raise ValueError(f"{step!r} is not a step")


def _parse_hands(hands: object) -> tuple[Hand, ...]:
    return tuple(tuple(hand.split()) for hand in msgspec.convert(hands, list[str]))


def _parse_move(text: str) -> MoveRequest:
    match = _SEAT_AND_MOVE.fullmatch(text)
    if match is None:
        raise ValueError(f"expected a move such as '0: bet 2', got {text!r}")
    return MoveRequest(int(match[1]), match[2])


def _build(kind: type[_T], table: dict[Any, Any], **ready: object) -> _T:
    """Make `kind` from the fields that are `ready` and a table of the others, checked by type."""
    types = {field.name: field.type for field in attrs.fields(kind) if field.name not in ready}
    for key, value in table.items():
        if key not in types:
            raise ValueError(f"unknown key {key!r}")
        ready[key] = msgspec.convert(_parse_hands(value) if key == "hands" else value, types[key])
    return kind(**ready)
