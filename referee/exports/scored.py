"""A match together with the stretch of video that it was seen in."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from calibration.arrays import Picture
from referee.match import Match
from referee.scoring import Options, Scoring

LEAD_IN_S = 5.0  # a recording is divided this long before the first shot of a new match


@dataclass(frozen=True)
class Scored:
    match: Match
    paths: tuple[Path, ...]
    from_s: float
    to_s: float
    picture: Picture  # the view that the scene's camera has
    inputs: tuple[Path, ...]  # that no result may replace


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
        Scored(match, paths, from_s, to_s, scoring.survey.picture, inputs)
        for match, (from_s, to_s) in zip(scoring.matches, spans_s, strict=True)
    ]
