"""The seven figures."""

import difflib
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum

from messages import Message
from referee.match.names import simplified
from referee.surfaces.carom.strokes import Carom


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
