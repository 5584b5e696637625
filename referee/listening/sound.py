"""Sound as the recogniser takes it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from messages import Message
from messages.errors import UnusableInputError
from vision.video.containers import open_file
from vision.video.footage import Footage
from vision.video.sound import sound_of, sound_track

RATE_HZ = 16_000
LAYOUT = "mono"

Samples: TypeAlias = NDArray[np.float32]  # one channel, from -1 to 1


class NoSoundError(UnusableInputError):
    """The file or stream opens, but has no sound track."""


@dataclass(frozen=True)
class Sound:
    start_s: float
    samples: Samples  # at RATE_HZ

    @property
    def duration_s(self) -> float:
        return len(self.samples) / RATE_HZ

    @property
    def end_s(self) -> float:
        return self.start_s + self.duration_s


def check_has_sound(container: InputContainer, name: str) -> None:
    if sound_track(container) is None:
        raise NoSoundError(Message("listening.no_sound", name=name))


def sound_track_of(footage: Footage) -> Iterator[Sound]:
    """On the clock of its pictures. Refuses at once if any of its files has no sound."""
    for recording, _ in footage.parts():
        with open_file(recording.path) as container:
            check_has_sound(container, recording.path.name)
    return (Sound(start_s, channels[0]) for start_s, channels in sound_of(footage, RATE_HZ, LAYOUT))
