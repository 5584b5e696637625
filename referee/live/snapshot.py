"""What any thread may read: how things stand, and the stored matches that screens look at."""

from dataclasses import dataclass

from messages import Message, Text
from messages.errors import UnusableInputError
from referee.live.worker import CameraWorker
from referee.storage.matches import StoredMatch, is_up_to_date, load

MOST_KEPT = 8


@dataclass(frozen=True)
class Snapshot:
    stored: StoredMatch | None = None  # the match on the scoreboard
    worker: CameraWorker | None = None
    trouble: Text | None = None
    heard: tuple[float, Text | None] | None = None  # the last announcement's time, and any refusal

    @property
    def match_id(self) -> int | None:
        return self.stored.id if self.stored else None

    @property
    def now_s(self) -> float:
        return self.worker.feed.latest.time_s if self.worker else 0.0

    def watching(self) -> CameraWorker:
        if self.worker is None:
            raise UnusableInputError(Message("refusal.no_camera"))
        return self.worker

    @property
    def surface(self) -> str | None:
        """That the camera has found."""
        found = self.worker.calibrator.calibration if self.worker else None
        return found.game.surface if found else None

    @property
    def is_refereeing(self) -> bool:
        """Whether the camera's shots can go to the match on the scoreboard."""
        if not (self.worker and self.stored and self.stored.origin.source is not None):
            return False
        return self.surface in (None, self.stored.match.game.surface)

    @property
    def is_under_way(self) -> bool:
        return self.is_refereeing and self.stored is not None and not self.stored.match.is_over

    @property
    def is_paused(self) -> bool:
        return self.stored is not None and self.stored.match.is_paused

    @property
    def is_taken(self) -> bool:
        """Whether another match would stop one that is being played, with a camera or by hand."""
        return self.stored is not None and not self.stored.origin.files and not self.stored.match.is_over

    @property
    def is_counting(self) -> bool:
        """Whether a shot played now would count."""
        return self.is_under_way and not self.is_paused


class MatchCache:
    """Any thread may call it."""

    def __init__(self) -> None:
        self._kept: dict[int, StoredMatch] = {}  # replaced, never changed

    def get(self, match_id: int) -> StoredMatch:
        stored = self._kept.get(match_id)
        if stored is None or not is_up_to_date(stored):
            self.put(stored := load(match_id))
        return stored

    def put(self, stored: StoredMatch) -> None:
        others = [each for each in self._kept.values() if each.id != stored.id]
        self._kept = {each.id: each for each in (*others[1 - MOST_KEPT :], stored)}
