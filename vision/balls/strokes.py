"""From the paths of a spell of movement to the shots in it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from calibration.table.table import Table
from vision.balls.contacts import Judge, Trial
from vision.balls.encounters import Encounter, between_balls, cushion_gaps_mm, with_cushions
from vision.balls.events import BALLS, CUSHION, Doubt, NearMiss, Stroke
from vision.balls.kinks import Knot, clock_sigma_s, kink, speed_near
from vision.balls.outline import RADIUS_MM
from vision.balls.path import Path
from vision.balls.strikes import Start, starts
from vision.events import Contact, Trail

SURE_ODDS = 2.0
DOUBTFUL_SIGMAS = 2.0
NEAR_MISS_MM = 30.0
ROLLING_MM_S = 40.0


def strokes(paths: Mapping[str, Path], table: Table, *, under_way: bool, gone: Sequence[str]) -> Iterator[Stroke]:
    """`under_way`: the paths begin where the footage does. `gone`: balls that are nowhere on the table at the end."""
    set_off = starts(paths)
    strikes: list[Start | None] = [start for start in set_off if start.is_strike]
    if under_way and any(path.moving_at_first for path in paths.values()):
        strikes.insert(0, None)
    for strike, following in zip(strikes, [*strikes[1:], None], strict=False):
        yield _stroke(paths, table, set_off, strike, following, gone)


def _stroke(
    paths: Mapping[str, Path],
    table: Table,
    set_off: list[Start],
    strike: Start | None,
    following: Start | None,
    gone: Sequence[str],
) -> Stroke:
    clock_s = clock_sigma_s(list(paths.values()))
    if strike:
        cue_ball, struck = strike.ball, _timed_strike(paths[strike.ball], strike, clock_s)
        from_s = strike.span_s[0]
    else:
        cue_ball = max(paths, key=lambda ball: paths[ball].speeds[0] * paths[ball].moving_at_first)
        from_s = min(path.times_s[0] for path in paths.values())
        struck = Knot(from_s, 0.0)
    to_s = following.span_s[0] if following else max(path.stopped_s or path.times_s[-1] for path in paths.values())
    during = [start for start in set_off if start is not strike and from_s < start.departure.by_s <= to_s + 1e-6]
    judge = Judge(paths, table, clock_s, {cue_ball: struck})
    hits, misses = judge.sorted_out(_encounters(paths, table, during, from_s, to_s, 2 * clock_s))
    misses = [_closest(paths, table, miss) for miss in misses]
    start_s = min([struck.time_s, *(hit.time_s - 0.001 for hit in hits)])
    return Stroke(
        start_s=float(start_s),
        end_s=float(to_s),
        cue_ball=cue_ball,
        contacts=tuple(map(_contact, hits)),
        trails=tuple(_trail(ball, path, start_s, to_s) for ball, path in paths.items()),
        start_seen=strike is not None,
        near_misses=tuple(
            NearMiss(miss.time_s, miss.encounter.ball, miss.encounter.other, miss.gap_mm, miss.gap_sigma_mm)
            for miss in sorted(misses, key=lambda miss: miss.time_s)
            if miss.gap_mm < NEAR_MISS_MM
        ),
        doubts=tuple(_doubts(hits, misses)),
        unclear=next((f"{ball} was not in view" for ball in BALLS if ball not in paths), None),
        left_table=() if following else tuple(gone),
        moved_by_hand=tuple(start.ball for start in during if start.by_hand and start.goes_far and not start.strikers),
        still_rolling=tuple(
            ball for ball, path in paths.items() if strike and ball != cue_ball and _rolling(path, from_s)
        ),
    )


def _timed_strike(path: Path, strike: Start, clock_s: float) -> Knot:
    moments_s = np.linspace(*strike.span_s, 21)
    found = kink(path, moments_s, [], speed_near(path, strike.departure.by_s), clock_s)
    weights = np.exp((found.evidence - found.evidence.max()) / max(found.misfit, 1))
    time_s = float(np.average(moments_s, weights=weights))
    return Knot(time_s, math.sqrt(np.average((moments_s - time_s) ** 2, weights=weights)) + moments_s[1] - moments_s[0])


def _encounters(
    paths: Mapping[str, Path], table: Table, during: list[Start], from_s: float, to_s: float, slack_s: float
) -> list[Encounter]:
    hits = [
        Encounter(start.strikers[0], start.ball, *start.span_s, sets_off=start.ball)
        for start in during
        if start.strikers
    ]

    def is_new(encounter: Encounter) -> bool:
        return not any(
            set(hit.balls) == set(encounter.balls) and hit.from_s < encounter.to_s and encounter.from_s < hit.to_s
            for hit in hits
        )

    found = [*hits, *filter(is_new, between_balls(paths))]
    found += [encounter for ball, path in paths.items() for encounter in with_cushions(ball, path, table)]
    return [
        replace(each, from_s=max(each.from_s - slack_s, from_s), to_s=each.to_s + slack_s)
        for each in found
        if each.to_s > from_s + 0.005 and each.from_s < to_s
    ]


def _closest(paths: Mapping[str, Path], table: Table, miss: Trial) -> Trial:
    """The miss at its narrowest."""
    encounter = miss.encounter
    moments_s = np.linspace(encounter.from_s, encounter.to_s, 41)
    points_mm = paths[encounter.ball].at(moments_s)
    if encounter.other == CUSHION:
        gaps_mm = cushion_gaps_mm(points_mm, table)[:, encounter.side]
    else:
        gaps_mm = np.linalg.norm(points_mm - paths[encounter.other].at(moments_s), axis=1) - 2 * RADIUS_MM
    return replace(miss, time_s=float(moments_s[gaps_mm.argmin()]), gap_mm=float(gaps_mm.min()))


def _doubts(hits: list[Trial], misses: list[Trial]) -> Iterator[Doubt]:
    for hit in hits:
        if hit.odds < SURE_ODDS:
            yield Doubt(f"{hit.encounter.ball} may not have touched {_other(hit)}", without=(_contact(hit),))
    for miss in misses:
        if miss.gap_mm < DOUBTFUL_SIGMAS * miss.gap_sigma_mm:
            margin = f"{max(miss.gap_mm, 0):.0f} ± {miss.gap_sigma_mm:.0f} mm"
            text = f"{miss.encounter.ball} passed {margin} from {_other(miss)}"
            yield Doubt(text, extra=(_contact(miss),))


def _other(trial: Trial) -> str:
    return "a cushion" if trial.encounter.other == CUSHION else trial.encounter.other


def _contact(trial: Trial) -> Contact:
    return Contact(trial.time_s, trial.sigma_s, trial.encounter.ball, trial.encounter.other, trial.place_mm)


def _rolling(path: Path, time_s: float) -> bool:
    travelled_mm = np.linalg.norm(path.at(time_s) - path.at(time_s - 0.25))
    return not path.rests_through(time_s - 0.1, time_s - 0.05) and bool(travelled_mm > 0.25 * ROLLING_MM_S)


def _trail(ball: str, path: Path, from_s: float, to_s: float) -> Trail:
    times_s = np.append(from_s, path.times_s[path.between(from_s, to_s)])
    points_mm = path.at(times_s)
    # One point every 15 mm draws well and keeps stored matches small.
    travelled_mm = np.cumsum(np.linalg.norm(np.diff(points_mm, axis=0, prepend=points_mm[:1]), axis=1)) * path.moves
    kept = np.unique(travelled_mm // 15, return_index=True)[1]
    return Trail(
        ball, tuple(times_s[kept].round(3).tolist()), tuple((x, y) for x, y in points_mm[kept].round(1).tolist())
    )
