"""One run of the referee. Cameras, microphones and pages send it commands, and read the snapshots that it publishes."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from messages import Text
from referee.listening.live import LiveListener
from referee.live.heap import share_one_heap
from referee.live.listening import listen_beside
from referee.live.plan import Plan
from referee.live.replay import Replays
from referee.live.scoreboard import Scoreboard
from referee.live.snapshot import MatchCache
from referee.live.worker import CameraWorker
from referee.scoring.work import WorkQueue
from referee.storage.locks import clear_scratch_folders
from referee.storage.matches import StoredMatch
from vision.video.sources.source import VideoSource

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class Session:
    """A context manager. Any thread may call it."""

    def __init__(self, source: VideoSource | None, plan: Plan, work: WorkQueue | None = None) -> None:
        share_one_heap()
        clear_scratch_folders()
        self.plan, self.replays, self.work = plan, Replays(), work or WorkQueue()
        self.saved_profile: Path | None = None
        self.may_sleep = False  # the computer, though a match is watched
        self.is_over = threading.Event()
        self._cache = MatchCache()
        self._scoreboard = Scoreboard(plan, self._cache, self.replays)
        self._commands = ThreadPoolExecutor(1, "scoreboard")
        self._listener: LiveListener | None = None
        self._camera, self._camera_lock = ExitStack(), threading.Lock()
        self.snapshot = self._scoreboard.snapshot
        if source:
            self.do(Scoreboard.use_camera, self._worker_for(source))
        if plan.resumed:
            self.do(Scoreboard.resume, plan.resumed)

    def __enter__(self) -> "Session":
        try:
            if self.snapshot.worker:
                self._run_camera(self.snapshot.worker)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.is_over.set()
        with self._camera_lock:
            self._camera.close()
        self.work.close()
        self.replays.finish()
        self.do(Scoreboard.catch_up)
        self.do(Scoreboard.close)

    def do(
        self,
        command: Callable[Concatenate[Scoreboard, Arguments], Answer],
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Answer:
        """Waits for its turn. When it returns, the snapshot shows what it did."""

        def carry_out() -> Answer:
            try:
                return command(self._scoreboard, *arguments, **named)
            finally:
                self.snapshot = self._scoreboard.snapshot

        return self._commands.submit(carry_out).result()

    @property
    def trouble(self) -> Text | None:
        return self.snapshot.trouble or (self._listener.trouble if self._listener else None)

    def looking_at(self, match_id: int) -> StoredMatch:
        shown = self.snapshot.stored
        return shown if shown and shown.id == match_id else self._cache.get(match_id)

    def use_camera(self, source: VideoSource) -> None:
        """In place of any other."""
        worker = self._worker_for(source)
        with self._camera_lock:
            self._camera.close()
            self.do(Scoreboard.use_camera, worker)
            self._run_camera(worker)

    def clear(self, *, replacing: int | None) -> None:
        """Leaves the table with no match and no camera."""
        with self._camera_lock:
            self.do(Scoreboard.clear, replacing=replacing)
            self._camera.close()

    def _worker_for(self, source: VideoSource) -> CameraWorker:
        worker = CameraWorker(
            source,
            self.plan.hints,
            on_calibration=lambda found: self.do(Scoreboard.calibrated, found),
            on_event=lambda event: self.do(Scoreboard.saw, event),
        )
        worker.calibrator.is_surface_needed = lambda: self.snapshot.is_under_way
        return worker

    def _run_camera(self, worker: CameraWorker) -> None:
        self._camera.callback(worker.stop)
        if self.plan.listen:
            self._listener = listen_beside(
                worker, self.plan.listen, lambda heard: self.do(Scoreboard.heard, heard), self._last_shot_end_s
            )
            self._camera.callback(self._listener.close)
        worker.start()

    def _last_shot_end_s(self) -> float:
        stored = self.snapshot.stored
        return stored.match.end_s if stored else 0.0
