"""The seven figures, and the card that counts how often a side has made each."""

import difflib
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from messages import Message
from referee.match.names import simplified
from referee.surfaces.carom.strokes import Carom

MOST_OF_EACH = 5
BONUS = 7


class Figure(StrEnum):
    FROG = "frog"
    RED_FIRST = "red_first"
    DIRECT = "direct"
    ONE_CUSHION = "one_cushion"
    TWO_CUSHIONS = "two_cushions"
    THREE_CUSHIONS = "three_cushions"
    CUSHION_FIRST = "cushion_first"

    @property
    def message(self) -> Message:
        return Message(f"figure.{self}")

    @property
    def english(self) -> str:
        return str(self.message)


DUTCH_NAMES = {
    Figure.FROG: ("Kikker",),
    Figure.RED_FIRST: ("Van rood", "Rood eerst"),
    Figure.DIRECT: ("Direct",),
    Figure.ONE_CUSHION: ("Eén band",),
    Figure.TWO_CUSHIONS: ("Twee banden",),
    Figure.THREE_CUSHIONS: ("Drie banden",),
    Figure.CUSHION_FIRST: ("Losse band", "Band eerst"),
}


HOLDS: dict[Figure, Callable[[Carom], bool]] = {
    Figure.FROG: lambda carom: carom.cushions_in_all == 0,
    Figure.RED_FIRST: lambda carom: carom.red_first,
    Figure.DIRECT: lambda carom: carom.cushions == 0,
    Figure.ONE_CUSHION: lambda carom: carom.cushions == 1,
    Figure.TWO_CUSHIONS: lambda carom: carom.cushions == 2,
    Figure.THREE_CUSHIONS: lambda carom: carom.cushions >= 3,
    Figure.CUSHION_FIRST: lambda carom: carom.cushions_before_first_ball >= 1,
}


def figures(carom: Carom | None, *, house_rules: bool = False) -> tuple[Figure, ...]:
    """All that it fits. By the house rule, a Frog ends at the second ball."""
    if carom and house_rules:
        carom = replace(carom, cushions_in_all=carom.cushions_by_any_ball)
    return tuple(figure for figure in Figure if carom and HOLDS[figure](carom))


NUMBER_WORDS = {"one": "1", "two": "2", "three": "3", "een": "1", "twee": "2", "drie": "3"}
SINGULARS = {"cushions": "cushion", "banden": "band"}


def _key(text: str) -> str:
    key = simplified(text).replace(" ", "")
    for long, short in (NUMBER_WORDS | SINGULARS).items():
        key = key.replace(long, short)
    return key


NAMES = {name: figure for figure in Figure for name in (figure.english, *DUTCH_NAMES[figure])}
_BY_KEY = {_key(name): figure for name, figure in NAMES.items()}


def figure_named(text: str) -> Figure | None:
    return _BY_KEY.get(_key(text))


def nearest_name(text: str) -> tuple[str, float]:
    """The name most like this text, and how alike they are, from 0 to 1."""
    likeness = {name: difflib.SequenceMatcher(None, simplified(text)[:40], simplified(name)).ratio() for name in NAMES}
    return max(likeness.items(), key=lambda item: item[1])


@dataclass(frozen=True)
class Card:
    made: tuple[Figure, ...] = ()

    def count(self, figure: Figure) -> int:
        return self.made.count(figure)

    def is_full(self, figure: Figure) -> bool:
        return self.count(figure) >= MOST_OF_EACH

    def with_one_more(self, figure: Figure) -> "Card":
        return Card((*self.made, figure))

    @property
    def bonus(self) -> int:
        return BONUS * min(map(self.count, Figure))

    @property
    def score(self) -> int:
        return len(self.made) + self.bonus

    @property
    def complete(self) -> bool:
        return all(map(self.is_full, Figure))
