"""Telling the lag and the warm-up before it from the match. Pure."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from referee.games.innings.sheet import InningsCall
from referee.match.entries import MatchOver, Play
from referee.surfaces.carom.positions import is_lag
from vision.balls.events import Stroke
from vision.events import Trail

LONGEST_WARM_UP_S = 15 * 60


def holds_lag(play: Play) -> bool:
    return isinstance(play.event, Stroke) and is_lag(play.event)


def with_whole_lags(plays: Sequence[Play]) -> list[Play]:
    """Two players never strike at the very same time, and the camera gives each strike a stroke of its own."""
    whole: list[Play] = []
    for play in plays:
        first, second = whole[-1].event if whole else None, play.event
        if (
            isinstance(first, Stroke)
            and isinstance(second, Stroke)
            and first.end_s >= second.start_s
            and is_lag(both := _joined(first, second))
        ):
            whole[-1] = replace(play, event=both, annotations=whole[-1].annotations + play.annotations)
        else:
            whole.append(play)
    return whole


def _joined(first: Stroke, second: Stroke) -> Stroke:
    earlier = {trail.piece: trail for trail in first.trails}
    trails = (
        Trail(each.piece, old.times_s + each.times_s, old.points_mm + each.points_mm)
        if (old := earlier.get(each.piece))
        else each
        for each in second.trails
    )
    return replace(second, trails=tuple(trails), contacts=first.contacts + second.contacts)


def were_warm_up(calls: Sequence[InningsCall], lag: Play, *, has_lagged: bool, is_over: bool) -> bool:
    """Of the shots before a lag. Whoever warms up plays on after a miss, and may even reach the target that way."""
    # Nobody is asked about a finished match, so a word of warm-up is about the shots that came after it.
    if (end := lag.said(MatchOver)) and (end.over or not is_over):
        return not end.over
    played_on = sum(after.side == miss.side and not miss.points for miss, after in pairwise(calls))
    turns = sum(after.side != call.side for call, after in pairwise(calls))
    is_soon = lag.start_s < calls[0].shot.start_s + LONGEST_WARM_UP_S
    if is_over:
        return is_soon and not has_lagged and played_on > turns
    return turns <= played_on or (is_soon and not has_lagged)
