"""Calibration profiles: one JSON file each, with the fit, the colours and the picture that they were made on."""

import base64
import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from calibration.pictures import from_jpeg, shrunk, size_of, to_jpeg
from messages import Message, joined
from messages.errors import UnusableInputError
from referee.games import GAMES
from referee.storage import data_folder
from referee.storage.codec import encoded, from_data
from referee.storage.files import save_json
from referee.surfaces.calibrating import Calibration
from referee.surfaces.refitting import resized
from vision.video.files import check_readable

FORMAT = 1
NAME = re.compile(r"\w[\w -]{0,39}")
PICTURE_SIDE_PX = 1920
MOST_BYTES = 10_000_000


@dataclass(frozen=True)
class Profile:
    name: str
    saved: datetime
    calibration: Calibration


def save_profile(name: str, calibration: Calibration) -> Path:
    path, kept = profile_path(name), resized(calibration, size_of(shrunk(calibration.picture, PICTURE_SIDE_PX)))
    content = {
        "format": FORMAT,
        "saved": datetime.now(UTC).isoformat(timespec="seconds"),
        "game": kept.game.name,
        "scene": json.loads(encoded(kept.scene)),
        "picture": base64.b64encode(to_jpeg(kept.picture)).decode(),
    }
    save_json(path, content)
    return path


def load_profile(name_or_file: str) -> Profile:
    path = _existing(name_or_file) if _is_name(name_or_file) else Path(name_or_file)
    check_readable(path, may_be_empty=True)
    try:
        with path.open("rb") as file:
            content = json.loads(file.read(MOST_BYTES), parse_constant=int)  # which refuses NaN
        if content["format"] > FORMAT:
            raise UnusableInputError(Message("profile.newer", path=str(path)))
        calibration = Calibration(
            GAMES[content["game"]], from_data(content["scene"]), from_jpeg(base64.b64decode(content["picture"]))
        )
        if size_of(calibration.picture) != calibration.scene.camera.lens.size:
            raise ValueError("the picture is not the camera's")
        return Profile(path.stem, datetime.fromisoformat(content["saved"]), calibration)
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise UnusableInputError(Message("profile.damaged", path=str(path))) from error


def profile_names() -> list[str]:
    return sorted(path.stem for path in _folder().glob("*.json") if NAME.fullmatch(path.stem))


def remove_profile(name: str) -> None:
    try:
        _existing(name).unlink()
    except OSError as error:
        raise UnusableInputError(
            Message("profile.not_removed", name=name, cause=str(error.strerror), path=str(_folder()))
        ) from error


def profile_path(name: str) -> Path:
    if not NAME.fullmatch(name):
        raise UnusableInputError(Message("profile.bad_name"))
    return _folder() / f"{name}.json"


def profile_file(name_or_file: str) -> Path:
    return profile_path(name_or_file) if _is_name(name_or_file) else Path(name_or_file)


def _is_name(text: str) -> bool:
    return bool(NAME.fullmatch(text)) and (text in profile_names() or not Path(text).is_file())


def _existing(name: str) -> Path:
    if not (path := profile_path(name)).is_file():
        others = joined(profile_names())
        raise UnusableInputError(
            Message("profile.other" if others.parts else "profile.unknown", name=name, others=others)
        )
    return path


def _folder() -> Path:
    return data_folder() / "calibrations"
