"""Calibrating on a feed: by itself until it succeeds, or as the players drag and tap."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from calibration.arrays import Array, Picture
from calibration.camera import Lens
from calibration.pictures import median_picture, size_of
from messages import Message, Text
from messages.errors import UnusableInputError
from referee.games import GAMES, candidates
from referee.scoring.hints import CalibrationHints
from referee.surfaces.calibrating import Calibration, calibrate
from referee.surfaces.registry import surface_of
from vision.detection.network import release_networks
from vision.look import Look
from vision.video.sources.feed import Feed

log = logging.getLogger(__name__)


class Calibrator:
    """A camera's first pictures are its worst, so a fit is made again whenever the picture has taken another look."""

    def __init__(self, feed: Feed, hints: CalibrationHints, on_calibration: Callable[[Calibration], None]) -> None:
        self.calibration: Calibration | None = None
        self.previous: Calibration | None = None  # to go back to
        self.count = 0  # of the fits so far
        self.refusal: Text | None = None
        self.hints = hints
        self.is_surface_needed: Callable[[], bool] = lambda: True  # by a match that is not over
        self._feed, self._on_calibration = feed, on_calibration
        self._is_final = self._is_in_use = False
        self._look: Look | None = None  # in which the fit is known to hold
        self._lens: Lens | None = None  # as the last confirmed fit measured it
        self._lock = threading.RLock()

    @property
    def length_mm(self) -> float | None:
        """For the next fit. A size that is in use or was saved changes only if the players say so."""
        found, is_settled = self.calibration, self._is_in_use or self.hints.earlier
        return found.surface.length_mm(found.scene) if found and is_settled else self.hints.length_mm

    def attempt(self, pictures: list[Picture] | None = None) -> None:
        """On these pictures for good, or else on the feed's if that is due."""
        with self._lock:
            look = self._feed.steady_look()
            if self._is_final or not (pictures or (look and not (self._look and look.is_like(self._look)))):
                return
            try:
                found = self._search(self._hints_now(), pictures or self._feed.pictures())
            except UnusableInputError as refusal:
                if refusal.text != self.refusal and not self.calibration:
                    log.warning(refusal.text)
                self.refusal = None if self.calibration else refusal.text
                return
            is_whole = bool(self.hints.earlier) or found.scene.has_pieces_in(self._feed.latest.picture())
            self._look = look if is_whole else None
            if self._is_replaced_by(found, is_whole=is_whole):
                self._adopt(found, is_final=bool(pictures))

    def keep(self) -> None:
        """A match has begun, so the calibration may change by itself only if it proves wrong."""
        self._is_in_use = True
        release_networks()

    def _search(self, hints: CalibrationHints, pictures: list[Picture]) -> Calibration:
        """After a match, the camera may have been turned to another surface."""
        try:
            return hints.calibrate(pictures)
        except UnusableInputError:
            if self._is_in_use and self.calibration and not (hints.earlier or self.is_surface_needed()):
                games = (*candidates(self.hints.game), *candidates(None))
                other = next(game for game in games if game.surface != self.calibration.game.surface)
                with suppress(UnusableInputError):
                    return calibrate(pictures, [other], self.hints.length_mm)
            raise

    def _is_replaced_by(self, found: Calibration, *, is_whole: bool) -> bool:
        if not (self._is_in_use and self.calibration):
            return True
        if found.game.surface != self.calibration.game.surface:
            return found.scene.is_confirmed and not self.is_surface_needed()
        return is_whole and found.corrects(self.calibration)

    def _hints_now(self) -> CalibrationHints:
        if self._is_in_use and self.calibration:
            game, which = self.calibration.game.name, self.calibration.which
            return replace(self.hints, game=game, which=which, length_mm=self.length_mm)
        return self.hints

    def forget(self, hints: CalibrationHints) -> None:
        with self._lock:
            self.hints, self.calibration, self.refusal, self._is_final = hints, None, None, False
            self._look = self.previous = None

    def start_over(self, hints: CalibrationHints) -> None:
        """In a match, the fit stays unless another is found."""
        with self._lock:
            if self._is_in_use and self.calibration:
                self.hints, found = hints, self._search(hints, self._feed.pictures())
                self._adopt(found, is_final=False)
            else:
                before = self.calibration or self.previous
                self.forget(hints)
                self.attempt()
                self.previous = before

    def fit(self, game: str, handles: Array, length_mm: float | None, *, snap: bool) -> None:
        with self._lock:
            pictures = self._feed.pictures()
            lens = self._lens if self._lens and self._lens.size == size_of(pictures[0]) else None
            scene = surface_of(GAMES[game]).fitted(pictures, handles, length_mm, lens, snap=snap)
            self.hints = replace(self.hints, length_mm=length_mm, earlier=None)
            self._adopt(Calibration(GAMES[game], scene, median_picture(pictures)), is_final=True)

    def go_back(self) -> None:
        with self._lock:
            if found := self.previous:
                self.hints = replace(
                    self.hints, length_mm=self.hints.length_mm and found.surface.length_mm(found.scene)
                )
                self._adopt(found, is_final=True)

    def pick(self, piece: str, pixel: tuple[float, float]) -> None:
        with self._lock:
            found = self.required()
            if piece not in found.surface.swatches(found.scene):
                raise UnusableInputError(Message("fit.no_such_piece"))
            self._adopt(
                replace(found, scene=found.surface.with_colour(found.scene, piece, self._feed.latest, pixel)),
                is_final=True,
            )

    def required(self) -> Calibration:
        if self.calibration is None:
            raise UnusableInputError(Message("fit.not_found"))
        return self.calibration

    def _adopt(self, found: Calibration, *, is_final: bool) -> None:
        self.previous, self.count = self.calibration if self._is_in_use or is_final else None, self.count + 1
        self.calibration, self.refusal, self._is_final = found, None, is_final
        self._lens = found.scene.camera.lens if found.scene.is_confirmed else self._lens
        self._on_calibration(found)
