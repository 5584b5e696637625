"""What can be asked of the referee. The command line, the page and Python all have it checked here."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from calibration.table import LONGEST_MM, SHORTEST_MM
from messages import LANGUAGES, Message
from messages.errors import Refusal, UnusableInputError
from referee.games import GAMES, OPTIONS
from referee.match.names import LONGEST_NAME, tidy_name
from referee.match.setup import LARGEST_COUNT, MOST_PLAYERS, Rules


class OptionError(UnusableInputError):
    """On the command line, this is wrong usage."""

    def __init__(self, text: Refusal, option: str = "") -> None:
        super().__init__(text)
        self.option = option  # as on the command line, without its dashes


@dataclass(frozen=True)
class Settings:
    announcements: Path | None = None
    players: tuple[str, ...] | None = None
    game: str | None = None
    length_mm: float | None = None
    rules: Rules = field(default_factory=dict)
    from_s: float = 0.0
    to_s: float = math.inf
    calibration: str | None = None  # a saved profile's name or file
    listen: str | None = None  # the language in which figures are announced aloud
    which: int | None = None  # of several tables or boards in view

    def __post_init__(self) -> None:
        if self.players is not None:
            object.__setattr__(self, "players", tuple(map(tidy_name, self.players)))
        for option, text in self._faults():
            raise OptionError(text, option)

    @property
    def calibration_file(self) -> Path | None:
        """None if the calibration is given by name, or not at all."""
        return Path(self.calibration) if self.calibration and Path(self.calibration).is_file() else None

    @property
    def files(self) -> list[Path]:
        """That scoring reads, besides the video."""
        return list(filter(None, (self.announcements, self.calibration_file)))

    def _faults(self) -> Iterator[tuple[str, Refusal]]:
        if self.players is not None and not _are_players(self.players):
            yield "players", Message("refusal.players")
        if any(len(name) > LONGEST_NAME for name in self.players or ()):
            yield "players", Message("refusal.long_name", most=LONGEST_NAME)
        if self.game not in (None, *GAMES):
            yield "game", Message("usage.game", games=", ".join(GAMES))
        if self.listen not in (None, *LANGUAGES):
            yield "listen", Message("refusal.language")
        if self.listen and self.announcements:
            yield "listen", Message("usage.listen")
        if self.length_mm is not None and not SHORTEST_MM <= self.length_mm <= LONGEST_MM:
            yield "table", Message("usage.length")
        if self.which is not None and self.which < 1:
            yield "which", Message("usage.which")
        if not 0 <= self.from_s < self.to_s:
            yield "to", Message("usage.part")
        for name, value in self.rules.items():
            if name not in OPTIONS:
                yield name, Message("refusal.not_understood")
            elif not OPTIONS[name].accepts(value):
                yield name.replace("_", "-"), Message("refusal.count", most=LARGEST_COUNT)


def table_length_mm(size: str) -> float:
    """From "2300x1150", or the same in centimetres or metres."""
    found = re.fullmatch(r"\s*(\d+(?:[.,]\d+)?)\s*[x×*]\s*(\d+(?:[.,]\d+)?)\s*(?:mm|cm|m)?\s*", size, re.IGNORECASE)
    if found:
        width, length = sorted(float(side.replace(",", ".")) for side in found.groups())
        for length_mm in (length, length * 10, length * 1000):
            if SHORTEST_MM <= length_mm <= LONGEST_MM and 1.9 * width <= length <= 2.1 * width:
                return length_mm
    raise OptionError(Message("usage.table"), "table")


def _are_players(names: Sequence[str]) -> bool:
    return 1 <= len(names) <= MOST_PLAYERS and len({name.casefold() for name in names if name}) == len(names)
