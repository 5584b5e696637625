"""The colour of what lies in the hole."""

import numpy as np

from calibration.arrays import Array
from calibration.board.model import HOLE_DEPTH_MM, directions, full_turn
from vision.discs.outline import DISC_HEIGHT_MM, colours
from vision.discs.spotting import TOP_FACE_MM, Snapshot

AROUND_MM = 34 * directions(full_turn(32))


def hole_colours(snapshot: Snapshot) -> tuple[Array, Array]:
    """Its contrast with the wood, and the wood's colour, as shares of the wood's brightness."""
    camera = snapshot.board.camera
    wood = np.median(colours(snapshot.frame, camera.project(AROUND_MM)), axis=0)
    top = np.median(colours(snapshot.frame, camera.project(TOP_FACE_MM, DISC_HEIGHT_MM - HOLE_DEPTH_MM)), axis=0)
    luma = max(float(wood[0]), 8.0)
    return (top - wood) / luma, wood / luma
