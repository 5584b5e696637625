"""Taking announcements by ear. They go on the scoreboard like a tap, and a tap overrides them."""

import logging
import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from calibration.errors import UnusableInputError
from referee.listening import sources as sounds
from referee.listening.ear import Ear, Heard
from referee.listening.live import LiveListener
from referee.listening.sound import NoSoundError
from referee.live.evening import Evening
from referee.live.sources.files import Playback
from referee.live.sources.source import Source
from referee.live.sources.stream import Stream
from referee.rules.kikkeren.words import Announced

UNHEARD = (Announced(None),)
UNCLEAR = "That was not understood. Say the figure again, or tap it."


log = logging.getLogger(__name__)


def sound_with(source: Source) -> sounds.Source:
    """The source's own sound track, or for a camera that has none the microphone."""
    if isinstance(source, Playback):
        return sounds.PlayedFile(Path(source.name))
    if isinstance(source, Stream):
        try:
            return sounds.Stream(source.secret_url)
        except NoSoundError:
            log.warning("No sound comes with the stream, so the microphone is used.")
    return sounds.Microphone()


@contextmanager
def hearing(evening: Evening, language: str, sound: sounds.Source, ear: Ear | None = None) -> Iterator[None]:
    with closing(
        LiveListener(language, partial(_announce, evening), lambda: evening.now_s, sound, ear=ear)
    ) as listener:

        def keep_step(is_moving: bool, time_s: float) -> None:
            if is_moving:
                listener.pause(time_s)
            else:
                listener.resume(evening.scorer.end_s if evening.scorer else -math.inf)

        evening.watching().on_moving = keep_step
        yield


def _announce(evening: Evening, heard: Heard) -> None:
    if not evening.is_counting:
        return
    with evening.scoring() as scorer:
        if scorer.has_been_tapped(Announced) or heard.time_s < scorer.end_s:
            return
        try:
            scorer.say_in_advance([Announced(heard.figure)], heard.time_s, by_players=False)
        except UnusableInputError as refusal:
            evening.heard = heard.time_s, str(refusal)
        else:
            evening.heard = heard.time_s, None if heard.figure else UNCLEAR
