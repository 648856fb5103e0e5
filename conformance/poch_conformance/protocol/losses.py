"""Tells a server that drops the connection at one place in a game from a network that drops any."""

from collections import Counter
from collections.abc import Hashable

from msgspec.structs import replace

from poch_conformance.protocol.messages import MoveRequest, NewRequest, Request

_FALSE_ALARM = 1e-7  # for each loss: the most that chance may explain of its repeats


class Losses:
    """A request's *place* is its step in the game, or else what it asks for.

    The second serves for an engine that never plays the same game twice.
    """

    def __init__(self) -> None:
        self.by_chance = 0  # those for which nobody was blamed
        self._in_a_row = Counter[Hashable]()  # by place, since it was last answered

    def answered(self, request: Request, step: int) -> None:
        for place in _places(request, step) if self._in_a_row else ():
            del self._in_a_row[place]

    def lost_again(self, request: Request, step: int, requests: int) -> bool:
        """Note a loss, and say whether it is the server's doing. So many `requests` were sent.

        One repeat is enough, unless other connections were lost too: then chance may repeat itself.
        """
        places = _places(request, step)
        repeats = max(self._in_a_row[place] for place in places)
        rate = max(0, self.by_chance - repeats) / requests
        if repeats and rate**repeats < _FALSE_ALARM:
            self.by_chance = max(0, self.by_chance - repeats)
            self.answered(request, step)
            return True
        self.by_chance += 1
        self._in_a_row.update(places)
        return False


def _places(request: Request, step: int) -> tuple[Hashable, Hashable]:
    asked = request.move if isinstance(request, MoveRequest) else repr(replace(request, id=0))
    return (type(request), 0 if isinstance(request, NewRequest) else step), asked
