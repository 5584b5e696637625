"""The Python interface: plain values that stay as they are when the insides change."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeAlias

from messages import Message
from messages.errors import UnusableInputError
from referee.exports.formats import Format, save
from referee.exports.match_video import MatchWithVideo
from referee.match.describe import summary
from referee.match.match import Match as MatchInPlay
from referee.match.sheet import Call
from referee.match.trajectories import speed_mm_s, trajectory
from referee.scoring.photo import InspectedPhoto
from referee.scoring.recording import VideoScorer
from referee.scoring.settings import Settings
from referee.storage.archive import chosen
from vision import events

__all__ = ["Contact", "Match", "Notice", "Photo", "Shot", "UnusableInputError", "inspect", "open_match", "score"]

AnyPath: TypeAlias = str | PathLike[str]
Point: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class Notice:
    kind: str
    time_s: float | None
    text: str


@dataclass(frozen=True)
class Contact:
    time_s: float
    sigma_s: float  # the standard error of the time
    piece: str
    other: str  # another piece, "cushion" or "peg"
    place_mm: Point = (0.0, 0.0)
    cushion: str | None = None  # "+x", "-x", "+y" or "-y"


@dataclass(frozen=True)
class Shot:
    start_s: float
    end_s: float
    side: int
    player: str
    text: str  # the call in plain words
    review: str | None  # why a person should look
    scores: tuple[int, ...]  # of the match, after this shot
    contacts: tuple[Contact, ...]
    details: Mapping[str, Any]  # the game's own fields, as in the JSON
    speed_mm_s: int | None = None
    resting_mm: Mapping[str, Point] = field(default_factory=dict)
    paths: Mapping[str, tuple[tuple[float, float, float], ...]] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Match:
    game: str
    sides: tuple[str, ...]
    scores: tuple[int, ...]
    status: str  # "playing", "won" or "drawn"
    winners: tuple[int, ...]
    warnings: tuple[Notice, ...]
    shots: tuple[Shot, ...] = field(repr=False)
    _filmed: MatchWithVideo = field(repr=False, compare=False)

    def as_json(self) -> dict[str, Any]:
        return self._filmed.match.as_json()

    def save(self, path: AnyPath, *, language: Literal["en", "nl"] = "en") -> None:
        """The suffix chooses the format: .json, .csv, .cmn, .html or .mp4."""
        path, forms = Path(path), {form.value: form for form in Format}
        if path.suffix.lower() not in forms:
            raise UnusableInputError(Message("export.no_format", name=path.name, suffixes=", ".join(forms)))
        save(self._filmed, forms[path.suffix.lower()], path, language)


@dataclass(frozen=True)
class Photo:
    game: str
    text: str  # what it shows, in plain words
    pieces: tuple[Mapping[str, Any], ...]  # as in the JSON
    warnings: tuple[Notice, ...]
    _inspected: InspectedPhoto = field(repr=False, compare=False)

    def as_json(self) -> dict[str, Any]:
        return self._inspected.as_json()


def score(
    video: AnyPath | Sequence[AnyPath],
    *,
    announcements: AnyPath | None = None,
    listen: Literal["en", "nl"] | None = None,
    players: Sequence[str] | None = None,
    game: str | None = None,
    calibration: AnyPath | None = None,
    table_length_mm: float | None = None,
    which: int | None = None,
    house_rules: bool = False,
    tournament: bool = False,
    practice: bool | None = None,
    target: int | Sequence[int] | None = None,
    innings: int | None = None,
    corner_zones: bool = False,
    large_zones: bool = False,
    first_to: int | None = None,
    extra_rounds: bool = False,
    best_of_three: bool = False,
    from_s: float = 0.0,
    to_s: float = math.inf,
    on_shot: Callable[[Shot], None] | None = None,
) -> list[Match]:
    """Referees one recording, which may be a list of files, and gives its matches: always at least one.

    `on_shot` gets each shot as it is called. Raises UnusableInputError, whose text says what to do.
    """
    paths = [Path(each) for each in ([video] if isinstance(video, str | PathLike) else video)]
    if isinstance(players, str) or not paths:
        raise UnusableInputError(Message("refusal.arguments"))
    targets = (target,) if isinstance(target, int) else tuple(target or ())
    settings = Settings(
        announcements=None if announcements is None else Path(announcements),
        players=None if players is None else tuple(players),
        game=game,
        length_mm=table_length_mm,
        rules={
            "house_rules": house_rules,
            "tournament": tournament,
            "practice": practice,
            "target": targets,
            "innings": innings,
            "corner_zones": corner_zones,
            "large_zones": large_zones,
            "first_to": first_to,
            "extra_rounds": extra_rounds,
            "best_of_three": best_of_three,
        },
        from_s=from_s,
        to_s=to_s,
        calibration=None if calibration is None else str(Path(calibration)),
        listen=listen,
        which=which,
    )
    told_until_s = -math.inf

    def tell(match: MatchInPlay) -> None:
        nonlocal told_until_s
        for call in match.calls:
            if on_shot and call.shot.start_s > told_until_s:
                told_until_s = call.shot.start_s
                on_shot(_shot(match, call))

    scorer = VideoScorer(paths, settings)
    scorer.run(tell)
    return [_match(filmed) for filmed in scorer.with_videos]


def open_match(match: int | AnyPath | None = None) -> Match:
    """A stored match with its corrections, by its number or by its recording. By default the newest."""
    return _match(MatchWithVideo.of_stored(chosen(match if match is None or isinstance(match, int) else Path(match))))


def inspect(
    photo: AnyPath, *, game: str | None = None, table_length_mm: float | None = None, which: int | None = None
) -> Photo:
    """Finds the table or board in a photo, and the pieces on it."""
    inspected = InspectedPhoto.of(Path(photo), Settings(game=game, length_mm=table_length_mm, which=which))
    text, found = " ".join(map(str, inspected.inspection.description)), inspected.as_json()
    return Photo(found["game"], text, tuple(found["pieces"]), _notices(inspected.warnings), inspected)


def _notices(notices: Sequence[events.Notice]) -> tuple[Notice, ...]:
    return tuple(Notice(each.kind, each.time_s, str(each.text)) for each in notices)


def _shot(match: MatchInPlay, call: Call) -> Shot:
    shot = call.shot
    return Shot(
        start_s=shot.start_s,
        end_s=shot.end_s,
        side=call.side,
        player=call.player,
        text=str(summary(call)),
        review=call.review,
        scores=call.scores,
        contacts=tuple(
            Contact(each.time_s, each.sigma_s, each.piece, each.other, each.place_mm, match.cushion_of(each))
            for each in shot.contacts
        ),
        details=call.fields(),
        speed_mm_s=speed_mm_s(shot, call.struck),
        resting_mm=shot.resting_mm,
        paths={
            each.piece: tuple((time_s, x, y) for time_s, (x, y) in trajectory(shot, each.piece)) for each in shot.trails
        },
    )


def _match(filmed: MatchWithVideo) -> Match:
    match, sheet = filmed.match, filmed.match.sheet
    return Match(
        game=match.game.name,
        sides=match.setup.sides,
        scores=sheet.scores,
        status=sheet.status.value,
        winners=sheet.winners,
        warnings=_notices(match.warnings),
        shots=tuple(_shot(match, call) for call in match.calls),
        _filmed=filmed,
    )
