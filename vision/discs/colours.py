"""Telling the two sides' discs apart by colour."""

from itertools import combinations

import numpy as np

from calibration.arrays import Array
from vision.discs.outline import CHANNEL_WEIGHTS, length

FAINT_CONTRAST = 0.15  # below this the direction of a difference is mostly noise
OTHER_SIDE = 0.25  # tints as far apart as this belong to different sides
LEAST_SHARE = 0.3  # of a disc's contrast that glare, blur or a finger leaves
LEAST_SUITED = 0.03  # a smear may be of two discs
MEMORY = 12  # discs; the light may change during a match
HUES_DEG = {"blue": 0, "purple": 55, "red": 105, "orange": 140, "yellow": 175, "green": 240}  # in the chroma plane


def tint(contrast: Array) -> Array:
    """The direction in which a disc's colour lies from the wood's. Glare and shadow change only the distance."""
    return np.asarray(contrast / (length(contrast)[..., None] + FAINT_CONTRAST))


def typical_pair(looks: Array) -> list[int]:
    """The two rows that between them are most like all the others, or the only one."""
    apart = np.linalg.norm(looks[:, None] - looks, axis=-1)
    return list(min(combinations(range(len(looks)), 2), key=lambda pair: apart[pair, :].min(0).sum(), default=[0]))


class DiscColours:
    """Learns the two colours as it meets them."""

    def __init__(self) -> None:
        self.contrasts: list[Array] = []
        self._counts: list[int] = []
        self._names: list[str] = []

    @property
    def names(self) -> tuple[str, ...]:
        if len(set(self._names)) == len(self._names):
            return tuple(self._names)
        shades = ("dark", "light") if self.contrasts[0][0] < self.contrasts[1][0] else ("light", "dark")
        return tuple(f"{shade} {self._names[0]}" for shade in shades)

    def could_be_disc(self, contrast: Array) -> bool:
        """Once both colours are known, what is much fainter than either is a shadow or noise."""
        return len(self.contrasts) < 2 or bool(length(contrast) > LEAST_SHARE * length(np.array(self.contrasts)).min())

    def nearest(self, contrast: Array) -> int:
        """A side that has not been met counts as just far enough away to be another."""
        return int(np.argmin([*self._distances(contrast), OTHER_SIDE][:2]))

    def _distances(self, contrast: Array) -> list[float]:
        return [float(length(tint(contrast) - tint(other))) for other in self.contrasts]

    def suits(self, contrast: Array) -> tuple[float, float]:
        """How well what was seen poorly suits either side, where the better one has 1."""
        first, second = np.square([*self._distances(contrast), 1.5 * OTHER_SIDE, 1.5 * OTHER_SIDE][:2]) / OTHER_SIDE**2
        worse = float(max(np.exp(-abs(first - second) / 2), LEAST_SUITED))
        return (1.0, worse) if first < second else (worse, 1.0)

    def learn(self, contrast: Array, wood: Array, side: int | None = None) -> int:
        """Gives the side of a disc that was seen clearly, unless that is known."""
        colour = self.nearest(contrast) if side is None else min(side, len(self.contrasts))
        if colour == len(self.contrasts):
            self.contrasts.append(contrast)
            self._counts.append(0)
            self._names.append(colour_name(contrast, wood))
        self._counts[colour] = min(self._counts[colour] + 1, MEMORY)
        self.contrasts[colour] = self.contrasts[colour] + (contrast - self.contrasts[colour]) / self._counts[colour]
        return colour

    def learn_together(self, contrasts: list[Array], woods: list[Array]) -> list[int]:
        """For the discs of one picture. The most typical of each side goes first, so that an odd one founds no side."""
        if not contrasts:
            return []
        typical = sorted(typical_pair(tint(np.array(contrasts))), key=lambda n: contrasts[n][0])
        order = typical + [n for n in range(len(contrasts)) if n not in typical]
        sides = {n: self.learn(contrasts[n], woods[n]) for n in order}
        return [sides[n] for n in range(len(contrasts))]


def colour_name(contrast: Array, wood: Array) -> str:
    luma, blueness, redness = ((wood + contrast) / CHANNEL_WEIGHTS).tolist()
    chroma = float(np.hypot(blueness, redness))
    if length(contrast) < 0.4 and length(contrast[1:]) < 0.18:
        return "natural"
    if chroma < 0.07 or (luma > 1 and chroma < 0.13):
        return "black" if luma < 0.7 else "white"
    hue_deg = np.degrees(np.arctan2(redness, blueness))
    name = min(HUES_DEG, key=lambda name: abs((hue_deg - HUES_DEG[name] + 180) % 360 - 180))
    if luma > 0.9:
        return {"red": "pink", "purple": "pink", "orange": "natural"}.get(name, name)
    return "brown" if name == "orange" else name
