"""A table's size, from the things on it whose size is known."""

from dataclasses import replace
from functools import partial

import numpy as np

from calibration.arrays import Array
from calibration.table.table import BALL_RADIUS_MM, LENGTHS_MM, Table
from vision.balls.cloth import Cloth
from vision.balls.colours import CLOTH, DARK, DARKEST_SHADOW, UNLIKE_CLOTH, Colour, as_colour, unlikeness
from vision.balls.outline import WELL_SEEN, find_outline
from vision.detection.balls import BallDetection
from vision.detection.chances import softmax
from vision.video.frames import BLACK, Frame

TYPICAL_CUSHION_MM = 51.0
CUSHION_SPREAD = 0.06
HALO_PX = 0.1  # blur and coarse chroma make a ball look this much larger
BALL_SPREAD = 0.06  # the error of one ball's radius, as a share
WHOLE_OUTLINE = 0.84  # of the other balls'; a smaller one is only that of the lit part
SURE_LENGTH = 0.9


def ball_size(frame: Frame, table: Table, cloth: Cloth, ball: BallDetection, colour: Colour) -> float | None:
    """Its radius as a share of a ball's, if the table's length were right. None if no round outline shows."""
    point_mm = table.camera.locate(ball.pixel, BALL_RADIUS_MM)
    here = as_colour(cloth.colour_at(point_mm))
    classify = partial(_against_cloth, here, float(unlikeness(np.array(colour), here)))
    outline = find_outline(frame, table, classify, 0, point_mm, (ball.size, 0.15), is_trimmed=False)
    if outline is None or outline.found - outline.crowded < WELL_SEEN:
        return None
    return outline.radius - HALO_PX / outline.silhouette.radius_px


def sized(table: Table, ball_sizes: list[float]) -> Table:
    """Balls are the same size on every table, and cushions nearly so.

    Glow and shadow swell an outline, so of balls that show all round, the smallest is the truest.
    """
    ball_sizes = [size for size in ball_sizes if size > WHOLE_OUTLINE * np.median(ball_sizes)]
    scales = np.log([TYPICAL_CUSHION_MM / table.cushion_mm, 1 / min(ball_sizes, default=1)])
    weights = np.array([CUSHION_SPREAD**-2, len(ball_sizes) * BALL_SPREAD**-2])
    misses = np.log(np.divide(LENGTHS_MM, table.length_mm)) - np.average(scales, weights=weights)
    chances = softmax(-0.5 * misses**2 * weights.sum())
    is_sure = bool(ball_sizes and chances.max() > SURE_LENGTH)
    return replace(table.resized(LENGTHS_MM[chances.argmax()]), is_length_sure=is_sure)


def _against_cloth(cloth: Colour, contrast: float, colours: Array) -> tuple[Array, Array]:
    shares = np.clip(unlikeness(colours, cloth) / max(0.8 * contrast, UNLIKE_CLOTH), 0, 1)
    dark = colours[..., 0] - BLACK[0] < DARKEST_SHADOW * (cloth[0] - BLACK[0])
    return np.where(shares > 0.35, 0, np.where(dark, DARK, CLOTH)), (shares * 255).astype(np.uint8)
