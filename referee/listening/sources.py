"""Where live sound comes from. Each source checks that it can be used when it is made."""

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol, TypeAlias

import numpy as np
from av.audio.frame import AudioFrame
from av.container import InputContainer

from messages import Message
from messages.errors import UnusableInputError
from referee.listening.model import needs_extra
from referee.listening.sound import LAYOUT, RATE_HZ, Samples, Sound, check_has_sound, sound_track_of
from vision.video.footage import Footage
from vision.video.sound import Resampler, decoded
from vision.video.streams import open_stream, without_secrets

POLL_S = 0.05  # how often a waiting source looks whether it should stop
RECONNECT_S = 2.0
MOST_WAITING_PIECES = 500
MICROPHONE_BLOCK_S = 0.05

Clock: TypeAlias = Callable[[], float]


class SoundSource(Protocol):
    def sounds(self, clock: Clock, stopped: threading.Event) -> Iterator[Sound]:
        """As they happen, timed on the clock, until the source ends or `stopped` is set."""


class PlayedFile:
    """A video's sound track, in step with a clock that counts from the video's first picture."""

    def __init__(self, path: Path) -> None:
        self._sounds = sound_track_of(Footage([path]))

    def sounds(self, clock: Clock, stopped: threading.Event) -> Iterator[Sound]:
        for sound in self._sounds:
            while clock() < sound.start_s and not stopped.is_set():
                stopped.wait(POLL_S)
            if stopped.is_set():
                return
            yield sound


class StreamSound:
    """A network camera's sound, over a connection of its own, which is made again when it drops."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._connect().close()

    def sounds(self, clock: Clock, stopped: threading.Event) -> Iterator[Sound]:
        while not stopped.is_set():
            for sound in self._until_dropped():
                if stopped.is_set():
                    return
                yield replace(sound, start_s=clock() - sound.duration_s)
            stopped.wait(RECONNECT_S)

    def _until_dropped(self) -> Iterator[Sound]:
        try:
            container = self._connect()
        except UnusableInputError:
            return
        with container:
            for start_s, channels in decoded(container, Resampler(RATE_HZ, LAYOUT)):
                yield Sound(start_s, channels[0])

    def _connect(self) -> InputContainer:
        container = open_stream(self._url)
        try:
            check_has_sound(container, without_secrets(self._url))
        except UnusableInputError:
            container.close()
            raise
        return container


class PushedSound:
    """Samples that the caller hands in as they are recorded, from any one thread."""

    def __init__(self) -> None:
        self._resampler = Resampler(RATE_HZ, LAYOUT)
        self._waiting: queue.Queue[tuple[Samples, float | None]] = queue.Queue(MOST_WAITING_PIECES)
        self._clock: Clock | None = None

    def push(self, samples: Samples, rate_hz: int) -> None:
        """One channel, from -1 to 1. Never blocks: what nobody takes is dropped."""
        if len(samples):
            frame = AudioFrame.from_ndarray(np.array([samples], np.float32), format="flt", layout="mono")
            frame.sample_rate = rate_hz
            self.push_frame(frame)

    def push_frame(self, frame: AudioFrame) -> None:
        if not self._waiting.full():
            # Timed now, since the clock races ahead while a phone sends what it has held back.
            self._waiting.put((self._resampler.channels(frame)[0], self._clock() if self._clock else None))

    def sounds(self, clock: Clock, stopped: threading.Event) -> Iterator[Sound]:
        self._clock = clock
        while not stopped.is_set():
            with suppress(queue.Empty):
                samples, end_s = self._waiting.get(timeout=POLL_S)
                yield Sound((end_s or clock()) - len(samples) / RATE_HZ, samples)


class Microphone:
    """The system's default microphone. Make it on the main thread, where macOS asks for permission."""

    def __init__(self) -> None:
        try:
            with needs_extra():
                import sounddevice
        except OSError as error:
            raise UnusableInputError(Message("listening.no_portaudio")) from error
        self._pushed = PushedSound()
        try:
            # At the microphone's own rate, since not every one offers RATE_HZ.
            self._rate_hz = round(sounddevice.query_devices(kind="input")["default_samplerate"])
            self._input = sounddevice.InputStream(
                samplerate=self._rate_hz,
                blocksize=round(MICROPHONE_BLOCK_S * self._rate_hz),
                channels=1,
                dtype="float32",
                callback=lambda block, *_: self._pushed.push(block[:, 0], self._rate_hz),
            )
        except (sounddevice.PortAudioError, ValueError) as error:
            raise UnusableInputError(Message("listening.no_microphone")) from error

    def sounds(self, clock: Clock, stopped: threading.Event) -> Iterator[Sound]:
        with self._input:
            yield from self._pushed.sounds(clock, stopped)
