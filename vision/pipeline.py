"""The one pipeline for files and cameras: frames in, events out."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from calibration.arrays import Picture
from calibration.camera import Camera
from messages import Message
from messages.errors import UnusableInputError
from vision.banding import Debander
from vision.blindness import BlindInterval, Blindness, GapFinder, LightMeter, WarmUp
from vision.cuts import CutFinder
from vision.detection.network import release_networks
from vision.events import Event, Notice, Shot
from vision.following import Follower
from vision.scene import Scene, Watcher
from vision.stalls import StallFilter
from vision.video.frames import Frame
from vision.video.stillness import Stillness

PATIENCE_S = 0.25  # a knocked camera blurs a few frames
FIRST_RETRY_S = 0.2
LAST_RETRY_S = 2.0
WORTH_A_WARNING_S = 1.0
BUSY_REPEAT_S, IDLE_REPEAT_S = 1 / 30, 0.33


class Pipeline:
    def __init__(self, scene: Scene, picture: Picture, watcher: Watcher | None = None) -> None:
        """`picture` shows the scene as it was calibrated. `watcher` takes the place of the scene's own."""
        release_networks()  # watching shows them far smaller views than calibrating did
        calibrated_on = Frame.from_picture(picture)
        self._scene = scene
        self._watcher = watcher or scene.watcher()
        self._follower = Follower(calibrated_on, scene.camera, scene.lines_mm())
        self._stalls, self._gaps = StallFilter(), GapFinder(calibrated_on, scene)
        self._warm_up, self._cuts = WarmUp(calibrated_on), CutFinder(calibrated_on, scene, self._watcher.pieces_in)
        self._light, self._debander = LightMeter(calibrated_on), Debander(calibrated_on)
        self.stillness = Stillness(calibrated_on, scene)
        self._blind: BlindInterval | None = None
        self._retry_s = 0.0
        self._watching = False
        self._time_s, self._shown_s = 0.0, -math.inf

    @property
    def camera(self) -> Camera:
        return self._follower.camera

    @property
    def busy(self) -> bool:
        """Whether a shot is under way."""
        return self._watcher.busy

    @property
    def in_view(self) -> bool:
        return self._watching

    @property
    def blindness(self) -> Blindness | None:
        return self._blind.cause if self._blind else None

    def see(self, frame: Frame) -> list[Event | Notice]:
        if 0 <= frame.time_s - self._shown_s < self._scene.least_step_s and not frame.lasts_s:
            return []
        self._time_s = self._shown_s = frame.time_s
        return self._shown(self._stalls.filtered(frame, may_stop_dead=self._watcher.may_stop_dead))

    def finish(self) -> list[Event | Notice]:
        """The footage ends or breaks off. More frames may follow."""
        happened = self._shown(self._stalls.released())
        held = [*self._uncut(self._gaps.released()), *self._cuts.released()]
        return [*happened, *self._taken(held), *self._stop_watching(), *self._end_of_blindness()]

    def _shown(self, frames: list[Frame]) -> list[Event | Notice]:
        uncut = (self._uncut(self._gaps.filtered(shown)) for frame in frames for shown in self._repeated(frame))
        return [each for filtered in uncut for each in self._taken(filtered)]

    def _repeated(self, frame: Frame) -> Iterator[Frame]:
        """One that lasts is shown again and again, since the watchers wait for things to have been seen at rest."""
        yield frame
        time_s, last_s = frame.time_s, frame.time_s + frame.lasts_s - BUSY_REPEAT_S
        while time_s < last_s:
            time_s = min(time_s + (BUSY_REPEAT_S if self.busy else IDLE_REPEAT_S), last_s)
            yield replace(frame, time_s=time_s)

    def _uncut(self, filtered: list[Frame | BlindInterval]) -> list[Frame | BlindInterval]:
        return [each for frame in filtered for each in self._cuts.filtered(frame)]

    def _taken(self, filtered: list[Frame | BlindInterval]) -> list[Event | Notice]:
        happened: list[Event | Notice] = []
        for each in filtered:
            happened += self._go_blind(each) if isinstance(each, BlindInterval) else self._see(each)
        return happened

    def _see(self, frame: Frame) -> list[Event | Notice]:
        self._time_s = frame.time_s
        if fault := self._light.fault(frame):
            return [*self._go_blind(BlindInterval(fault, frame.time_s))]
        if not (self._watching or self.blindness is Blindness.CUT or self._warm_up.is_over(frame)):
            return [*self._go_blind(BlindInterval(Blindness.ADJUSTING, frame.time_s))]
        frame = self._debander.evened(frame)
        happened: list[Event | Notice] = []
        before = self.camera
        if not self._follower.follow(frame):
            self._blind = interval = self._blind or BlindInterval(Blindness.OUT_OF_VIEW, frame.time_s)
            if self._watching and frame.time_s < interval.since_s + PATIENCE_S:
                return []
            happened += self._stop_watching()
            if not self._refit(frame, lost_for_s=frame.time_s - interval.since_s):
                return happened
        elif self._watching and self._follower.has_leapt_from(before):  # play may have gone on unseen
            happened += _seen_by(before, self._watcher.interrupt())
        self._watching = True
        return [*happened, *self._end_of_blindness(), *_seen_by(self.camera, self._watcher.see(frame, self.camera))]

    def _go_blind(self, interval: BlindInterval) -> list[Event | Notice]:
        self._blind = self._blind or interval
        return self._stop_watching()

    def _stop_watching(self) -> list[Event | Notice]:
        was_watching, self._watching = self._watching, False
        return _seen_by(self.camera, self._watcher.interrupt()) if was_watching else []

    def _refit(self, frame: Frame, lost_for_s: float) -> bool:
        if frame.time_s < self._retry_s:
            return False
        try:
            camera = self._scene.camera_in(frame.picture())
        except UnusableInputError:
            self._retry_s = frame.time_s + min(max(lost_for_s / 2, FIRST_RETRY_S), LAST_RETRY_S)
            return False
        self._follower = Follower(frame, camera, self._scene.lines_mm())
        return True

    def _end_of_blindness(self) -> list[Notice]:
        interval, self._blind, self._retry_s = self._blind, None, 0.0
        if interval is None:
            return []
        if self._time_s - interval.since_s < WORTH_A_WARNING_S and interval.cause is not Blindness.CUT:
            return []
        text = Message(f"blind.{interval.cause}", seconds=round(self._time_s - interval.since_s))
        return [Notice("skipped", interval.since_s, text)]


def _seen_by(camera: Camera, happened: Sequence[Event | Notice]) -> list[Event | Notice]:
    return [replace(each, camera=camera) if isinstance(each, Shot) else each for each in happened]
