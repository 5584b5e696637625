"""Cutting sound into the stretches in which somebody speaks."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from referee.listening.sound import RATE_HZ, Samples, Sound

WINDOW_SAMPLES = 512  # what the voice detector takes
WINDOW_S = WINDOW_SAMPLES / RATE_HZ
VOICE_STARTS, VOICE_GOES_ON = 0.4, 0.25  # chances of speech; low, since the recogniser rejects what is no figure
LEAD_S = 0.3  # the detector misses soft first sounds
PAUSE_S = 0.35  # longer than the gap between two words; every announcement waits this long
SHORTEST_S = 0.15  # a click of the balls is shorter, and "frog" is longer
LONGEST_S = 4.0
OVERLAP_S = 1.5  # when talk goes on and on, a name that one piece cuts in two is whole in the next

VoiceDetector: TypeAlias = Callable[[Samples], float]  # the chance that the next window holds speech


@dataclass(frozen=True)
class Utterance:
    start_s: float
    end_s: float
    samples: Samples  # with a little of the quiet before and after

    @property
    def time_s(self) -> float:
        """Its middle, so that talk belongs to the shot or the pause that holds most of it."""
        return (self.start_s + self.end_s) / 2


def utterances(sounds: Iterable[Sound], voice: VoiceDetector) -> Iterator[Utterance]:
    """Each as soon as the pause after it is over. Lengths are counted in windows, as live sound comes in bursts."""
    lead: deque[Sound] = deque(maxlen=round(LEAD_S / WINDOW_S))
    held: list[Sound] = []
    voiced: list[int] = []  # places in `held`
    for window in _windows(sounds):
        if voice(window.samples) >= (VOICE_GOES_ON if voiced else VOICE_STARTS):
            held = held or list(lead)
            voiced.append(len(held))
        lead.append(window)
        if not voiced:
            continue
        held.append(window)
        if (len(held) - 1 - voiced[-1]) * WINDOW_S >= PAUSE_S:
            yield from _utterance(held, voiced)
            held, voiced = [], []
        elif voiced[-1] * WINDOW_S >= LONGEST_S:
            yield from _utterance(held, voiced)
            dropped = len(held) - round(OVERLAP_S / WINDOW_S)
            held, voiced = held[dropped:], [place - dropped for place in voiced if place >= dropped]
    yield from _utterance(held, voiced)


def _utterance(held: list[Sound], voiced: list[int]) -> Iterator[Utterance]:
    if len(voiced) * WINDOW_S >= SHORTEST_S:
        samples = np.concatenate([window.samples for window in held])
        yield Utterance(held[voiced[0]].start_s, held[voiced[-1]].end_s, samples)


def _windows(sounds: Iterable[Sound]) -> Iterator[Sound]:
    """Timed from the newest sound, so that a gap in the recording shifts nothing after it."""
    rest = np.zeros(0, np.float32)
    for sound in sounds:
        rest = np.concatenate([rest, sound.samples])
        while len(rest) >= WINDOW_SAMPLES:
            yield Sound(sound.end_s - len(rest) / RATE_HZ, rest[:WINDOW_SAMPLES])
            rest = rest[WINDOW_SAMPLES:]
