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

    worker.on_moving = keep_step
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
