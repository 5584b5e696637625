"""Telling a pool or snooker table from a carom table."""

import numpy as np

from calibration.arrays import Picture
from calibration.pictures import sample
from calibration.table.table import CORNERS, NOSE_HEIGHT_MM, Table

POCKET_MM = 40.0  # a pocket's mouth is wider than this
UNLIKE_CUSHION = 0.45  # distance in log colour


def has_pockets(picture: Picture, table: Table) -> bool:
    """Pockets break the cushions at the corners and halfway along the long sides. A player hides one or two."""
    top_mm = table.half_mm + 0.8 * table.cushion_mm
    places = np.concatenate([CORNERS * top_mm, [(0, top_mm[1]), (0, -top_mm[1])]])
    inward = np.concatenate([CORNERS * (-1, 0), [(1, 0), (-1, 0)]])
    steps_mm = np.concatenate([np.linspace(0, POCKET_MM / 2, 8), np.linspace(150, 400, 8)])
    pixels = table.camera.project(places[:, None] + inward[:, None] * steps_mm[:, None], NOSE_HEIGHT_MM)
    logs = np.log(sample(picture, pixels) + 25.0)
    cushion = np.median(logs[:, 8:], axis=1, keepdims=True)
    broken = np.median(np.linalg.norm(logs[:, :8] - cushion, axis=-1), axis=1) > UNLIKE_CUSHION
    return bool(broken.sum() >= 5)
