"""What can be asked of the referee. The command line, the page and Python all have it checked here."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from calibration.table import LONGEST_MM, SHORTEST_MM
from messages import LANGUAGES, Message, Text
from messages.errors import UnusableInputError
from referee.games import GAMES, OPTIONS
from referee.match.names import LONGEST_NAME, tidy_name
from referee.match.setup import LARGEST_COUNT, MOST_PLAYERS, Rules


class OptionError(UnusableInputError):
    def __init__(self, text: Text, option: str = "") -> None:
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

    def _faults(self) -> Iterator[tuple[str, Text]]:
        if self.players is not None and not _are_players(self.players):
            yield "players", Message("refusal.players")
        if any(len(name) > LONGEST_NAME for name in self.players or ()):
            yield "players", Message("refusal.long_name", most=LONGEST_NAME)
        if self.game not in (None, *GAMES):
            yield "game", f"There is no such game. Choose from {', '.join(GAMES)}."
        if self.listen not in (None, *LANGUAGES):
            yield "listen", "There is no such language. Listen for en or nl."
        if self.listen and self.announcements:
            yield "listen", "Figures are either heard or read. Give either this or --announcements."
        if self.length_mm is not None and not SHORTEST_MM <= self.length_mm <= LONGEST_MM:
            yield "table", "No table has that length. Give it in millimetres."
        if self.which is not None and self.which < 1:
            yield "which", "Tables and boards are numbered from 1."
        if not 0 <= self.from_s < self.to_s:
            yield "to", "That is no part of a video. Give an end that is later than the start."
        for name, value in self.rules.items():
            if name not in OPTIONS:
                yield name, Message("refusal.not_understood")
            elif not OPTIONS[name].accepts(value):
                yield name.replace("_", "-"), Message("refusal.count", most=LARGEST_COUNT)


def _are_players(names: Sequence[str]) -> bool:
    return 1 <= len(names) <= MOST_PLAYERS and len({name.casefold() for name in names if name}) == len(names)
