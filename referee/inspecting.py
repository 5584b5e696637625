"""What one photo shows."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from calibration.arrays import Picture
from referee.drawing import with_fit
from referee.games.game import Inspection, Json
from referee.match import JSON_FORMAT
from referee.saving import EXIF_SOFTWARE, PHOTO_SUFFIXES, SIGNATURE, whole_file
from referee.survey import Survey, survey
from vision.files import check_readable
from vision.photo import is_photo, read_photo
from vision.recording import Recording


@dataclass(frozen=True)
class Inspected:
    survey: Survey
    inspection: Inspection

    @classmethod
    def of(cls, path: Path, game_name: str | None = None, length_mm: float | None = None) -> "Inspected":
        found = survey(pictures_in(path, 1), game_name, length_mm)
        return cls(found, found.game.inspect(found.picture, found.scene))

    def as_json(self) -> Json:
        return {"format": JSON_FORMAT, "game": self.survey.game.name, **self.inspection.fields}

    def save_picture(self, path: Path) -> None:
        drawn = with_fit(self.survey.picture, self.survey.scene, self.inspection.marks)
        exif = Image.Exif()
        exif[EXIF_SOFTWARE] = SIGNATURE
        with whole_file(path) as part:
            Image.fromarray(drawn[..., ::-1]).save(part, quality=90, exif=exif)


def pictures_in(path: Path, count: int) -> list[Picture]:
    """A photo, or up to this many pictures spread over a video."""
    check_readable(path)
    if is_photo(path) or path.suffix.lower() in PHOTO_SUFFIXES:
        return [read_photo(path)]
    return [frame.picture() for frame in Recording(path).samples(count)]
