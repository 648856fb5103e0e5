"""Turns an app's log, such as app-log.txt, into game records. Change the patterns to fit your own.

python3 log_to_records.py < app-log.txt | poch audit -

A line that is not understood is passed on as a step that `poch audit` cannot read. So the audit
names it and does not pass, and it still judges the other games.
"""

import json
import re
import sys
from collections.abc import Iterable
from typing import Any

MOVES = {"bets": "bet", "calls": "call", "folds": "pass", "lays": "play", "names": "suit"}


class LoggedGame:
    """`seating` names the players clockwise, and the last deals first."""

    def __init__(self, seating: str) -> None:
        self.seating = seating
        self.names: list[str] = []  # a name may hold spaces, so only a deal tells them apart
        self.steps: list[Any] = []

    def step(self, line: str) -> Any:
        """Raises ValueError for a line that is not understood."""
        if deal := re.fullmatch(r"DEAL (.*)\| ?trump (\S+)", line):
            parts = (part.rpartition(":") for part in deal[1].split("|"))
            hands = {name.strip(): cards for name, _, cards in parts}
            self.names = self.names or re.findall(any_of(hands), self.seating)
            if re.search(r"\w", re.sub(any_of(hands), "", self.seating)):
                raise ValueError("a player has no hand")
            return {"hands": self.by_seat(hands), "turned": deal[2]}
        name = any_of(self.names)
        if re.fullmatch(rf"SCORE( {name} -?\d+)+", line):
            scores = re.findall(rf"({name}) (-?\d+)", line.removeprefix("SCORE"))
            return {"expect": {"stacks": self.by_seat({who: int(n) for who, n in scores})}}
        if move := re.fullmatch(rf"({name}) ({'|'.join(MOVES)})( .*)?", line):
            return f"{self.names.index(move[1])}: {MOVES[move[2]]}{move[3] or ''}"
        raise ValueError("it is no deal, move or score")

    def by_seat(self, by_name: dict[str, Any]) -> list[Any]:
        if sorted(by_name) != sorted(self.names):
            raise ValueError("it does not name each player once")
        return [by_name[name] for name in self.names]


def any_of(names: Iterable[str]) -> str:
    """A pattern for these names. The longest comes first, since one may begin with another."""
    return rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})(?!\w)"


def main() -> int:
    games, status = [LoggedGame("")], 0
    for number, line in enumerate(sys.stdin.buffer.read().decode("utf-8-sig").splitlines(), 1):
        line = " ".join(line.split())
        if line.startswith("GAME "):
            games.append(LoggedGame(line.removeprefix("GAME ")))
        elif line:
            try:
                games[-1].steps.append(games[-1].step(line))
            except ValueError as error:
                games[-1].steps.append(f"log line {number} is not understood")
                print(f"line {number} is not understood, as {error}: {line!r}", file=sys.stderr)
                status = 1
    # Nothing is written before the end, so a crash cannot leave a part that would pass.
    for game in (each for each in games if each.steps):
        print(json.dumps({"base": "boxed", "players": len(game.names), "steps": game.steps}))
    return status


if __name__ == "__main__":
    sys.exit(main())
