"""Taking announcements by ear. They go on the scoreboard like a tap, and a tap overrides them."""

import logging
import math
from pathlib import Path
from typing import TYPE_CHECKING

from messages import Message, Text
from messages.errors import UnusableInputError
from referee.games.kikkeren.annotations import Announced
from referee.listening.ear import Heard
from referee.listening.live import LiveListener
from referee.listening.sound import NoSoundError
from referee.listening.sources import Microphone, PlayedFile, Pushed, SoundSource, StreamSound
from referee.live.heap import hand_back_large_blocks
from referee.live.sources.files import Playback
from referee.live.sources.phone import Phone
from referee.live.sources.source import VideoSource
from referee.live.sources.stream import Stream

if TYPE_CHECKING:
    from referee.live.session import Session

UNHEARD = (Announced(None),)

log = logging.getLogger(__name__)


class Hearing:
    """For the session's present camera. A context manager."""

    def __init__(self, session: "Session", language: str) -> None:
        self.last: tuple[float, Text | None] | None = None  # the last announcement's time, and any refusal
        self._session, worker = session, session.watching()
        hand_back_large_blocks()
        self._listener = LiveListener(language, self._announce, lambda: session.now_s, sound_with(worker.feed.source))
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
            self._listener.resume(self._session.scorer.end_s if self._session.scorer else -math.inf)

    def _announce(self, heard: Heard) -> None:
        shown = self._session.scorer
        if not (shown and self._session.is_counting and shown.match.game.has_announcements):
            return
        with self._session.scoring(shown.stored.id) as scorer:
            if scorer.has_been_tapped(Announced) or heard.time_s < scorer.end_s:
                return
            try:
                scorer.say_in_advance([Announced(heard.figure)], heard.time_s, by_players=False)
            except UnusableInputError as refusal:
                self.last = heard.time_s, refusal.text
            else:
                self.last = heard.time_s, None if heard.figure else Message("listening.unclear")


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
