"""Taking announcements by ear. They go on the scoreboard like a tap, and a tap overrides them."""

import logging
from collections.abc import Callable
from pathlib import Path

from messages import Text
from referee.games.kikkeren.annotations import Announced
from referee.listening.live import LiveListener
from referee.listening.sound import NoSoundError
from referee.listening.sources import Microphone, PlayedFile, Pushed, SoundSource, StreamSound
from referee.live.heap import hand_back_large_blocks
from referee.live.worker import CameraWorker
from vision.video.sources.files import Playback
from vision.video.sources.phone import Phone
from vision.video.sources.source import VideoSource
from vision.video.sources.stream import Stream

log = logging.getLogger(__name__)


class Hearing:
    """For one camera. A context manager."""

    def __init__(
        self,
        worker: CameraWorker,
        language: str,
        on_heard: Callable[[Announced, float], None],
        last_shot_end_s: Callable[[], float],
    ) -> None:
        hand_back_large_blocks()
        self._last_shot_end_s = last_shot_end_s
        self._listener = LiveListener(
            language,
            lambda heard: on_heard(Announced(heard.figure), heard.time_s),
            lambda: worker.feed.latest.time_s,
            sound_with(worker.feed.source),
        )
        worker.on_moving = self._keep_step

    def __enter__(self) -> "Hearing":
        return self

    def __exit__(self, *_: object) -> None:
        self._listener.close()

    @property
    def trouble(self) -> Text | None:
        return self._listener.trouble

    def _keep_step(self, is_moving: bool, time_s: float) -> None:
        if is_moving:
            self._listener.pause(time_s)
        else:
            self._listener.resume(self._last_shot_end_s())


def sound_with(source: VideoSource) -> SoundSource:
    """The source's own sound track, or for a camera that has none the microphone."""
    if isinstance(source, Playback):
        return PlayedFile(Path(source.name))
    if isinstance(source, Phone):
        pushed = Pushed()
        source.on_sound = pushed.push_frame
        return pushed
    if isinstance(source, Stream):
        try:
            return StreamSound(source.secret_url)
        except NoSoundError:
            log.warning("No sound comes with the stream, so the microphone is used.")
    return Microphone()
