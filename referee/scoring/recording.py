"""Refereeing a recording from start to end."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from messages import Message
from messages.errors import UnusableInputError
from referee.exports.match_video import LEAD_IN_S, MatchWithVideo
from referee.games import ignored_options, other_games
from referee.games.kikkeren.annotations import Announced
from referee.games.kikkeren.announcements import Announcements, lines_of, players_in
from referee.match.entries import AnnouncementList, Finished
from referee.match.game import check_setup
from referee.match.match import Match
from referee.match.setup import Setup
from referee.recorder.recorder import Recorder
from referee.scoring.hints import CalibrationHints
from referee.scoring.settings import Settings
from referee.storage.files import read_announcements
from referee.storage.matches import Origin
from referee.surfaces import advice
from vision import events
from vision.events import Notice, Shot
from vision.pipeline import Pipeline
from vision.video.containers import recorded_at
from vision.video.footage import Footage
from vision.video.steadiness import SAMPLES

if TYPE_CHECKING:
    from referee.listening.recorded import SoundTrackListener

UNTIMED = Notice("announcements", None, Message("announcements.untimed_part"))


class VideoScorer:
    """`matches` is whole after every shot, so a run that is stopped loses nothing."""

    def __init__(self, paths: Sequence[Path], settings: Settings) -> None:
        self.footage = Footage(paths, settings.from_s, settings.to_s)
        setup, typed = read_lineup(settings)
        if not (samples := self.footage.samples(SAMPLES)) and settings.from_s:
            raise UnusableInputError(Message("file.nothing_after", seconds=round(settings.from_s)))
        self.calibration = found = CalibrationHints.of(settings).calibrate([frame.picture() for frame in samples])
        check_setup(found.game, setup, announced=bool(typed.said or settings.listen))
        self.origin = Origin.recorded(paths, settings.from_s, settings.to_s)  # it ends where a run is stopped
        self.time_s = settings.from_s
        self._settings = settings
        self._recorder = Recorder(Match(found.game, found.scene, setup))
        faults = [*filter(None, [found.choice]), *advice.on_the_view(found.scene, found.scene.camera)]
        faults += advice.on_the_rate(min(each.rate_fps for each in self.footage.recordings))
        advised = (Notice("view", None, each) for each in faults)
        self._recorder.append(*typed.notices, *ignored_options(self._recorder.match), *advised)
        if typed.said:
            is_untimed_part = bool(settings.from_s) and typed.said[0].time_s is None
            self._recorder.append(
                AnnouncementList(settings.from_s, lines_of(typed.said, setup)), *[UNTIMED] * is_untimed_part
            )
        self._listener: SoundTrackListener | None = None
        if settings.listen:
            from referee.listening.recorded import listen_to

            self._listener = listen_to(self.footage, settings.listen)

    @property
    def matches(self) -> list[Match]:
        return self._recorder.match.all_in_log

    @property
    def with_videos(self) -> list[MatchWithVideo]:
        """Each match with its own part of the video."""
        matches, footage = self.matches, self.footage
        divisions_s = [
            max(earlier.calls[-1].shot.end_s, later.calls[0].shot.start_s - LEAD_IN_S)
            for earlier, later in pairwise(matches)
        ]
        paths = tuple(recording.path.absolute() for recording in footage.recordings)
        inputs = (*paths, *(path.absolute() for path in self._settings.files))
        played = recorded_at(paths[0]).astimezone().date()
        return [
            MatchWithVideo(match, paths, from_s, to_s, self.calibration.picture, inputs, paths[0].name, played=played)
            for match, (from_s, to_s) in zip(
                matches, pairwise([footage.from_s, *divisions_s, footage.to_s]), strict=True
            )
        ]

    @property
    def share_done(self) -> float:
        return (self.time_s - self.footage.from_s) / max(self.footage.end_s - self.footage.from_s, 1)

    def run(self, on_event: Callable[[Match], None] = lambda match: None, stop: Event | None = None) -> list[Match]:
        """Setting `stop` ends it with a CancelledError."""
        pipeline, recorder = Pipeline(self.calibration.scene, self.calibration.picture), self._recorder
        try:
            with closing(self.footage.frames(pipeline.stillness)) as frames:
                for frame in frames:
                    if stop and stop.is_set():
                        raise CancelledError
                    self.time_s = frame.time_s
                    self._enter(pipeline.see(frame), on_event)
            self._enter(pipeline.finish(), on_event)
        except KeyboardInterrupt:
            self.origin = replace(self.origin, to_s=self.time_s)
            recorder.append(Notice("stopped", self.time_s, Message("warning.stopped")), *self.footage.notices)
            recorder.append(Finished(self.time_s, is_whole=False))
            raise
        is_whole = self.origin.to_s is None
        recorder.append(*self.footage.notices, Finished(self.origin.to_s or self.time_s, is_whole))
        recorder.append(*(self._listener.notices if self._listener else ()))
        if not recorder.match.calls:
            recorder.saw(Notice("no_shots", None, Message("warning.no_shots")))
        if self._settings.game is None:
            recorder.append(*other_games(recorder.match))
        return self.matches

    def _enter(self, happened: list[events.Event | Notice], on_event: Callable[[Match], None]) -> None:
        for event in happened:
            if isinstance(event, Shot) and self._listener and (heard := self._listener.heard_before(event)):
                self._recorder.heard(Announced(heard.figure), heard.time_s)
            self._recorder.saw(event, is_listening=self._listener is not None)
            on_event(self.matches[-1])


def read_lineup(settings: Settings) -> tuple[Setup, Announcements]:
    """A file of announcements may name the players, and says who starts."""
    typed = read_announcements(settings.announcements) if settings.announcements else Announcements()
    return Setup(players_in(typed.said, settings.players), settings.rules), typed
