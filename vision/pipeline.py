"""The one pipeline for files and cameras: frames in, events out."""

from calibration.arrays import Picture
from calibration.camera import Camera
from calibration.errors import UnusableInputError
from vision.events import Event, Notice
from vision.following import Follower
from vision.frames import Frame
from vision.scene import Scene, Watcher

PATIENCE_S = 0.25  # a knocked camera blurs a few frames
FIRST_RETRY_S = 0.2
LAST_RETRY_S = 2.0
WORTH_A_WARNING_S = 1.0


class Pipeline:
    def __init__(self, scene: Scene, picture: Picture, watcher: Watcher | None = None) -> None:
        """`picture` shows the scene as it was calibrated. `watcher` takes the place of the scene's own."""
        self._scene = scene
        self._watcher = watcher or scene.watcher()
        self._follower = Follower(Frame.from_picture(picture), scene.camera, scene.lines_mm()[0])
        self._lost_since_s: float | None = None
        self._retry_s = 0.0
        self._watching = False
        self._time_s = 0.0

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

    def see(self, frame: Frame) -> list[Event | Notice]:
        self._time_s = frame.time_s
        happened: list[Event | Notice] = []
        if not self._follower.follow(frame):
            if self._lost_since_s is None:
                self._lost_since_s = self._retry_s = frame.time_s
            if self._watching and frame.time_s < self._lost_since_s + PATIENCE_S:
                return []
            happened += self._stop_watching()
            if not self._refit(frame, lost_for_s=frame.time_s - self._lost_since_s):
                return happened
        self._watching = True
        return [*happened, *self._end_of_gap(), *self._watcher.see(frame, self.camera)]

    def finish(self) -> list[Event | Notice]:
        """The footage ends or breaks off. More frames may follow."""
        return [*self._stop_watching(), *self._end_of_gap()]

    def _stop_watching(self) -> list[Event]:
        was_watching, self._watching = self._watching, False
        return self._watcher.interrupt() if was_watching else []

    def _refit(self, frame: Frame, lost_for_s: float) -> bool:
        if frame.time_s < self._retry_s:
            return False
        try:
            camera = self._scene.camera_in(frame.picture())
        except UnusableInputError:
            self._retry_s = frame.time_s + min(max(lost_for_s / 2, FIRST_RETRY_S), LAST_RETRY_S)
            return False
        self._follower = Follower(frame, camera, self._scene.lines_mm()[0])
        return True

    def _end_of_gap(self) -> list[Notice]:
        since_s, self._lost_since_s = self._lost_since_s, None
        if since_s is None or self._time_s - since_s < WORTH_A_WARNING_S:
            return []
        text = f"the playing surface is out of view for {self._time_s - since_s:.0f} s, so that part was skipped"
        return [Notice("skipped", since_s, text)]
