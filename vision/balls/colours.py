"""Telling cloth, each ball and everything else apart by colour."""

from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np

from calibration.arrays import Array

Colour: TypeAlias = tuple[float, float, float]  # luma, blueness, redness
BLACK = np.array([16, 128, 128], np.float32)
# Labels 0 to 2 are the balls, in the order of BALLS.
CLOTH, DARK, OTHER = 3, 4, 5
CHROMA_WEIGHT = np.array([1, 1.6, 1.6], np.float32)  # shading and highlights disturb luma most
FAINTEST_SHARE = 0.15
DARKEST_SHADOW = 0.4  # of the cloth's usual light
BRIGHTEST_CLOTH = 1.3


@dataclass(frozen=True)
class Palette:
    cloth: Colour
    balls: tuple[Colour, ...]

    def relit(self, cloth: Colour) -> "Palette":
        """The colours to expect now that the cloth looks like this."""
        gain = (cloth[0] - BLACK[0]) / max(self.cloth[0] - BLACK[0], 1)
        balls = np.clip(BLACK + gain * (np.array(self.balls) - BLACK), 16, 240)
        return Palette(cloth, tuple(map(as_colour, balls)))


def as_colour(values: Array) -> Colour:
    luma, blueness, redness = map(float, values)
    return luma, blueness, redness


def light(colours: Array | Colour) -> Array:
    """Colours as vectors that shadow only shortens, and that blur only mixes."""
    return np.asarray((np.asarray(colours, np.float32) - BLACK) * CHROMA_WEIGHT)


def unlikeness(colours: Array, cloth: Colour) -> Array:
    """How far colours are from the cloth in any likely light, as a share of the cloth's own strength."""
    seen, usual = light(colours), light(cloth)
    gain = np.clip(seen @ usual / (usual @ usual + 1), 0.25, BRIGHTEST_CLOTH)
    rest = seen - gain[..., None] * usual
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", rest, rest)) / (np.linalg.norm(usual) + 20))


class Classifier:
    """Gives each colour a label and the share of it that is not cloth. Colours are worked out when first seen."""

    def __init__(self, palette: Palette) -> None:
        self.palette = palette
        self._known = np.zeros(1 << 21, np.uint16)  # (label + 1) << 8 | share, by seven bits of each channel

    def __call__(self, colours: Array, excess: Array | None = None) -> tuple[Array, Array]:
        """Labels, and shares from 0 to 255, for a picture of 8-bit colours, less any excess light."""
        if excess is not None:
            colours = cv2.subtract(colours, np.append(excess, 0.0))
        keys = cv2.transform((colours >> 1).astype(np.float32), np.array([[1 << 14, 1 << 7, 1]])).astype(np.intp)
        found = self._known.take(keys)
        if not found.all():
            new = np.unique(keys[found == 0])
            labels, shares = self._classified(np.column_stack([new >> 14, new >> 7 & 127, new & 127]) * 2 + 0.5)
            self._known[new] = (labels + 1) << 8 | np.rint(shares * 255).astype(int)
            found = self._known.take(keys)
        return (found >> 8).astype(np.uint8) - 1, found.astype(np.uint8)

    def _classified(self, colours: Array) -> tuple[Array, Array]:
        seen, cloth = light(colours), light(self.palette.cloth)
        strength = np.linalg.norm(seen, axis=1)
        misfits, shares = np.array([_as_mixture(seen, light(ball), cloth) for ball in self.palette.balls]).swapaxes(
            0, 1
        )
        misfits = misfits / (5 + 0.09 * strength)
        labels = misfits.argmin(0)
        misfit, share = (part[labels, np.arange(len(labels))] for part in (misfits, shares))
        like_cloth = unlikeness(colours, self.palette.cloth) < 0.13
        labels[misfit > 2.5], share[misfit > 2.5] = OTHER, 1
        share[like_cloth & (labels == OTHER)] = 0
        labels[share < FAINTEST_SHARE] = CLOTH
        dark = strength < DARKEST_SHADOW * np.linalg.norm(cloth)
        labels[dark], share[dark] = DARK, 0
        return labels, share


def _as_mixture(seen: Array, ball: Array, cloth: Array) -> tuple[Array, Array]:
    """Explains colours as part ball and part cloth, in some light. Gives the misfit and the ball's share."""
    # White on grey cloth could be any mixture in the right light, so usual light is weakly preferred.
    pull = 0.12 * float(np.linalg.norm(cloth))
    sources = np.array([[*ball, pull], [*cloth, pull]])
    wanted = np.column_stack([seen, np.full(len(seen), pull)])
    parts = wanted @ np.linalg.pinv(sources)
    for absent, present in ((0, 1), (1, 0)):
        alone = parts[:, absent] < 0
        parts[alone, absent] = 0
        parts[alone, present] = np.maximum(wanted[alone] @ sources[present] / (sources[present] @ sources[present]), 0)
    gain = parts.sum(1) + 1e-6
    parts *= (np.clip(gain, 0.3, 1.2) / gain)[:, None]
    return np.linalg.norm(seen - parts @ sources[:, :3], axis=1), parts[:, 0] / (parts.sum(1) + 1e-6)
