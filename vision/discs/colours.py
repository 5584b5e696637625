"""The two sides' colours: learning them in play, and naming them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, product
from statistics import fmean

import numpy as np

from calibration.arrays import Array
from vision.discs.outline import CHANNEL_WEIGHTS, length
from vision.discs.sides import OTHER_SIDE, Sorting

SMEAR_PARTS = np.array(list(product((0.5, 0.75, 1, 1.3), (0, 0.15, 0.3))))  # of a disc's contrast, and of shadow
SMEAR_ERROR = np.array((0.08, 0.04, 0.04))  # by channel; of the wood's brightness, and of the smear's own contrast
UNMET = 2.5  # errors by which a smear is taken to miss a side that has not been met
LEAST_SHARE = 0.3  # of a disc's contrast that glare, blur or a finger leaves
LEAST_SUITED = 0.03  # a smear may be of two discs
MEMORY = 12  # discs of each side; the light may change during a match
HUES_DEG = {"blue": 0, "purple": 55, "red": 105, "orange": 140, "yellow": 175, "green": 240}  # in the chroma plane


@dataclass(frozen=True, eq=False)
class Shade:
    """Of a disc at rest: its top and the wood round it, as shares of that wood's brightness, and its appearance."""

    disc: Array
    wood: Array
    look: Array

    @classmethod
    def among(cls, shades: Sequence["Shade"]) -> "Shade":
        parts = zip(*((each.disc, each.wood, each.look) for each in shades), strict=True)
        return cls(*(np.median(part, axis=0) for part in parts))

    @property
    def contrast(self) -> Array:
        return np.asarray(self.disc - self.wood)

    def apart_from(self, other: "Shade") -> float:
        return math.dist(self.look, other.look)


@dataclass(eq=False)
class _MetDisc:
    shades: list[Shade]  # wherever it lay
    usual: Shade
    side: int = 0


class DiscColours:
    """Sorts all that it has lately met afresh, so that no early look at a shadow or a knot settles a side for good."""

    def __init__(self) -> None:
        self.typical: list[Shade] = []  # by side
        self._met: list[_MetDisc] = []
        self._has_second = False

    @property
    def names(self) -> tuple[str, ...]:
        return colour_names(self.typical)

    def could_be_disc(self, contrast: Array) -> bool:
        """Once both colours are known, what is much fainter than either is a shadow or noise."""
        return len(self.typical) < 2 or any(length(contrast) > LEAST_SHARE * length(s.contrast) for s in self.typical)

    def could_be_at_rest(self, shade: Shade) -> bool:
        """A natural disc's top may be just like the wood where it lies."""
        return self.could_be_disc(shade.contrast) or min(map(shade.apart_from, self.typical)) < OTHER_SIDE

    def suits(self, contrast: Array) -> tuple[float, float]:
        """How well a smear or the hole suits either side, where the better one has 1.

        It holds more or less of a disc, and some shadow. That of a natural disc is little else.
        """
        error = SMEAR_ERROR * (1 + float(length(contrast)))
        expected = (SMEAR_PARTS @ (each.contrast, -each.wood) for each in self.typical)
        first, second = np.square([*(length((each - contrast) / error).min() for each in expected), UNMET, UNMET][:2])
        worse = float(max(np.exp(-abs(first - second) / 2), LEAST_SUITED))
        return (1.0, worse) if first < second else (worse, 1.0)

    def nearest(self, shade: Shade) -> int:
        """A side that has not been met counts as just far enough away to be another."""
        return int(np.argmin([*map(shade.apart_from, self.typical), OTHER_SIDE][:2]))

    def suits_other(self, shade: Shade) -> float:
        """Than the nearest side. In glare, or in a set of two pale colours, a disc may well be of that one."""
        nearer, farther = sorted([*map(shade.apart_from, self.typical), OTHER_SIDE, OTHER_SIDE][:2])
        apart = Shade.apart_from(*self.typical) if len(self.typical) == 2 else math.inf
        return math.exp(2 * (nearer**2 - farther**2) / min(OTHER_SIDE, apart / 1.5 + 1e-3) ** 2)

    def learn(self, shades: Sequence[Shade], *, has_second: bool = False) -> list[int]:
        """Gives the sides of discs that were seen clearly. The first colour that is met is 0.

        With `has_second` there are two by now, however alike they look.
        """
        self._has_second |= has_second
        discs = [self._met_as(each) or _MetDisc([each], each) for each in shades]
        self._sort([disc for disc in discs if disc not in self._met])
        return [disc.side for disc in discs]

    def join(self, earlier: Shade, later: Shade) -> None:
        """These are of one disc. It has one say, so that what glare or a shadow does to it founds no side."""
        if (disc := self._met_as(earlier)) and disc is not (double := self._met_as(later)):
            self._met = [each for each in self._met if each is not double]
            disc.shades.append(later)
            disc.usual = Shade.among(disc.shades)
            self._sort([])

    def _met_as(self, shade: Shade) -> _MetDisc | None:
        """In that very picture, which may be asked about again."""
        return next((disc for disc in self._met if 0 in map(shade.apart_from, disc.shades)), None)

    def _sort(self, new: list[_MetDisc]) -> None:
        earlier, met = [disc.side for disc in self._met] or [0], [*self._met, *new]
        if not met:
            return
        weights = [min(len(disc.shades), 2) for disc in met]  # what was seen to slide is no fingertip or knot
        sorting = Sorting.of(
            [disc.usual.look for disc in met], are_two=self._has_second or 1 in earlier, weights=weights
        )
        have_changed = [now != then for now, then in zip(sorting.of_each, earlier, strict=False)]
        # Most keep their number, and in a tie the first. A lone side is 0.
        is_flipped = any(sorting.of_each) and fmean([have_changed[0], *have_changed]) > 0.5
        for disc, side in zip(met, sorting.of_each, strict=True):
            disc.side = side ^ is_flipped
        lately = [[disc for disc in met if disc.side == side][-MEMORY:] for side in (0, 1)]
        self._met = [*chain(*lately)]
        self.typical = [Shade.among([disc.usual for disc in own]) for own in lately if own]


def colour_names(sides: Sequence[Shade]) -> tuple[str, ...]:
    names = tuple(map(colour_name, sides))
    if len(set(names)) == len(names):
        return names
    order = ("dark", "light") if sides[0].disc[0] < sides[1].disc[0] else ("light", "dark")
    return tuple(f"{each} {names[0]}" for each in order)


def colour_name(shade: Shade) -> str:
    luma, blueness, redness = (shade.disc / CHANNEL_WEIGHTS).tolist()
    chroma = float(np.hypot(blueness, redness))
    if length(shade.contrast) < 0.4 and length(shade.contrast[1:]) < 0.18:
        return "natural"
    if chroma < 0.07 or (luma > 1 and chroma < 0.13):
        return "black" if luma < 0.7 else "white"
    hue_deg = np.degrees(np.arctan2(redness, blueness))
    name = min(HUES_DEG, key=lambda name: abs((hue_deg - HUES_DEG[name] + 180) % 360 - 180))
    if luma > 0.9:
        return {"red": "pink", "purple": "pink", "orange": "natural"}.get(name, name)
    return "brown" if name == "orange" else name
