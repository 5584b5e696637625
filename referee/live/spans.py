"""Which match had the camera when. A phone that was cut off may send shots long after another match has begun."""

import math
from dataclasses import dataclass, replace

from referee.surfaces.surface import Splice


@dataclass
class Span:
    """Of the camera's clock. What began earlier was warm-up, or another match."""

    since_s: float = -math.inf
    until_s: float = math.inf
    splice: Splice = lambda event, entries: event
    match_id: int | None = None  # once that has left the scoreboard


class Spans:
    def __init__(self) -> None:
        self.current = Span()
        self._past: list[Span] = []

    def close(self, match_id: int, time_s: float) -> None:
        self._past.append(replace(self.current, until_s=time_s, match_id=match_id))

    def at(self, time_s: float) -> Span | None:
        return next((each for each in (*self._past, self.current) if each.since_s <= time_s < each.until_s), None)
