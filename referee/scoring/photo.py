"""What one photo shows."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from calibration.arrays import Picture
from messages import Message
from referee.games import candidates
from referee.match.match import JSON_FORMAT, notice_fields
from referee.match.sheet import Json
from referee.scoring.settings import Settings
from referee.storage.files import EXIF_SOFTWARE, PHOTO_SUFFIXES, SIGNATURE, whole_file
from referee.surfaces.advice import is_loose
from referee.surfaces.calibrating import Calibration, calibrate
from referee.surfaces.marking import with_captions, with_fit
from referee.surfaces.surface import Inspection
from vision.events import Notice
from vision.video.files import check_readable
from vision.video.photo import is_photo, read_photo, reduction

PIXEL_FIELDS = {"corners", "hole", "pixel", "starting_line"}
LOOSE_FIT = Message("photo.loose_fit")


@dataclass(frozen=True)
class InspectedPhoto:
    calibration: Calibration
    inspection: Inspection
    reduction: int = 1  # by which a huge photo was read smaller

    @classmethod
    def of(cls, path: Path, settings: Settings) -> "InspectedPhoto":
        found = calibrate(pictures_in(path, 1), candidates(settings.game), settings.length_mm, settings.which)
        return cls(found, found.surface.inspect(found.picture, found.scene), reduction(path) if is_photo(path) else 1)

    @property
    def warnings(self) -> list[Notice]:
        loose = [Notice("fit", None, LOOSE_FIT)] if is_loose(self.calibration.scene) else []
        choice = [Notice("view", None, self.calibration.choice)] if self.calibration.choice else []
        return choice + loose + self.inspection.warnings

    def as_json(self) -> Json:
        fields = self.inspection.fields if self.reduction == 1 else _enlarged(self.inspection.fields, self.reduction)
        warnings = [notice_fields(each) for each in self.warnings]
        return {"format": JSON_FORMAT, "game": self.calibration.game.name, **fields, "warnings": warnings}

    def save_picture(self, path: Path) -> None:
        drawn = with_fit(self.calibration.picture, self.calibration.scene, self.inspection.marks)
        drawn = with_captions(drawn, [*(str(each.text) for each in self.warnings), *map(str, self.inspection.remarks)])
        exif = Image.Exif()
        exif[EXIF_SOFTWARE] = SIGNATURE
        with whole_file(path) as part:
            Image.fromarray(drawn[..., ::-1]).save(part, quality=90, exif=exif)


def _enlarged(value: Any, factor: int, name: str = "") -> Any:
    """The same JSON, with its pixels counted in the photo as it was given."""
    if name in PIXEL_FIELDS and value is not None:
        return ((np.array(value) + 0.5) * factor - 0.5).round(1).tolist()
    if isinstance(value, dict):
        return {key: _enlarged(each, factor, key) for key, each in value.items()}
    return [_enlarged(each, factor) for each in value] if isinstance(value, list) else value


def pictures_in(path: Path, count: int) -> list[Picture]:
    """A photo, or up to this many pictures spread over a video."""
    check_readable(path)
    if is_photo(path) or path.suffix.lower() in PHOTO_SUFFIXES:
        return [read_photo(path)]
    from vision.video.recording import Recording

    return [frame.picture() for frame in Recording(path).samples(count)]
