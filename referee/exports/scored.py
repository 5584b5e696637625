"""A match together with the stretch of video that it was seen in, if there is one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import pairwise
from pathlib import Path

from calibration.arrays import Picture
from referee.match.match import Match
from referee.scoring.options import Options
from referee.scoring.recording import Scoring
from referee.storage.matches import Stored
from vision.video.containers import recorded_at

LEAD_IN_S = 5.0  # a recording is divided this long before the first shot of a new match


@dataclass(frozen=True)
class Scored:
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
    def of_stored(cls, stored: Stored) -> "Scored":
        match, origin = stored.match, stored.origin
        played_file = [origin.source] if origin.source and Path(origin.source).is_absolute() else []
        paths = tuple(map(Path, origin.files or played_file))
        from_s, to_s = origin.from_s, origin.to_s or math.inf
        if match.calls:  # the recording may hold other matches
            from_s = max(from_s, match.calls[0].shot.start_s - LEAD_IN_S)
            to_s = min(to_s, match.calls[-1].shot.end_s + LEAD_IN_S)
        return cls(match, paths, from_s, to_s, None, paths, origin.video_name, stored.started, stored.filing.played)


def inputs_of(paths: Sequence[Path], options: Options) -> list[Path]:
    """Every file that scoring reads."""
    return [*paths, *filter(None, (options.announcements, calibration_file(options)))]


def calibration_file(options: Options) -> Path | None:
    """None if the calibration is given by name, or not at all."""
    return Path(options.calibration) if options.calibration and Path(options.calibration).is_file() else None


def scored_in(scoring: Scoring, options: Options) -> list[Scored]:
    divisions_s = [
        max(earlier.calls[-1].shot.end_s, later.calls[0].shot.start_s - LEAD_IN_S)
        for earlier, later in pairwise(scoring.matches)
    ]
    spans_s = pairwise([scoring.footage.from_s, *divisions_s, scoring.footage.to_s])
    paths = tuple(recording.path.absolute() for recording in scoring.footage.recordings)
    inputs = tuple(path.absolute() for path in inputs_of(paths, options))
    return [
        Scored(
            match,
            paths,
            from_s,
            to_s,
            scoring.calibration.picture,
            inputs,
            paths[0].name,
            played=recorded_at(paths[0]).astimezone().date(),
        )
        for match, (from_s, to_s) in zip(scoring.matches, spans_s, strict=True)
    ]
