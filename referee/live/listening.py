"""Listening for announcements. They go on the scoreboard like a tap, and a tap overrides them."""

import logging
from collections.abc import Callable
from pathlib import Path

from messages import Message
from referee.listening.live import LiveListener
from referee.listening.recogniser import Heard
from referee.listening.sound import NoSoundError
from referee.listening.sources import Microphone, PlayedFile, PushedSound, SoundSource, StreamSound
from referee.live.heap import hand_back_large_blocks
from referee.live.worker import CameraWorker
from vision.video.sources.files import Playback
from vision.video.sources.phone import Phone
from vision.video.sources.source import VideoSource
from vision.video.sources.stream import Stream

# A shot waits for its announcement, which decides whose turn is next. A camera that cannot wait loses frames meanwhile.
PATIENCE_S, LIVE_PATIENCE_S = 30.0, 3.0

log = logging.getLogger(__name__)


def listen_beside(
    worker: CameraWorker,
    language: str,
    on_heard: Callable[[Heard], None],
    last_shot_end_s: Callable[[], float],
) -> LiveListener:
    """On that camera's clock, and only while its pieces are at rest."""
    hand_back_large_blocks()
    listener = LiveListener(language, on_heard, lambda: worker.feed.latest.time_s, sound_with(worker.feed.source))

    def keep_step(is_moving: bool, time_s: float) -> None:
        if is_moving:
            listener.pause(time_s)
        else:
            listener.resume(last_shot_end_s())

    patience_s = LIVE_PATIENCE_S if worker.feed.may_drop else PATIENCE_S
    worker.on_moving, worker.before_shot = keep_step, lambda start_s: listener.catch_up(start_s, patience_s)
    return listener


def sound_with(source: VideoSource) -> SoundSource:
    """The source's own sound track, or for a camera that has none the microphone."""
    if isinstance(source, Playback):
        return PlayedFile(Path(source.name))
    if isinstance(source, Phone):
        pushed = PushedSound()
        source.on_sound = pushed.push_frame
        return pushed
    if isinstance(source, Stream):
        try:
            return StreamSound(source.secret_url)
        except NoSoundError:
            log.warning(Message("listening.by_microphone"))
    return Microphone()
