"""Listening during play."""

import logging
import math
import threading
from collections import deque
from collections.abc import Callable, Iterator

from messages import Message
from referee.listening.recogniser import Heard, Recogniser, load_recogniser
from referee.listening.sound import Sound
from referee.listening.sources import Clock, Microphone, SoundSource
from referee.listening.utterances import Utterance

MOST_WAITING = 3  # utterances; when talk outruns the recogniser, the newest matter
DEAD_AFTER_S = 10.0

log = logging.getLogger(__name__)


class LiveListener:
    """Calls `on_heard` with each figure that is announced, until `close()`.

    `clock()` is the present time in the match, in seconds. It stamps `Heard.time_s`, and a `PlayedFile` keeps in step
    with it. `on_heard` runs on the listener's own thread and should return quickly. `Heard.figure` is None when
    something like a figure was said but it is unclear which. Other talk gives no call.

    Call `pause(strike_s)` at a strike and `resume(shot.end_s)` when the shot is over. Talk in between is then
    never reported, and costs the video nothing while it is busiest.

    Making one fetches the model on first use, and raises `UnusableInputError` if the extra, the model or the
    microphone is missing. The sources in `referee.listening.sources` raise it too, when they are made.
    """

    def __init__(
        self,
        language: str,
        on_heard: Callable[[Heard], None],
        clock: Clock,
        source: SoundSource | None = None,
        *,
        recogniser: Recogniser | None = None,
    ) -> None:
        self._recogniser = recogniser or load_recogniser(language)
        self._source = source or Microphone()
        self._on_heard, self._clock = on_heard, clock
        self._waiting: deque[Utterance] = deque(maxlen=MOST_WAITING)
        self._recognising_s = math.inf  # the time of the utterance that is being worked on
        self._since_s, self._until_s = -math.inf, math.inf  # talk before is dropped, and talk after is held
        self._arrived_s: float | None = None
        self._zeros_s = 0.0
        self._changed = threading.Condition()
        self._stopped = threading.Event()
        # Two threads, so that sound keeps being read and timed while an utterance is recognised.
        self._threads = [
            threading.Thread(target=self._collect, name="sound", daemon=True),
            threading.Thread(target=self._recognise, name="recogniser", daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    @property
    def trouble(self) -> Message | None:
        """A microphone hears at least its own hiss. macOS gives zeros, and no error, for one that it denies."""
        if self._arrived_s is not None and self._clock() > self._arrived_s + DEAD_AFTER_S:
            return Message("listening.lost")
        return Message("listening.silent") if self._zeros_s >= DEAD_AFTER_S else None

    def pause(self, strike_s: float) -> None:
        """Hold what is said after this time. A figure said just before it is still reported."""
        with self._changed:
            self._until_s = strike_s

    def resume(self, since_s: float) -> None:
        """Go on with what was said after this time, which may be a little while ago."""
        with self._changed:
            self._since_s, self._until_s = since_s, math.inf
            self._changed.notify_all()

    def catch_up(self, time_s: float, patience_s: float) -> None:
        """Waits until what was said before this time has been reported."""

        def is_done() -> bool:
            times_s = self._recognising_s, *(each.time_s for each in self._waiting)
            return min(times_s) >= min(time_s, self._until_s) or self._stopped.is_set()

        with self._changed:
            self._changed.wait_for(is_done, patience_s)

    def close(self) -> None:
        """`on_heard` is not called once this returns. Do not call it from there."""
        with self._changed:
            self._stopped.set()
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _collect(self) -> None:
        for utterance in self._recogniser.utterances(self._noted(self._source.sounds(self._clock, self._stopped))):
            with self._changed:
                self._waiting.append(utterance)
                self._changed.notify_all()

    def _noted(self, sounds: Iterator[Sound]) -> Iterator[Sound]:
        self._arrived_s = self._clock()
        for sound in sounds:
            self._arrived_s = self._clock()
            self._zeros_s = 0.0 if sound.samples.any() else self._zeros_s + sound.duration_s
            yield sound

    def _recognise(self) -> None:
        while utterance := self._next():
            try:
                if heard := self._recogniser.recognise(utterance):
                    self._on_heard(heard)
            except Exception:  # one utterance must not leave the referee deaf
                log.exception("The referee failed on what was said, and listens on. Please report this:")

    def _next(self) -> Utterance | None:
        with self._changed:
            self._recognising_s = math.inf
            while not self._stopped.is_set():
                self._changed.notify_all()
                if self._waiting and self._waiting[0].time_s < self._until_s:
                    utterance = self._waiting.popleft()
                    if utterance.time_s >= self._since_s:
                        self._recognising_s = utterance.time_s
                        return utterance
                else:
                    self._changed.wait()
            return None
