"""Sorting the discs of one photo into two sides, with no colours known."""

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from vision.discs.colours import tint, typical_pair

OTHER_SIDE = 0.3  # appearances as far apart as this belong to different sides
MAY_BE_EITHER = 0.05  # either way from that
BETWEEN_SIDES = 0.6  # a disc's distance from its own side, as a share of that from the other


def appearance(colour: Array, wood: Array) -> Array:
    """Lightness, hue and the way in which it differs from the wood. Each alone fails under some light."""
    luma = max(float(colour[0]), 0.0)
    return np.array([np.log(luma + 0.25) / 2, *colour[1:] / (luma + 0.3), *0.4 * tint(colour - wood)])


@dataclass(frozen=True, eq=False)
class PhotoSides:
    of_each: list[int]  # the darker side is 0
    typical: list[Array]  # each side's appearance
    is_unsure: bool

    @classmethod
    def among(cls, appearances: list[Array]) -> "PhotoSides":
        if len(appearances) < 2:
            return cls([0] * len(appearances), appearances, False)
        all_of_them = np.array(appearances)
        pair = typical_pair(all_of_them)
        groups = np.linalg.norm(all_of_them[:, None] - all_of_them[pair], axis=-1).argmin(1)
        groups[pair] = 0, 1
        typical = sorted((all_of_them[groups == group].mean(0) for group in (0, 1)), key=lambda each: each[0])
        apart = float(np.linalg.norm(typical[0] - typical[1]))
        is_close = abs(apart - OTHER_SIDE) < MAY_BE_EITHER
        if apart < OTHER_SIDE:
            return cls([0] * len(appearances), [all_of_them.mean(0)], is_close)
        distances = np.linalg.norm(all_of_them[:, None] - typical, axis=-1)
        has_stray = (distances.min(1) > BETWEEN_SIDES * distances.max(1)).any()
        return cls(distances.argmin(1).tolist(), typical, bool(is_close or has_stray))

    def like(self, other: Array) -> int | None:
        """The side that has this appearance, if any has."""
        distances = [np.linalg.norm(other - own) for own in self.typical]
        return int(np.argmin(distances)) if min(distances, default=np.inf) < OTHER_SIDE else None
