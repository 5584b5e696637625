"""What players say about a Kikkeren shot."""

from dataclasses import dataclass

from messages import Message, Text
from referee.games.kikkeren.figures import Figure
from referee.match.entries import Annotation


@dataclass(frozen=True)
class Announced(Annotation):
    figure: Figure | None  # None if the referee listened and could not tell
    is_lost: bool = False  # it is from a list, in which the place is unsure since a shot may have gone unseen

    @property
    def label(self) -> Text:
        return self.figure.message if self.figure else super().label


@dataclass(frozen=True)
class Overruled(Annotation):
    """The shot fits these figures, whatever the camera saw."""

    figures: tuple[Figure, ...]

    @property
    def label(self) -> Text:
        return Message("word.overruled")
