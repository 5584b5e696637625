"""Choosing pictures to calibrate on, when the camera may have moved between them."""

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.pictures import shrunk

SAMPLES = 7  # pictures that are worth taking from a video
WORK_SIDE_PX = 640
SAME_VIEW = 0.8  # correlation of edges in a tile; a shift of one pixel falls short of it
TILES = 8


def steady_groups(pictures: list[Picture]) -> list[list[Picture]]:
    """The pictures, grouped by camera position, largest group first and otherwise in their order."""
    if len(pictures) == 1:
        return [pictures]
    groups: list[tuple[Array, list[Picture]]] = []
    for picture in pictures:
        edges = _tiled_edges(picture)
        group = next((members for first, members in groups if _same_view(first, edges)), None)
        if group is None:
            groups.append((edges, [picture]))
        else:
            group.append(picture)
    return sorted((members for _, members in groups), key=lambda members: -len(members) * (len(members) > 2))


def _tiled_edges(picture: Picture) -> Array:
    grey = shrunk(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), WORK_SIDE_PX).astype(np.float32)
    edges = cv2.GaussianBlur(grey, (0, 0), 0.8) - cv2.GaussianBlur(grey, (0, 0), 1.6)
    rows, columns = (side // TILES for side in edges.shape)
    tiles = edges[: rows * TILES, : columns * TILES].reshape(TILES, rows, TILES, columns)
    return np.asarray(tiles.swapaxes(1, 2).reshape(TILES * TILES, -1))


def _same_view(first: Array, second: Array) -> bool:
    """Most of the tiles that have edges in them agree; players and pieces change the others."""
    if first.shape != second.shape:
        return False
    energies = np.linalg.norm(first, axis=1), np.linalg.norm(second, axis=1)
    likeness = (first * second).sum(1) / (energies[0] * energies[1] + 1e-6)
    busy = np.minimum(*energies) >= np.median(np.minimum(*energies))
    return bool(np.median(likeness[busy]) > SAME_VIEW)
