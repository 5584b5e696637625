"""What was asked for on the command line."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from messages import Text
from referee.games.kikkeren.announcements import Announcement
from referee.match.setup import Setup
from referee.scoring.hints import CalibrationHints
from referee.storage.matches import StoredMatch


@dataclass(frozen=True)
class Plan:
    hints: CalibrationHints = field(default_factory=CalibrationHints)
    setup: Setup = field(default_factory=Setup)
    starts_at_once: bool = False
    announcements: Sequence[Announcement] = ()
    listen: str | None = None  # the language
    resumed: StoredMatch | None = None
    profile: str | None = None  # to calibrate only, and save under this name
    table: int = 1
    camera_refusal: Text | None = None  # why it starts without the camera
