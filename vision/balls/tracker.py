"""Following the three balls from frame to frame, looking only where and when it matters."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.table.table import BALL_RADIUS_MM, Table
from vision.balls.colours import BallColours
from vision.balls.outline import MOSTLY_SEEN, WELL_SEEN, BallOutline, Neighbours, Silhouette
from vision.balls.overview import Blob
from vision.balls.track import (
    CREEPING_MM_S,
    IN_A_CROWD,
    RECHECK_S,
    SHAKE_SIGMA_PX,
    TRUSTED_MOTION_S,
    BallTrack,
)
from vision.balls.view import LEAST_RECOGNISED, View
from vision.detection.balls import chances_at
from vision.motion.players import GRIP_S
from vision.motion.sightings import Sighting
from vision.video.frames import Frame

FASTEST_MM_S = 9000.0
USUAL_EXPOSURE_S = 0.012
LOOK_AGAIN_S = 0.101  # for a ball that is long hidden, or that rolls in the open
CLOSE_LOOK_MM = 8.0  # near something, a ball is measured each time it goes this far
CLOSE_LOOK_S = 0.03  # but at least this often, and at most twice as often
IN_THE_OPEN_S = 0.15  # of travel from anything that it could touch
SHAKEN_S = 2.0  # a camera that sways slowly is followed in steps, and is out in between


class Tracker:
    def __init__(self, table: Table, palette: BallColours, frame: Frame) -> None:
        self.view = View(table, palette, frame)
        self._tracks = [BallTrack() for _ in palette.balls]
        self._limit_mm = table.half_mm - BALL_RADIUS_MM
        self._began_s = frame.time_s

    def see(self, frame: Frame, camera: Camera) -> list[Sighting | None]:
        """For each ball, None if it is hidden, needs no look yet, or this frame only repeats the last."""
        self.view.show(frame, camera)
        sightings = [self._sighting(frame, label, track) for label, track in enumerate(self._tracks)]
        if self._repeats(sightings):
            return [None] * len(sightings)
        sightings = [each and self._with_hand(each, track) for track, each in zip(self._tracks, sightings, strict=True)]
        for track, sighting in zip(self._tracks, sightings, strict=True):
            if sighting:
                track.advance(sighting)
        return sightings

    def expect(self, label: int, point_mm: Array) -> None:
        """Among other balls or beside a cue, only the finder can say where to look."""
        self._tracks[label].home_mm = point_mm

    def _with_hand(self, sighting: Sighting, track: BallTrack) -> Sighting | None:
        """None if it is all player and no ball: brown hair is the colour of yellow in a shadow."""
        if sighting.crowded < IN_A_CROWD or not (track.last and sighting.is_apart_from(track.last)):
            return sighting
        if sighting.time_s > track.recognised_s + GRIP_S:
            track.chances = chances_at(self.view.frame, self.view.table, sighting.point_mm)
            track.recognised_s = sighting.time_s
        ball, hand = track.chances
        return None if hand > 1 - LEAST_RECOGNISED and not ball else replace(sighting, hand=hand)

    def _sighting(self, frame: Frame, label: int, track: BallTrack) -> Sighting | None:
        if track.last and track.undisturbed(frame, self.view.camera_moved_s):
            return replace(track.last, time_s=frame.time_s, hand=math.nan)
        if not self._is_due(track, frame.time_s):
            return None
        camera, sighting = self.view.table.camera, None
        if track.patch and track.last:
            others_mm = [place_mm for _, place_mm in self._neighbours(label, track.last.point_mm)]
            sighting = track.patch.find(frame, camera, others_mm, SHAKE_SIGMA_PX * self._is_shaken)
        if not sighting or frame.time_s > track.outlined_s + RECHECK_S:
            sighting = track.better_of(sighting, self._located(frame, label, track), frame, self.view.table)
        if sighting:
            track.remember(frame, camera, sighting.point_mm)
        return sighting

    @property
    def _is_shaken(self) -> bool:
        return self.view.frame.time_s < self.view.camera_moved_s + SHAKEN_S

    def _located(self, frame: Frame, label: int, track: BallTrack) -> Sighting | None:
        """By its outline if most of that shows, else by the finder, and else by its colour anywhere on the table."""
        guesses = self._guesses(track, frame.time_s)
        outline = self._where_expected(label, track, guesses)
        if outline is None or outline.seen < MOSTLY_SEEN:
            track.searched_s = frame.time_s
            for guess_mm, _ in guesses:
                if found := self.view.recognised(label, guess_mm, self._neighbours(label, guess_mm, math.inf)):
                    closer = self._outline(label, track, found.point_mm, 0)
                    if closer and closer.seen > WELL_SEEN:
                        return track.sighting(frame, closer, shaken=self._is_shaken)
                    return track.noted(found)
            if found := self._searched(frame, label, track, partly_seen=outline is not None):
                return found
        return track.sighting(frame, outline, shaken=self._is_shaken) if outline else None

    def _is_due(self, track: BallTrack, time_s: float) -> bool:
        unseen_s = track.unseen_s(time_s)
        if min(unseen_s, time_s - self._began_s) > TRUSTED_MOTION_S:
            return time_s >= track.searched_s + LOOK_AGAIN_S
        # On a common beat, so that the frames between tell nothing of any ball.
        if track.last is None or time_s // LOOK_AGAIN_S != track.last.time_s // LOOK_AGAIN_S:
            return True
        if unseen_s < CLOSE_LOOK_S / 2:
            return False
        if not track.steady:
            return True
        close_look = unseen_s > CLOSE_LOOK_S or track.speed_mm_s * unseen_s > CLOSE_LOOK_MM
        return close_look and not self._in_the_open(track)

    def _in_the_open(self, track: BallTrack) -> bool:
        assert track.last
        if track.speed_mm_s < CREEPING_MM_S:
            return False  # it may be struck at any moment
        place_mm = track.last.point_mm.tolist()
        for place, velocity, limit in zip(place_mm, track.velocity.tolist(), self._limit_mm.tolist(), strict=True):
            if limit - abs(place) < CLOSE_LOOK_MM + abs(velocity) * IN_THE_OPEN_S:
                return False
        return all(
            math.dist(place_mm, other.last.point_mm) - 2 * BALL_RADIUS_MM
            > CLOSE_LOOK_MM + (track.speed_mm_s + other.speed_mm_s) * IN_THE_OPEN_S
            for other in self._tracks
            if other is not track and other.last
        )

    def _guesses(self, track: BallTrack, time_s: float) -> list[tuple[Array, float]]:
        """Where to look, each with its leeway in radii."""
        leeway = 0.4 + 0.2 * track.speed_mm_s * min(track.unseen_s(time_s), LOOK_AGAIN_S) / BALL_RADIUS_MM
        guesses = [(track.expected_mm(time_s, self._limit_mm), leeway)] if track.last else []
        if track.home_mm is not None and all(math.dist(track.home_mm, each) > CLOSE_LOOK_MM for each, _ in guesses):
            guesses.append((track.home_mm, 0.25))
        return guesses

    def _where_expected(self, label: int, track: BallTrack, guesses: list[tuple[Array, float]]) -> BallOutline | None:
        for guess_mm, leeway in guesses:
            outline = self._outline(label, track, guess_mm, track.speed_mm_s * USUAL_EXPOSURE_S / 2 / BALL_RADIUS_MM)
            # A sliver of the right colour is believed only where the ball was expected.
            if outline and (outline.seen >= MOSTLY_SEEN or outline.radii_from(guess_mm) < leeway):
                return outline
        return None

    def _outline(self, label: int, track: BallTrack, guess_mm: Array, blur: float) -> BallOutline | None:
        return self.view.outline(label, guess_mm, track.radius, blur, self._neighbours(label, guess_mm))

    def _neighbours(self, label: int, guess_mm: Array, reach_mm: float = 15 * BALL_RADIUS_MM) -> Neighbours:
        time_s = self.view.frame.time_s
        return [
            (other, each.expected_mm(time_s, self._limit_mm))
            for other, each in enumerate(self._tracks)
            if other != label
            and each.last
            and (each.unseen_s(time_s) < 3 * TRUSTED_MOTION_S or each.home_mm is not None)
            and math.dist(each.last.point_mm, guess_mm) < reach_mm
        ]

    def _searched(self, frame: Frame, label: int, track: BallTrack, *, partly_seen: bool) -> Sighting | None:
        overview, unseen_s = self.view.overview, track.unseen_s(frame.time_s)
        expected_mm = track.expected_mm(frame.time_s, self._limit_mm) if track.last else None
        # While something covers the place where a ball lay, only a perfect ball is believed elsewhere.
        covered = expected_mm is not None and (partly_seen or overview.covers(expected_mm))
        wary = track.last is not None and (unseen_s > TRUSTED_MOTION_S or (covered and track.home_mm is not None))

        def distance_mm(blob: Blob) -> float:
            return 0.0 if expected_mm is None else math.dist(blob.point_mm, expected_mm)

        blobs = overview.blobs(label, in_flight=track.last is None)  # footage may begin in mid-shot
        ranked = sorted(blobs, key=lambda blob: blob.oddness + distance_mm(blob) / 1500)
        has_just_left = track.last is not None and not (partly_seen or wary)
        for blob in chain(ranked, self._spare_blobs(label) if has_just_left else ()):
            if distance_mm(blob) > FASTEST_MM_S * unseen_s + 2 * BALL_RADIUS_MM:
                continue
            outline = self._outline(label, track, blob.point_mm, blob.smear / 2) if blob.smear < 0.6 else None
            is_streak = blob.smear > 0.3 and blob.crowded < IN_A_CROWD
            is_round = outline is not None and outline.seen > (0.8 if wary else MOSTLY_SEEN)
            is_plain = blob.amount > 0.45 and (is_streak or (blob.crowded < 0.3 and not wary))
            if (is_round or is_plain) and self._is_a_ball(blob, track, has_just_left or is_streak):
                if outline and is_round:
                    return track.sighting(frame, outline, shaken=self._is_shaken)
                to_mm = Silhouette.at(self.view.table.camera, blob.point_mm).to_mm
                return Sighting(frame.time_s, blob.point_mm, blob.sigma**2 * to_mm @ to_mm.T, blob.crowded)
        return None

    def _spare_blobs(self, label: int) -> Iterator[Blob]:
        """Second blobs of the other balls' colours, in the clear. Blurred yellow on blue cloth looks white."""
        for other, track in enumerate(self._tracks):
            if other != label and track.unseen_s(self.view.frame.time_s) < TRUSTED_MOTION_S:
                own_mm = track.expected_mm(self.view.frame.time_s, self._limit_mm)
                blobs = sorted(self.view.overview.blobs(other), key=lambda blob: math.dist(blob.point_mm, own_mm))
                yield from (blob for blob in blobs[1:] if blob.crowded < IN_A_CROWD)

    def _is_a_ball(self, blob: Blob, track: BallTrack, is_under_way: bool) -> bool:
        """The finder must vouch for a thing away from where the ball was, unless that is under way in the clear."""
        moved_mm = math.dist(blob.point_mm, track.last.point_mm) if track.last else math.inf
        if blob.smear > 1 and moved_mm < CLOSE_LOOK_MM:  # a streak that stands still is a cue or a cuff
            return False
        is_in_the_clear = blob.crowded < IN_A_CROWD and (np.abs(blob.point_mm) < self._limit_mm).all()
        if moved_mm < 2 * BALL_RADIUS_MM or (is_under_way and is_in_the_clear):
            return True
        ball, hand = chances_at(self.view.frame, self.view.table, blob.point_mm)
        # It knows no streak for a ball, but it does know a finger or a wrist.
        return hand < LEAST_RECOGNISED if blob.smear > 1 else ball > LEAST_RECOGNISED

    def _repeats(self, sightings: list[Sighting | None]) -> bool:
        """Every ball is where it was, although one should have moved well on."""
        overdue = False
        for track, sighting in zip(self._tracks, sightings, strict=True):
            if sighting and track.last and sighting.point_mm is not track.last.point_mm:
                elapsed_s = sighting.time_s - track.last.time_s
                due_mm = track.speed_mm_s * elapsed_s
                if math.dist(sighting.point_mm, track.last.point_mm) > 0.03 * due_mm + 0.7 * sighting.sigma_mm:
                    return False
                overdue |= elapsed_s < LOOK_AGAIN_S and due_mm > 5 * sighting.sigma_mm
        return overdue
