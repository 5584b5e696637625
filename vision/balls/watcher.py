"""Watching a carom table: gathering sightings while balls move, and giving the shots when all are at rest."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.table.table import BALL_RADIUS_MM, Table
from messages import Message
from vision.balls.colours import BallColours
from vision.balls.events import BALLS, SAME_SHOT_S, Stroke, named
from vision.balls.patch import CLEARER
from vision.balls.spotting import SURE, BallLayout, layout_in
from vision.balls.strokes import strokes_in
from vision.balls.track import RECHECK_S, STILL_S
from vision.balls.tracker import Tracker
from vision.balls.trails import retraced_mm
from vision.balls.view import QUICKEST_RELIGHT_S, View
from vision.detection.balls import chances_at
from vision.events import Event, Notice
from vision.look import Look
from vision.motion.ranking import Ranking, rank
from vision.motion.sightings import Sighting, Track
from vision.motion.state import Bed
from vision.motion.steps import LEAD_IN_S
from vision.motion.stories import Kind
from vision.video.frames import Frame

LONGEST_HIDDEN_S = 5.0
JUMPING_MM_S = 400.0
HIDING_REACH_MM = 800.0
SHORT_REPEAT_MM, LONG_REPEAT_MM = 250.0, 1000.0  # a second try in practice seldom follows the first so far
ASK_AGAIN_S = 3.0  # about a ball that stays missing; the finder takes as long as several frames
ROLLS_ON_S = 2.0  # for which a ball is waited for, if only all its sightings together show that it rolls
LONGEST_EPISODE_S = 45.0  # no shot lasts this long, and memory must stay bounded


class _Ball:
    def __init__(self) -> None:
        self.sightings: deque[Sighting] = deque()
        self.anchor: Sighting | None = None  # where it was when it last surely moved
        self.moved_s = -math.inf

    def add(self, sighting: Sighting) -> None:
        self.sightings.append(sighting)
        if self.anchor is None:
            self.anchor = sighting
        elif sighting.is_apart_from(self.anchor):
            self.anchor, self.moved_s = sighting, sighting.time_s
        elif sighting.patch not in (None, self.anchor.patch) or sighting.sigma_mm < CLEARER * self.anchor.sigma_mm:
            self.anchor = sighting  # only sightings by the same patch show a slight move

    @property
    def seen_s(self) -> float:
        return self.sightings[-1].time_s if self.sightings else -math.inf

    @property
    def was_moving(self) -> bool:
        """When it was last seen. The coarser the view, the longer a slow ball takes to show that."""
        if not self.sightings or self.anchor is None:
            return False
        settled_s = STILL_S * min(max(math.sqrt(self.anchor.sigma_mm / 0.7), 1), 3)
        return self.seen_s < self.moved_s + settled_s

    def may_be_moving(self, time_s: float) -> bool:
        """A ball that was hidden at rest is taken to be still there."""
        return self.was_moving and time_s < self.seen_s + LONGEST_HIDDEN_S

    def has_left(self, view: View) -> bool:
        """It vanished at speed, and nothing is there that could hide it."""
        if len(self.sightings) < 2 or self.seen_s > view.frame.time_s - LONGEST_HIDDEN_S:
            return False
        before, last = self.sightings[-2], self.sightings[-1]
        was_fast = math.dist(before.point_mm, last.point_mm) > JUMPING_MM_S * (last.time_s - before.time_s)
        return was_fast and view.overview.cover_near(last.point_mm, HIDING_REACH_MM) < 2

    def is_astray(self, view: View) -> bool:
        """It rolled out of sight, or nothing hides the place where it lay, so it may be anywhere."""
        return self.was_moving or bool(self.sightings and not view.overview.covers(self.sightings[-1].point_mm))

    def forget_all_but_last(self) -> None:
        """Once they have been explained, or the end of a slow roll would be told again as the next stroke."""
        self.sightings = deque(list(self.sightings)[-1:])

    def forget_before(self, time_s: float) -> None:
        """Keeps enough to show where a hidden ball was resting, but not the end of a roll: that looks like a stroke."""
        while self.sightings and self.sightings[0].time_s < max(min(time_s, self.seen_s) - LEAD_IN_S, self.moved_s):
            self.sightings.popleft()


class BallWatcher:
    may_stop_dead = False

    def __init__(self, table: Table, palette: BallColours) -> None:
        self._table, self._palette = table, palette
        self._bed = Bed(table.half_mm, BALL_RADIUS_MM)
        self._tracker: Tracker | None = None
        self._balls = {name: _Ball() for name in BALLS}
        self._began_s = 0.0
        self._busy_since_s: float | None = None
        self._rolls_until_s = -math.inf
        self._left_as: dict[str, Sighting] = {}  # at the last break, until each ball is seen again
        self._has_missed_play = False
        self._last_shot: Stroke | None = None
        self._look: Look | None = None  # of the picture in which the colours were last known to hold
        self._next_check_s = -math.inf
        self._cut_short_s = -math.inf  # when a break last came while balls moved

    @property
    def busy(self) -> bool:
        return self._busy_since_s is not None

    def see(self, frame: Frame, camera: Camera) -> list[Event | Notice]:
        if self._tracker is None:
            self._tracker = Tracker(replace(self._table, camera=camera), self._palette, frame)
            self._began_s, table = frame.time_s, self._tracker.view.table
            for name, spot in layout_in(frame, table).balls.items():
                self._tracker.expect(BALLS.index(name), camera.locate(spot.pixel, BALL_RADIUS_MM))
        for (name, ball), sighting in zip(self._balls.items(), self._tracker.see(frame, camera), strict=True):
            if sighting:
                ball.add(sighting)
                if (left := self._left_as.pop(name, None)) and frame.time_s > self._cut_short_s + SAME_SHOT_S:
                    self._has_missed_play |= math.dist(left.point_mm, sighting.point_mm) > BALL_RADIUS_MM
        moving = any(ball.may_be_moving(frame.time_s) for ball in self._balls.values())
        if moving and self._busy_since_s is None:
            self._busy_since_s = frame.time_s
        shots: list[Event | Notice] = []
        if self._busy_since_s is not None:
            may_go_on = frame.time_s < self._busy_since_s + LONGEST_EPISODE_S
            if may_go_on and (moving or frame.time_s < self._rolls_until_s):
                return []
            tracks, ranking = self._ranked()
            if may_go_on and not ranking.ends_at_rest and len(self._lately_seen(frame)) == len(BALLS):
                self._rolls_until_s = frame.time_s + ROLLS_ON_S
                return []
            shots = self._shots(tracks, ranking, frame)
        for ball in self._balls.values():
            ball.forget_before(frame.time_s)
        self._check_colours(frame)
        return shots

    def _check_colours(self, frame: Frame) -> None:
        """Asks the finder when the picture has changed or a ball is missing, and learns again where it disagrees."""
        if not self._tracker or self._palette.is_picked or frame.time_s < self._next_check_s:
            return
        look, seen = Look.of(frame), self._lately_seen(frame)
        has_changed = self._look is not None and not look.is_like(self._look)
        self._next_check_s = frame.time_s + QUICKEST_RELIGHT_S
        if not has_changed and (len(seen) == len(BALLS) or frame.time_s < self._began_s + RECHECK_S):
            self._look = self._look or look
            return
        self._next_check_s += 0 if has_changed else ASK_AGAIN_S
        self._look = look
        self._heed(layout_in(frame, self._tracker.view.table), self._tracker, seen)

    def _lately_seen(self, frame: Frame) -> list[str]:
        return [name for name, ball in self._balls.items() if ball.seen_s > frame.time_s - RECHECK_S]

    def _heed(self, layout: BallLayout, tracker: Tracker, seen: list[str]) -> None:
        """Where the balls lay is kept, since a strike may follow at once."""
        palette, view = layout.corrected(self._palette), tracker.view
        is_relearnt = not palette.is_like(view.palette)
        for name, point_mm in layout.sure_places_mm(view.table.camera).items():
            if name not in seen:
                tracker.expect(BALLS.index(name), point_mm)
            elif is_relearnt and math.dist(point_mm, self._balls[name].sightings[-1].point_mm) > BALL_RADIUS_MM:
                self._balls[name] = _Ball()  # something else was taken for it
        if is_relearnt:
            self._palette, self._tracker = palette, None

    def pieces_in(self, frames: list[Frame]) -> list[Array]:
        """None while balls roll, when a cut is one of the stories. Nor if one is missing: it may be a faint streak."""
        table = self._tracker.view.table if self._tracker and not self.busy else None
        spots = [layout_in(frame, table).balls.values() if table else () for frame in frames]
        are_all_seen = len(set(map(len, spots))) == 1
        return [np.reshape([spot.pixel for spot in each if are_all_seen], (-1, 2)) for each in spots]

    def interrupt(self) -> list[Event | Notice]:
        shots: list[Event | Notice] = []
        if self.busy and self._tracker:
            shots, self._cut_short_s = self._shots(*self._ranked(), None), self._tracker.view.frame.time_s
        self._left_as |= {name: ball.sightings[-1] for name, ball in self._balls.items() if ball.sightings}
        self._balls, self._tracker = {name: _Ball() for name in BALLS}, None
        return shots

    def _ranked(self) -> tuple[list[Track], Ranking]:
        tracks = [Track(ball.sightings).steadied().with_glimpses_once() for ball in self._balls.values()]
        return tracks, rank(tracks, self._bed, self._began_s)

    def _shots(self, tracks: list[Track], ranking: Ranking, last_frame: Frame | None) -> list[Event | Notice]:
        """Without a last frame, the footage broke off."""
        self._busy_since_s, self._rolls_until_s = None, -math.inf
        timeline, shots = ranking.stories[0].timeline, list(strokes_in(ranking, tracks))
        if (kinds := {incident.kind for incident in timeline}) <= {Kind.STRIKE, Kind.BALL, Kind.CUSHION}:
            self._bed = ranking.bed
        elif Kind.JOLT in kinds:  # what was learnt may be why the model failed
            self._bed = Bed(self._bed.half_mm, BALL_RADIUS_MM, self._bed.constants)
        mistaken = self._mistaken() if last_frame and timeline else []
        if shots and last_frame:
            shots[-1] = self._with_lost_balls(shots[-1], mistaken)
        elif shots and not ranking.ends_at_rest:
            shots[-1] = replace(shots[-1], end_seen=False)
        for ball in self._balls.values() if timeline else ():
            ball.forget_all_but_last()
        if mistaken:
            self._balls, self._tracker = self._balls | {name: _Ball() for name in mistaken}, None
        events: list[tuple[float, Stroke | None]] = [(each.time_s, None) for each in timeline if each.kind is Kind.CUT]
        events += [(shot.start_s, shot) for shot in shots]
        events.sort(key=lambda each: each[0])
        return [self._after_any_break(shot) if shot else self._cut(time_s) for time_s, shot in events]

    def _cut(self, time_s: float) -> Notice:
        self._has_missed_play, self._cut_short_s = True, time_s
        return Notice("skipped", time_s, Message("blind.cut"))

    def _after_any_break(self, shot: Stroke) -> Stroke | Notice:
        repeated_mm = retraced_mm(shot, self._last_shot) if self._last_shot else 0.0
        if self._has_missed_play and repeated_mm > LONG_REPEAT_MM:
            return Notice("skipped", shot.start_s, Message("blind.replay"))
        if repeated_mm > (SHORT_REPEAT_MM if self._has_missed_play else LONG_REPEAT_MM):
            shot = replace(shot, unclear=Message("doubt.replay"))
        is_the_rest = not shot.start_seen and shot.start_s < self._cut_short_s + SAME_SHOT_S
        shot = replace(shot, follows_break=self._has_missed_play, is_unsure=shot.is_unsure or is_the_rest)
        if not shot.is_unsure:
            self._has_missed_play, self._last_shot = False, shot
        return shot

    def _mistaken(self) -> list[str]:
        """The balls for which something else is being followed, such as lettering that they rolled over."""
        assert self._tracker
        frame, table = self._tracker.view.frame, self._tracker.view.table
        places_mm = {name: self._balls[name].sightings[-1].point_mm for name in self._lately_seen(frame)}
        doubted = [name for name in places_mm if chances_at(frame, table, places_mm[name]).ball < SURE]
        sure_mm = layout_in(frame, table).sure_places_mm(table.camera) if doubted else {}
        return [
            name
            for name in doubted
            if name in sure_mm and all(math.dist(sure_mm[name], each) > BALL_RADIUS_MM for each in places_mm.values())
        ]

    def _with_lost_balls(self, shot: Stroke, mistaken: list[str]) -> Stroke:
        assert self._tracker
        view = self._tracker.view
        gone = tuple(name for name, ball in self._balls.items() if ball.has_left(view))
        found = layout_in(view.frame, view.table).balls if gone else {}
        lost = mistaken + [name for name in gone if name in found and found[name].is_sure]
        lost += [name for name, ball in self._balls.items() if ball.seen_s < shot.start_s and ball.is_astray(view)]
        if lost:
            return replace(shot, unclear=Message("doubt.not_in_view", piece=named(lost[0])))
        return replace(shot, left_table=gone)
