"""One run of the referee: the camera, if there is one, and the match that is on the scoreboard."""

import math
import threading
from bisect import bisect
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from messages import Message, Text
from messages.errors import UnusableInputError
from referee.announcements.announcer import Announcer
from referee.live.camera.worker import CameraWorker
from referee.live.heap import hand_back_gaps, share_one_heap
from referee.live.hearing import UNHEARD, Hearing
from referee.live.plan import Plan
from referee.live.replay import Replays
from referee.live.scorer import Scorer
from referee.live.shelf import Shelf
from referee.live.sources.source import VideoSource
from referee.match.entries import Annotation, Seen
from referee.match.game import Game
from referee.match.match import Match
from referee.match.setup import Setup
from referee.match.sheet import Status
from referee.match.telling import clock
from referee.scoring.hints import other_games, unheeded_options
from referee.scoring.options import check_setup
from referee.storage import archive
from referee.storage.claims import check_unclaimed, claim
from referee.storage.matches import Stored, save_by_hand, save_calibration, save_live, set_paused
from referee.surfaces.calibrating import Calibration
from referee.surfaces.registry import surface_of
from vision.events import Event, Notice, Shot


class Session:
    """A context manager. Any thread may call it."""

    def __init__(self, source: VideoSource | None, plan: Plan) -> None:
        share_one_heap()
        self.plan = plan
        self.scorer: Scorer | None = None
        self.worker = CameraWorker(source, plan.hints, self._calibrated, self._saw) if source else None
        self.hearing: Hearing | None = None
        self.replays = Replays()
        self.saved_profile: Path | None = None
        self.refusal: Text | None = plan.camera_refusal  # or why the match that was planned has not begun
        self.may_sleep = False  # the computer, though a match is watched
        self.is_over = threading.Event()
        self._announcer = Announcer(plan.announcements, plan.setup)
        self._shelf, self._claim, self._camera = Shelf(), ExitStack(), ExitStack()
        self._switches_s: list[float] = []  # when shots began to count, stopped, began again, and so on
        self._is_game_assumed = False
        self._lock, self._camera_lock = threading.RLock(), threading.Lock()
        if plan.resumed:
            self._resume(plan.resumed)

    def __enter__(self) -> "Session":
        try:
            if self.worker:
                self._run_camera(self.worker)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.is_over.set()
        with self._camera_lock:
            self._camera.close()
        self._claim.close()

    @property
    def now_s(self) -> float:
        return self.worker.feed.latest.time_s if self.worker else 0.0

    @property
    def is_refereeing(self) -> bool:
        """Whether the camera's shots can go to the match on the scoreboard."""
        if not (self.worker and self.scorer and self.scorer.stored.origin.source is not None):
            return False
        found = self.worker.calibrator.calibration
        return found is None or found.game.surface == self.scorer.match.game.surface

    @property
    def is_paused(self) -> bool:
        return len(self._switches_s) % 2 == 0

    @property
    def is_counting(self) -> bool:
        """Whether a shot played now would count."""
        return self.is_under_way and not self.is_paused

    @property
    def trouble(self) -> Text | None:
        with self._lock:
            scorers = [*filter(None, [self.scorer]), *self._shelf.waiting]
        troubles = *(scorer.trouble for scorer in scorers), self.refusal, self.hearing.trouble if self.hearing else None
        return next(filter(None, troubles), None)

    def watching(self) -> CameraWorker:
        if self.worker is None:
            raise UnusableInputError(Message("refusal.no_camera"))
        return self.worker

    def use_camera(self, source: VideoSource) -> None:
        """In place of any other. A match that is under way goes on with it, after a warning."""
        worker = CameraWorker(source, self.plan.hints, self._calibrated, self._saw)
        with self._camera_lock:
            self._camera.close()
            with self._lock:
                was_paused, left_s = self.is_paused, self.now_s
                self.worker, self.refusal, self._switches_s = worker, None, []
                if self.scorer and self.is_under_way:
                    self._follow_on(self.scorer, is_paused=was_paused)
                    self.scorer.saw(Notice("skipped", max(left_s, self.scorer.end_s), Message("warning.other_camera")))
            self._run_camera(worker)

    def looking_at(self, match_id: int) -> Scorer:
        with self._lock:
            return self.scorer if self.scorer and self.scorer.stored.id == match_id else self._shelf.get(match_id)

    @contextmanager
    def scoring(self, match_id: int) -> Iterator[Scorer]:
        """The match with this number, to be changed."""
        with self._lock:
            if (scorer := self.looking_at(match_id)) is not self.scorer:
                check_unclaimed(match_id)
            yield scorer

    @contextmanager
    def replacing(self, match_id: int | None) -> Iterator[None]:
        """Goes round a change of match, which is refused unless this one is on the scoreboard."""
        with self._lock:
            if match_id != (self.scorer.stored.id if self.scorer else None):
                raise UnusableInputError(Message("refusal.other_match"))
            yield

    def time_in(self, scorer: Scorer) -> float:
        """Now, on the clock of that match."""
        if scorer is self.scorer and self.is_refereeing:
            return self.watching().feed.present_s
        return 0.0 if scorer.stored.origin.source else (datetime.now(UTC) - scorer.stored.started).total_seconds()

    def start(self, setup: Setup, game: Game | None = None, from_s: float | None = None) -> None:
        """Shots that began before now, or before `from_s`, were warm-up. Without a game, the surface's usual one."""
        worker = self.watching()
        with self._lock:
            found = worker.calibrator.required()
            match = Match(game or found.game, found.scene, _for_points(setup))
            if match.game.surface != found.game.surface:
                raise UnusableInputError(
                    Message("refusal.other_surface", game=match.game.title, surface=found.surface.title)
                )
            check_setup(match.game, setup, announced=bool(self.plan.announcements or self.plan.listen) and not game)
            match.notices += unheeded_options(match)
            self._put_on_scoreboard(Scorer(save_live(match, worker.feed.source.name, found)))
            worker.calibrator.keep()
            self._switches_s = [self.now_s if from_s is None else from_s]
            self._is_game_assumed = game is None and self.plan.hints.game is None

    def start_by_hand(self, setup: Setup, game: Game) -> None:
        check_setup(game, setup)
        with self._lock:
            self._put_on_scoreboard(Scorer(save_by_hand(Match(game, surface_of(game).plain_scene, _for_points(setup)))))

    def play_on(self, match_id: int) -> None:
        """Ends a pause. Another match takes the place of the one on the scoreboard."""
        with self.scoring(match_id) as scorer:
            if scorer is not self.scorer:
                self._put_on_scoreboard(scorer)
            scorer.stored = set_paused(scorer.stored, is_paused=False)
            if self.is_paused:
                self._follow_on(scorer, is_paused=False)

    def pause(self, match_id: int) -> None:
        with self.replacing(match_id), self.scoring(match_id) as scorer:
            if not self.is_paused:
                scorer.stored = set_paused(scorer.stored, is_paused=True)
                self._switches_s.append(max(self.now_s, self._switches_s[-1]))

    def delete(self, match_id: int) -> None:
        with self._lock:
            if self.scorer and self.scorer.stored.id == match_id:
                if self.is_counting:
                    raise UnusableInputError(Message("refusal.under_way"))
                self._claim.close()
                self.scorer, self._switches_s = None, []
            archive.delete(match_id)
            self._shelf.drop(match_id)

    def catch_up(self) -> None:
        """Tries again to store what a full disk has held up."""
        with self._lock:
            for scorer in (*filter(None, [self.scorer]), *self._shelf.waiting):
                scorer.catch_up()

    @property
    def is_under_way(self) -> bool:
        return self.is_refereeing and self.scorer is not None and self.scorer.match.sheet.status == Status.PLAYING

    def _run_camera(self, worker: CameraWorker) -> None:
        self._camera.callback(worker.stop)
        if self.plan.listen:
            self.hearing = self._camera.enter_context(Hearing(self, self.plan.listen))
        worker.start()

    def _put_on_scoreboard(self, scorer: Scorer) -> None:
        held = None if scorer.stored.origin.files else claim(scorer.stored.id)
        if self.scorer:
            if self.is_counting:
                self.scorer.saw(Notice("skipped", self.now_s, Message("warning.other_match")))
            self._shelf.put(self.scorer)
        self._shelf.drop(scorer.stored.id)
        self._claim.close()
        if held:
            self._claim.callback(held.release)
        scorer.words_for, scorer.take_back = self._words_for, self._announcer.take_back
        self.scorer, self._switches_s, self._is_game_assumed = scorer, [], False
        self.refusal = None if self.worker or not scorer.stored.origin.source else self.refusal

    def _follow_on(self, scorer: Scorer, *, is_paused: bool) -> None:
        """The camera's clock must be past all that the match holds."""
        scorer.take_up()
        if self.worker:
            self.worker.feed.skip_to(scorer.end_s)
        if not is_paused:
            self._switches_s.append(max(self.now_s, scorer.end_s, *self._switches_s))

    def _resume(self, stored: Stored) -> None:
        self._put_on_scoreboard(scorer := Scorer(stored))
        called = [call.shot for call in stored.match.calls]
        for event in (entry.event for entry in stored.match.entries if isinstance(entry, Seen)):
            if isinstance(event, Shot) and (not event.is_unsure or event in called):
                self._announcer.words_for(event)  # those announcements are used up
        source = self.worker.feed.source if self.worker else None
        if self.worker and source and (source.is_live or source.name != stored.origin.source):
            self.worker.feed.skip_to(scorer.end_s)
        self._switches_s = [] if stored.is_paused else [scorer.end_s]
        if self.is_refereeing:
            away = clock((datetime.now(UTC) - stored.changed).total_seconds())
            scorer.saw(Notice("skipped", scorer.end_s, Message("warning.away", time=away)))

    def _words_for(self, shot: Shot) -> tuple[Annotation, ...]:
        if not (self.scorer and self.scorer.match.game.has_announcements):
            return ()
        return self._announcer.words_for(shot) or (UNHEARD if self.plan.listen else ())

    def _calibrated(self, found: Calibration) -> None:
        with self._lock:
            if self.scorer is None and self.plan.starts_at_once:
                self._start_unasked()
            elif self.scorer and self.is_under_way:
                self.watching().calibrator.keep()
                self.scorer.take_up()
                self.scorer.stored = save_calibration(self.scorer.stored, self.watching().feed.source.name, found)

    def _start_unasked(self) -> None:
        try:
            self.start(self.plan.setup, from_s=-math.inf)
        except UnusableInputError as refusal:
            self.refusal = refusal.text
            raise

    def _saw(self, event: Event | Notice) -> None:
        time_s = event.start_s if isinstance(event, Event) else event.time_s or self.now_s
        with self._lock:
            if not (self.scorer and self.is_under_way and bisect(self._switches_s, time_s) % 2):
                return
            self.scorer.saw(event)
            if isinstance(event, Shot):
                self.replays.keep(self.scorer.stored, event, self.watching().replays)
                hand_back_gaps()
            if self._is_game_assumed and (hints := other_games(self.scorer.match)):
                self._is_game_assumed = False
                self.scorer.saw(hints[0])


def _for_points(setup: Setup) -> Setup:
    """Live play is practice only by choice."""
    return replace(setup, practice=bool(setup.practice))
