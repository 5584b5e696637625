"""Sorting discs into two sides by their look, with no colours known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from vision.discs.outline import length

FAINT_CONTRAST = 0.15  # below this the direction of a difference is mostly noise
OTHER_SIDE = 0.3  # appearances as far apart as this belong to different sides
MAY_BE_EITHER = 0.19, 0.35  # haze brings two colours as near as the first, and glare takes one as far as the second
BETWEEN_SIDES = 0.6  # a disc's distance from its own side, as a share of that from the other


def tint(contrast: Array) -> Array:
    """The direction in which a disc's colour lies from the wood's. Glare and shadow change only the distance."""
    return np.asarray(contrast / (length(contrast)[..., None] + FAINT_CONTRAST))


def appearance(colour: Array, wood: Array) -> Array:
    """Lightness, hue and the way in which it differs from the wood. Each alone fails under some light."""
    luma = max(float(colour[0]), 0.0)
    return np.array([np.log(luma + 0.25) / 2, *colour[1:] / (luma + 0.3), *0.4 * tint(colour - wood)])


@dataclass(frozen=True, eq=False)
class Sorting:
    of_each: list[int]  # the darker side is 0
    typical: list[Array]  # each side's appearance
    is_unsure: bool

    @classmethod
    def of(cls, appearances: Sequence[Array], *, are_two: bool = False, weights: Sequence[float] = (1,)) -> "Sorting":
        if len(appearances) < 2:
            return cls([0] * len(appearances), list(appearances), False)
        all_of_them = np.array(appearances)
        groups = _two_groups(all_of_them, OTHER_SIDE if are_two else np.inf, weights)
        typical = sorted((all_of_them[groups == group].mean(0) for group in (0, 1)), key=lambda each: each[0])
        apart = float(np.linalg.norm(typical[0] - typical[1]))
        is_close = MAY_BE_EITHER[0] < apart < MAY_BE_EITHER[1]
        if apart < OTHER_SIDE and not are_two:
            return cls([0] * len(appearances), [all_of_them.mean(0)], is_close)
        distances = np.linalg.norm(all_of_them[:, None] - typical, axis=-1)
        has_stray = (distances.min(1) > BETWEEN_SIDES * distances.max(1)).any()
        return cls(distances.argmin(1).tolist(), typical, bool(is_close or has_stray))

    def like(self, other: Array) -> int | None:
        """The side that has this appearance, if any has."""
        distances = [np.linalg.norm(other - own) for own in self.typical]
        return int(np.argmin(distances)) if min(distances, default=np.inf) < OTHER_SIDE else None


def _two_groups(appearances: Array, most_apart: float, weights: Sequence[float]) -> Array:
    """Round the two that between them are most like all the others, so that an odd one founds no side.

    Beyond `most_apart` all are equally odd, so that one very odd look does not join two sides that are known.
    """
    apart = np.linalg.norm(appearances[:, None] - appearances, axis=-1)
    pairs = np.transpose(np.triu_indices(len(apart), 1))
    pair = pairs[(apart[pairs].min(1).clip(max=most_apart) * weights).sum(1).argmin()]
    groups: Array = apart[pair].argmin(0)
    groups[pair] = 0, 1
    return groups
