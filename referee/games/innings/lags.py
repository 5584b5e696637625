"""Telling the lag and the warm-up before it from the match. Pure."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from referee.games.innings.sheet import InningsCall
from referee.match.entries import Play
from referee.surfaces.carom.positions import is_lag
from vision.balls.events import Stroke

LONGEST_WARM_UP_S = 15 * 60


def holds_lag(play: Play) -> bool:
    return isinstance(play.event, Stroke) and is_lag(play.event)


def with_whole_lags(plays: Sequence[Play]) -> list[Play]:
    """Two players never strike at the very same time, and the camera gives each strike a stroke of its own."""
    whole: list[Play] = []
    for play in plays:
        first = whole[-1] if whole else None
        if first and first.event and first.event.end_s >= play.start_s and holds_lag(play):
            whole[-1] = replace(play, annotations=first.annotations + play.annotations)
        else:
            whole.append(play)
    return whole


def take_turns(calls: Sequence[InningsCall]) -> bool:
    """Whoever warms up plays on after a miss."""
    changes = [miss.side != after.side for miss, after in pairwise(calls) if not miss.points]
    return 2 * sum(changes) >= len(changes)
