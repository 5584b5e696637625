"""A match together with the stretch of video that it was seen in, if there is one."""

import math
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from calibration.arrays import Picture
from referee.match.match import Match
from referee.storage.matches import StoredMatch

LEAD_IN_S = 5.0  # a recording is divided this long before the first shot of a new match


@dataclass(frozen=True)
class MatchWithVideo:
    match: Match
    paths: tuple[Path, ...] = ()  # none if the match was not recorded
    from_s: float = 0.0
    to_s: float = math.inf
    picture: Picture | None = None  # the view that the scene's camera has
    inputs: tuple[Path, ...] = ()  # that no result may replace
    video_name: str = ""
    started: datetime | None = None  # as far as the video cannot tell
    played: date | None = None

    @classmethod
    def of_stored(cls, stored: StoredMatch) -> "MatchWithVideo":
        match, origin = stored.match, stored.origin
        played_file = [origin.source] if origin.source and Path(origin.source).is_absolute() else []
        paths = tuple(map(Path, origin.files or played_file))
        from_s, to_s = origin.from_s, origin.to_s or math.inf
        if match.calls:  # the recording may hold other matches
            from_s = max(from_s, match.calls[0].shot.start_s - LEAD_IN_S)
            to_s = min(to_s, match.calls[-1].shot.end_s + LEAD_IN_S)
        return cls(match, paths, from_s, to_s, None, paths, origin.video_name, stored.started, stored.filing.played)
