"""Regions that could be a table's cloth: large, smooth and of one colour, whatever that colour is."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Mask, Picture

SMALLEST_SHARE = 0.02  # of the picture
SMOOTH_STEP = 0.035  # change of log colour from pixel to pixel
NOISE_MULTIPLE = 2.0  # of the steps in the smoothest tenth, which in a poor light are all grain
SAME_OUTLINE_PX = 3.0
COMPASS = np.array([wave(np.arange(16) * np.pi / 8) for wave in (np.cos, np.sin)])


@dataclass(frozen=True)
class Tolerance:
    tint: float = 1.0
    darkest: float = -0.9  # in log colour
    brightest: float = 0.6
    bridge_px: int = 3  # across the shadow under the noses
    leak_px: int = 3  # over the rail, to a floor of the cloth's colour
    spread_px: int | None = None  # beyond the smooth part, where the rail's corners have the cloth's colour too
    regions: int = 1
    parts: int = 1  # people who stand before a table cut up its cloth


TOLERANCES = (
    Tolerance(regions=4),
    Tolerance(tint=0.5, darkest=-0.45, brightest=0.35, regions=2),
    Tolerance(bridge_px=1, leak_px=11),
    Tolerance(darkest=-1.5, bridge_px=9),
    Tolerance(spread_px=9),
    Tolerance(parts=2),
    Tolerance(parts=3),
)


def cloth_outlines(picture: Picture) -> Iterator[Array]:
    """Runs of pixels, the likeliest first. The picture should be small."""
    logs = np.log(cv2.GaussianBlur(picture, (0, 0), 0.7).astype(np.float32) + 25)
    brightness = cv2.transform(logs, np.full((1, 3), 1 / 3))
    tint = logs - brightness[..., None]
    seeds = _smooth_regions(logs)
    given: list[Array] = []
    for tolerance in TOLERANCES:
        for seed in seeds[: tolerance.regions]:
            usual_tint = np.median(tint[seed][::7], axis=0)
            allowed = tolerance.tint * (0.07 + 0.36 * np.linalg.norm(usual_tint))
            lighter = brightness - np.median(brightness[seed][::7])
            off_tint = cv2.transform(np.square(tint - usual_tint), np.ones((1, 3)))
            alike = (off_tint < allowed**2) & (lighter > tolerance.darkest) & (lighter < tolerance.brightest)
            if (outline := _outline(alike, seed, tolerance)) is None:
                continue
            reaches = (outline @ COMPASS).max(0)
            if all(np.abs(reaches - other).max() > SAME_OUTLINE_PX for other in given):
                given.append(reaches)
                yield outline


def _smooth_regions(logs: Array) -> list[Mask]:
    steps = cv2.morphologyEx(logs, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    steps = cv2.transform(steps, np.full((1, 3), 1 / 6))
    grain = np.percentile(np.append(steps[steps > 0], 0), 10)  # black bars have none
    level = steps < max(SMOOTH_STEP, NOISE_MULTIPLE * float(grain))
    smooth = cv2.erode(level.astype(np.uint8), np.ones((3, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(smooth, connectivity=4)
    areas = stats[:, cv2.CC_STAT_AREA]
    border = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    # A floor or wall runs out of the picture; a table seldom does.
    promise = areas / (1 + 30 * np.bincount(border, minlength=len(areas)) / len(border))
    large = [label for label in np.argsort(-promise) if label and areas[label] > SMALLEST_SHARE * smooth.size]
    return [labels == label for label in large[: TOLERANCES[0].regions]]


def _outline(alike: Mask, seed: Mask, tolerance: Tolerance) -> Array | None:
    if tolerance.spread_px:
        alike = alike & (cv2.distanceTransform((~seed).view(np.uint8), cv2.DIST_L2, 3) < tolerance.spread_px)
    mask = cv2.morphologyEx(alike.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((tolerance.bridge_px,) * 2, np.uint8))
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((tolerance.leak_px,) * 2, np.uint8))
    count, labels = cv2.connectedComponents(mask, connectivity=4)
    votes = np.bincount(labels[seed], minlength=count)
    if count < 2 or not votes[1:].any():
        return None
    by_size = 1 + np.argsort(-np.bincount(labels.ravel())[1:])
    parts = list(dict.fromkeys([1 + votes[1:].argmax(), *by_size]))[: tolerance.parts]
    contours, _ = cv2.findContours(np.isin(labels, parts).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return np.asarray(np.vstack(contours)[:, 0], np.float32)
