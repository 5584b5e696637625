"""Taking each shot's announcement from a recording's sound track."""

import math
from collections import deque
from collections.abc import Iterable, Iterator

from messages import Message
from referee.listening.recogniser import Heard, Recogniser, load_recogniser
from referee.listening.sound import Sound, sound_track_of
from referee.listening.utterances import Utterance
from vision.events import Notice, Shot
from vision.video.footage import Footage

MOST_REMARKS = 20  # an announcement is not looked for behind more talk than this
LITTLE_HEARD = Notice("announcements", None, Message("listening.nothing_heard"))


class SoundTrackListener:
    """Reads the sound once, as far as the shots have come, and recognises only what can count."""

    def __init__(self, sounds: Iterable[Sound], recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self._coming = recogniser.utterances(sounds)
        self._ahead: Utterance | None = None
        self._at_rest_s = -math.inf
        self._shots = self._figures = 0

    def heard_before(self, shot: Shot) -> Heard | None:
        """The last figure said between the shot before and this one. Shots must come in order."""
        said = deque((each for each in self._until(shot.start_s) if each.time_s >= self._at_rest_s), MOST_REMARKS)
        last = next(filter(None, map(self._recogniser.recognise, reversed(said))), None)
        self._at_rest_s = shot.end_s
        self._shots += 1
        self._figures += bool(last and last.figure)
        return last

    @property
    def notices(self) -> list[Notice]:
        """Some figures, such as Direct, are heard in either language."""
        return [LITTLE_HEARD] if 2 * self._figures < self._shots else []

    def _until(self, time_s: float) -> Iterator[Utterance]:
        while utterance := self._ahead or next(self._coming, None):
            if utterance.time_s >= time_s:
                self._ahead = utterance
                return
            self._ahead = None
            yield utterance


def listen_to(footage: Footage, language: str) -> SoundTrackListener:
    return SoundTrackListener(sound_track_of(footage), load_recogniser(language))
