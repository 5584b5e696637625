"""From the options to a calibration, for photos, recordings and cameras alike."""

from dataclasses import dataclass

from calibration.arrays import Picture
from referee.games import GAMES, candidates
from referee.scoring.settings import Settings
from referee.storage.profiles import load_profile
from referee.surfaces.calibrating import Calibration, calibrate
from referee.surfaces.refitting import adapted, refitted


@dataclass(frozen=True)
class CalibrationHints:
    """What is known before looking."""

    game: str | None = None
    length_mm: float | None = None
    earlier: Calibration | None = None  # from a profile, or from the match that is resumed
    which: int | None = None

    @classmethod
    def of(cls, settings: Settings) -> "CalibrationHints":
        saved = load_profile(settings.calibration).calibration if settings.calibration else None
        earlier = saved and adapted(saved, GAMES.get(settings.game or ""), settings.length_mm)
        return cls(settings.game, settings.length_mm, earlier, settings.which)

    def calibrate(self, pictures: list[Picture]) -> Calibration:
        if self.earlier:
            return adapted(refitted(self.earlier, pictures), GAMES.get(self.game or ""), self.length_mm)
        return calibrate(pictures, candidates(self.game), self.length_mm, self.which)
