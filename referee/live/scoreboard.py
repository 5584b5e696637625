"""Which match is on the scoreboard, and what of the camera's goes to it."""

import math
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from typing import TypeVar

from messages import Message, Text
from messages.errors import UnusableInputError
from referee.games import ignored_options, other_games
from referee.games.kikkeren.annotations import Announced
from referee.games.kikkeren.announcements import lines_of
from referee.games.kikkeren.sheet import PRACTICE
from referee.listening.recogniser import Heard
from referee.live.heap import hand_back_gaps
from referee.live.plan import Plan
from referee.live.replay import Replays
from referee.live.snapshot import MatchCache, Snapshot
from referee.live.spans import Span, Spans
from referee.live.worker import CameraWorker
from referee.match.describe import clock
from referee.match.entries import AnnouncementList
from referee.match.game import Game, check_setup
from referee.match.log import is_paused_at, last_of
from referee.match.match import Match
from referee.match.setup import Setup
from referee.recorder.recorder import Recorder
from referee.recorder.stored import StoredRecorder
from referee.storage import archive
from referee.storage.locks import check_unlocked, lock, note_table
from referee.storage.matches import Origin, StoredMatch, correct_setup, is_up_to_date, load, save_calibration, store
from referee.surfaces.advice import is_loose
from referee.surfaces.calibrating import Calibration
from referee.surfaces.registry import surface_of
from vision.events import Event, Notice, Shot

Answer = TypeVar("Answer")


class Scoreboard:
    """Only the session's own thread calls it."""

    def __init__(self, plan: Plan, cache: MatchCache, replays: Replays) -> None:
        self._plan, self._cache, self._replays = plan, cache, replays
        self._worker: CameraWorker | None = None
        self._recorder: StoredRecorder | None = None
        self._behind: dict[int, StoredRecorder] = {}  # other matches, whose shots wait for the disk
        self._refusal = plan.camera_refusal  # or why the match that was planned has not begun
        self._heard: tuple[float, Text | None] | None = None
        self._lines = lines_of(plan.announcements, plan.setup)
        self._spans = Spans()
        self._is_game_assumed = False
        self._lock = ExitStack()

    @property
    def snapshot(self) -> Snapshot:
        troubles = *(each.trouble for each in (self._recorder, *self._behind.values()) if each), self._refusal
        stored = self._recorder.stored if self._recorder else None
        return Snapshot(stored, self._worker, next(filter(None, troubles), None), self._heard)

    def change(self, match_id: int, act: Callable[[Recorder, float], Answer]) -> Answer:
        """Of any match. `act` gets its recorder, and the time on its clock."""
        recorder = self._recorder_of(match_id)
        answer = act(recorder, self._time_in(recorder))
        self._cache.put(recorder.stored)
        if recorder is not self._recorder and recorder.stored.origin.files:  # whose log may hold the one that is shown
            self.read_again()
        return answer

    def correct_setup(self, match_id: int, setup: Setup, seen: Setup) -> int:
        """Gives the match's id, which is another if it is now part of the one before."""
        recorder = self._recorder_of(match_id)
        if recorder.stored.filing.competition:
            raise UnusableInputError(Message("refusal.not_understood"))
        recorder.check_setup(setup, seen)
        recorder.take(correct_setup(recorder.stored, setup))
        self._cache.put(recorder.stored)
        self.read_again()
        return recorder.stored.id

    def start(
        self, setup: Setup, game: Game | None = None, *, replacing: int | None = None, competition: str | None = None
    ) -> None:
        """With the camera. Without a game, the surface's usual one."""
        self._check_current(replacing)
        worker, plan = self.snapshot.watching(), self._plan
        found = worker.calibrator.required()
        match = Match(game or found.game, found.scene, _for_points(setup))
        if match.game.surface != found.game.surface:
            raise UnusableInputError(
                Message("refusal.other_surface", game=match.game.title, surface=found.surface.title)
            )
        check_setup(match.game, setup, announced=bool(plan.announcements or plan.listen) and not game)
        match = match.extended(*ignored_options(match), *_if_loose(found), *self._listed_for(match))
        self._show(StoredRecorder(store(match, Origin(worker.feed.source.name), found, competition=competition)))
        worker.calibrator.keep()
        self._is_game_assumed = game is None and plan.hints.game is None

    def start_by_hand(
        self, setup: Setup, game: Game, *, replacing: int | None = None, competition: str | None = None
    ) -> None:
        self._check_current(replacing)
        check_setup(game, setup)
        match = Match(game, surface_of(game).plain_scene, _for_points(setup))
        self._show(StoredRecorder(store(match, Origin(), competition=competition)))

    def resume(self, stored: StoredMatch) -> None:
        self._show(recorder := StoredRecorder(stored), is_same_video=self._plays(stored))
        self._spans.current.since_s = stored.match.end_s
        if self.snapshot.is_under_way:
            away = clock((datetime.now(UTC) - stored.changed).total_seconds())
            recorder.append(*self._listed_for(stored.match))
            recorder.saw(Notice("skipped", stored.match.end_s, Message("warning.away", time=away)))

    def play_on(self, match_id: int, *, replacing: int | None) -> None:
        """Ends a pause. Another match takes the place of the one on the scoreboard."""
        self._check_current(replacing)
        if (recorder := self._recorder_of(match_id)) is not self._recorder:
            self._show(recorder)
        if recorder.match.is_paused:
            recorder.set_paused(False, self._time_in(recorder))
            self._count_again()

    def pause(self, match_id: int) -> None:
        self._check_current(match_id)
        self.change(match_id, lambda recorder, time_s: recorder.set_paused(True, time_s))

    def withdraw(self, match_id: int) -> None:
        """It stays stored, and the camera stays."""
        if self.snapshot.match_id == match_id:
            self._take_down()

    def delete(self, match_id: int) -> None:
        if self.snapshot.match_id == match_id:
            self._check_not_counting()
            self._take_down()
        archive.delete(match_id)
        self._behind.pop(match_id, None)

    def clear(self, *, replacing: int | None) -> None:
        """Of its match, which stays stored, and of its camera."""
        self._check_current(replacing)
        self._check_not_counting()
        self._take_down()
        self._worker = self._refusal = None

    def read_again(self) -> None:
        """After its names, its date or the place of its video were changed in the archive, or a backup was taken in."""
        if not (recorder := self._recorder):
            return
        if archive.has_better_version(recorder.stored) and not self.snapshot.is_counting:
            self._take_down()
        elif not is_up_to_date(recorder.stored):
            recorder.take(load(recorder.stored.id))

    def catch_up(self) -> None:
        """Tries again to store what a full disk has held up."""
        for recorder in (self._recorder, *self._behind.values()):
            if recorder and recorder.trouble:
                recorder.catch_up()
        self._behind = {match_id: each for match_id, each in self._behind.items() if each.is_behind}

    def close(self) -> None:
        self._lock.close()

    def use_camera(self, worker: CameraWorker) -> None:
        """A match that is under way goes on with it, after a warning."""
        left_s, self._worker, self._refusal = self.snapshot.now_s, worker, None
        self._spans = Spans()
        if self._recorder and self.snapshot.is_refereeing:
            self._advance_clock(self._recorder.match)
            if self.snapshot.is_under_way:
                time_s = max(left_s, self._recorder.match.end_s)
                self._recorder.saw(Notice("skipped", time_s, Message("warning.other_camera")))

    def refuse_camera(self, refusal: Text) -> None:
        self._refusal = refusal

    def calibrated(self, found: Calibration) -> None:
        if self._recorder is None and self._plan.starts_at_once:
            try:
                self.start(self._plan.setup)
            except UnusableInputError as refusal:
                self._refusal = refusal.text
                raise
            self._spans.current.since_s = -math.inf
        elif self._recorder and self.snapshot.is_under_way:
            worker = self.snapshot.watching()
            worker.calibrator.keep()
            self._count_again()
            self._recorder.stored = save_calibration(self._recorder.stored, worker.feed.source.name, found)
            for notice in _if_loose(found, self.snapshot.now_s):
                self._recorder.saw(notice)

    def saw(self, event: Event | Notice) -> None:
        time_s = event.start_s if isinstance(event, Event) else event.time_s or self.snapshot.now_s
        span = self._spans.at(time_s)
        if not (span and (recorder := self._recorder_in(span))):
            return
        if isinstance(event, Event) and not is_paused_at(time_s, recorder.match.entries):
            event = span.splice(event, recorder.match.entries)
        recorder.saw(event, is_listening=bool(self._plan.listen))
        if recorder is not self._recorder:
            self._keep_if_behind(recorder)
            return
        if isinstance(event, Shot):
            self._replays.keep(recorder.stored, self.snapshot.watching().replays)
            hand_back_gaps()
        if self._is_game_assumed and (hints := other_games(recorder.match)):
            self._is_game_assumed = False
            recorder.saw(hints[0])

    def heard(self, heard: Heard) -> None:
        annotation, time_s = Announced(heard.figure), heard.time_s
        recorder = self._recorder_in(self._spans.at(time_s))
        if not (recorder and recorder.match.game.has_announcements) or recorder.match.is_over:
            return
        if time_s >= recorder.match.end_s and not is_paused_at(time_s, recorder.match.entries):
            try:
                recorder.check([annotation], in_advance=True)
                recorder.heard(annotation, time_s)
                self._heard = time_s, None if annotation.figure else Message("listening.unclear")
            except UnusableInputError as refusal:
                self._heard = time_s, refusal.text

    def _check_current(self, match_id: int | None) -> None:
        if match_id != self.snapshot.match_id:
            raise UnusableInputError(Message("refusal.other_match"))

    def _check_not_counting(self) -> None:
        if self.snapshot.is_counting:
            raise UnusableInputError(Message("refusal.under_way"))

    def _recorder_of(self, match_id: int) -> StoredRecorder:
        if self._recorder and self._recorder.stored.id == match_id:
            return self._recorder
        check_unlocked(match_id)
        return self._behind.get(match_id) or StoredRecorder(self._cache.get(match_id))

    def _recorder_in(self, span: Span | None) -> StoredRecorder | None:
        if span is None:
            return None
        if span.match_id is None:
            return self._recorder if self.snapshot.is_refereeing else None
        with suppress(UnusableInputError):  # it was deleted, or is on another table
            return self._recorder_of(span.match_id)
        return None

    def _time_in(self, recorder: StoredRecorder) -> float:
        stored, now_s = recorder.stored, 0.0
        if recorder is self._recorder and self.snapshot.is_refereeing:
            now_s = self.snapshot.watching().feed.present_s
        elif stored.origin == Origin():
            now_s = (datetime.now(UTC) - stored.started).total_seconds()
        return max(now_s, stored.match.last_entry_s)

    def _listed_for(self, match: Match) -> list[AnnouncementList]:
        """A later match gets the lines that are left."""
        if (
            self._recorder
            and last_of(AnnouncementList, self._recorder.match.entries)
            and match is not self._recorder.match
        ):
            self._lines = self._recorder.match.sheet.lines_left
        return [AnnouncementList(0.0, self._lines)] if self._lines and match.game.has_announcements else []

    def _plays(self, stored: StoredMatch) -> bool:
        source = self._worker and self._worker.feed.source
        return bool(source and not source.is_live and source.name == stored.origin.source)

    def _show(self, recorder: StoredRecorder, *, is_same_video: bool = False) -> None:
        stored, before = recorder.stored, self._recorder
        held = None if stored.origin.files else lock(stored.id)
        if before and self.snapshot.is_counting:
            before.saw(Notice("skipped", self.snapshot.now_s, Message("warning.other_match")))
        if before and self.snapshot.is_refereeing:
            self._spans.close(before.stored.id, self.snapshot.watching().feed.present_s)
        self._take_down()
        self._behind.pop(stored.id, None)
        if held:
            self._lock.callback(held.release)
            note_table(stored.id, self._plan.table)
        self._recorder, self._is_game_assumed = recorder, False
        self._refusal = None if self._worker or not stored.origin.source else self._refusal
        self._count_again()
        if self.snapshot.is_refereeing:
            recorder.catch_up()
        if self._worker and stored.origin.source is not None and not is_same_video:  # it may yet turn to this surface
            self._advance_clock(stored.match)

    def _take_down(self) -> None:
        if self._recorder:
            self._keep_if_behind(self._recorder)
            note_table(self._recorder.stored.id, None)
        self._recorder = None
        self.close()

    def _keep_if_behind(self, recorder: StoredRecorder) -> None:
        if recorder.is_behind:
            self._behind[recorder.stored.id] = recorder

    def _advance_clock(self, match: Match) -> None:
        """The camera's clock must be past all that the match holds."""
        feed = self.snapshot.watching().feed
        feed.skip_to(match.last_entry_s)
        self._spans.current = Span(feed.present_s)
        self._count_again()

    def _count_again(self) -> None:
        """The camera's events count again, after a time in which they did not."""
        if self._recorder:
            self._spans.current.splice = surface_of(self._recorder.match.game).splice()


def _if_loose(found: Calibration, time_s: float | None = None) -> list[Notice]:
    """The set-up screen says so too, but other screens and the result must not lack it."""
    return [Notice("view", time_s, Message("view.loose"))] * is_loose(found.scene)


def _for_points(setup: Setup) -> Setup:
    """Live play is practice only by choice."""
    return setup.choosing(PRACTICE, setup.has(PRACTICE))
