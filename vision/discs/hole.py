"""What lies in the hole."""

import numpy as np

from calibration.arrays import Array
from calibration.board.model import HOLE_DEPTH_MM, directions, full_turn
from vision.discs.outline import DISC_HEIGHT_MM, DISC_RADIUS_MM, colours, length
from vision.discs.spotting import POSSIBLE, TOP_FACE_MM, Snapshot

AROUND_MM = 34 * directions(full_turn(32))
SUREST = 0.997  # that the finder is believed to be
USUAL_CHANGE = 0.08  # of the wood's brightness, as when a shadow falls on the hole
CHANGE_ODDS = 0.1, 30.0  # for none, since the hole may be painted like a disc, and at most


def hole_colours(snapshot: Snapshot) -> tuple[Array, Array]:
    """Its contrast with the wood, and the wood's colour, as shares of the wood's brightness."""
    camera = snapshot.board.camera
    wood = np.median(colours(snapshot.frame, camera.project(AROUND_MM)), axis=0)
    top = np.median(colours(snapshot.frame, camera.project(TOP_FACE_MM, DISC_HEIGHT_MM - HOLE_DEPTH_MM)), axis=0)
    luma = max(float(wood[0]), 8.0)
    return (top - wood) / luma, wood / luma


def sinking_odds(before: Snapshot, after: Snapshot) -> float:
    """From straight above a painted hole looks like a disc, even to the finder, so the hole is compared with itself."""
    chances = np.clip([each.detections.sunk_chance for each in (before, after)], 1 - SUREST, SUREST)
    then, now = chances / (1 - chances)
    change = float(length(hole_colours(after)[0] - hole_colours(before)[0])) / USUAL_CHANGE
    has_leaner = any(each.chance_near(np.zeros(2), DISC_RADIUS_MM + 2) > POSSIBLE for each in (before, after))
    return float(np.sqrt(now / then) * (1 if has_leaner else min(CHANGE_ODDS[0] + change**2, CHANGE_ODDS[1])))
