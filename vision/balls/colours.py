"""Telling cloth, each ball and everything else apart by colour."""

from dataclasses import dataclass, replace
from typing import TypeAlias

import cv2
import numpy as np

from calibration.arrays import Array
from vision.video.frames import BLACK

Colour: TypeAlias = tuple[float, float, float]  # luma, blueness, redness
# Labels 0 to 2 are the balls, in the order of BALLS.
CLOTH, DARK, OTHER = 3, 4, 5
CHROMA_WEIGHT = np.array([1, 1.6, 1.6], np.float32)  # shading and highlights disturb luma most
PLACE_VALUES = np.array([[1 << 12, 1 << 6, 1]], np.float32)
FAINTEST_SHARE = 0.15
DARKEST_SHADOW = 0.4  # of the cloth's usual light
LIGHT_RANGE = (0.28, 1.25)  # likewise, in which a colour is still recognised
UNLIKE_CLOTH = 0.27
# White on grey could be any mixture in the right light, and noise in the hue would decide. So usual light is preferred.
FADING_PULL = 40.0  # levels
SAME_BALL = 0.22  # of its colour's strength


@dataclass(frozen=True)
class BallColours:
    cloth: Colour
    balls: tuple[Colour, ...]
    is_picked: bool = False  # by the players, who may know better than the finder

    def relit(self, cloth: Colour) -> "BallColours":
        """The colours to expect now that the cloth looks like this."""
        gain = (cloth[0] - BLACK[0]) / max(self.cloth[0] - BLACK[0], 1)
        balls = np.clip(BLACK + gain * (np.array(self.balls) - BLACK), 16, 240)
        return replace(self, cloth=cloth, balls=tuple(map(as_colour, balls)))

    def likest(self, colour: Array) -> int:
        """The label of the ball that it is most like, in any likely light."""
        return int(np.argmin([unlikeness(colour, ball) for ball in self.balls]))

    def is_like(self, other: "BallColours") -> bool:
        own, others = light(np.array(self.balls)), light(np.array(other.relit(self.cloth).balls))
        return bool((np.linalg.norm(own - others, axis=1) < SAME_BALL * np.linalg.norm(own, axis=1)).all())


def as_colour(values: Array) -> Colour:
    luma, blueness, redness = map(float, values)
    return luma, blueness, redness


def light(colours: Array | Colour) -> Array:
    """Colours as vectors that shadow only shortens, and that blur only mixes."""
    return np.asarray((np.asarray(colours, np.float32) - BLACK) * CHROMA_WEIGHT)


def unlikeness(colours: Array, cloth: Colour) -> Array:
    """How far colours are from the cloth in any likely light, as a share of the cloth's own strength."""
    seen, usual = light(colours), light(cloth)
    gain = np.clip(seen @ usual / (usual @ usual + 1), *LIGHT_RANGE)
    rest = seen - gain[..., None] * usual
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", rest, rest)) / (np.linalg.norm(usual) + 20))


def fades_into(ball: Colour, cloth: Colour) -> bool:
    """Whether its shaded side passes for cloth, as white's does on grey."""
    own, usual = light(ball), light(cloth)
    return bool(np.linalg.norm(np.cross(own, usual)) < UNLIKE_CLOTH * np.linalg.norm(own) * np.linalg.norm(usual))


class Classifier:
    """Gives each colour a label, and the share of it that is not cloth, from a table of six bits a channel."""

    def __init__(self, palette: BallColours) -> None:
        self.palette = palette
        self.fading = [fades_into(ball, palette.cloth) for ball in palette.balls]
        levels = np.arange(64, dtype=np.float32) * 4 + 1.5
        colours = np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), -1).reshape(-1, 3)
        # In parts small enough for the processor's cache.
        labels, shares = zip(*map(self._classified, np.array_split(colours, 32)), strict=True)
        self._labels, self._shares = np.concatenate(labels), np.concatenate(shares).astype(np.uint8)

    def __call__(self, colours: Array, excess: Array | None = None) -> tuple[Array, Array]:
        """Labels, and shares from 0 to 255, for a picture of 8-bit colours, less any excess light."""
        if excess is not None:
            colours = cv2.subtract(colours, np.array([*excess, 0.0]))
        keys = cv2.transform((colours >> 2).astype(np.float32), PLACE_VALUES).astype(np.intp)
        return self._labels.take(keys), self._shares.take(keys)

    def _classified(self, colours: Array) -> tuple[Array, Array]:
        seen, cloth = np.ascontiguousarray(light(colours).T), light(self.palette.cloth)
        strength = np.sqrt(np.square(seen).sum(0))
        labels = np.full(len(colours), OTHER, np.uint8)
        shares = (unlikeness(colours, self.palette.cloth) > UNLIKE_CLOTH / 2).astype(np.float32)
        least_misfit = np.square(12 + SAME_BALL * strength)
        for label, ball in enumerate(self.palette.balls):
            pull = FADING_PULL if self.fading[label] else 0.12 * float(np.linalg.norm(cloth))
            misfit, share = _as_mixture(seen, light(ball), cloth, pull)
            better = misfit < least_misfit
            labels[better], shares[better], least_misfit[better] = label, share[better], misfit[better]
        labels[shares < FAINTEST_SHARE] = CLOTH
        # A maroon ball can be darker than any shadow on a bright cloth.
        usual = np.linalg.norm(light(np.array([*self.palette.balls, *[self.palette.cloth] * 3])), axis=1)
        dark = strength < DARKEST_SHADOW * np.minimum(usual, usual[CLOTH])[labels]
        labels[dark], shares[dark] = DARK, 0
        return labels, shares * 255


def _as_mixture(seen: Array, ball: Array, cloth: Array, pull: float) -> tuple[Array, Array]:
    """Explains colours (3, n) as part ball and part cloth, in some light: the squared misfit and the ball's share."""
    sources = np.array([ball, cloth])
    overlap, wanted = sources @ sources.T + pull**2, sources @ seen + pull**2
    parts = np.linalg.pinv(overlap) @ wanted
    alone = np.maximum(wanted / np.diag(overlap)[:, None], 0)
    parts = np.where(parts[::-1] < 0, alone, np.maximum(parts, 0))
    gain = parts.sum(0) + 1e-6
    return np.square(seen - sources.T @ (parts * np.clip(gain, *LIGHT_RANGE) / gain)).sum(0), parts[0] / gain
