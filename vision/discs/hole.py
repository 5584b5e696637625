"""What lies in the hole."""

import math

import numpy as np

from calibration.board.model import HOLE_DEPTH_MM, directions, full_turn
from vision.discs.colours import Shade
from vision.discs.outline import DISC_HEIGHT_MM, DISC_RADIUS_MM, colours, length
from vision.discs.spotting import POSSIBLE, TOP_FACE_MM, Snapshot

AROUND_MM = 34 * directions(full_turn(32))
SUREST = 0.997  # that the finder is believed to be
USUAL_CHANGE = 0.08  # of the wood's brightness, as when a shadow falls on the hole
CHANGE_ODDS = 0.1, 30.0  # for none, since the hole may be painted like a disc, and at most


def hole_shade(snapshot: Snapshot) -> Shade:
    camera = snapshot.board.camera
    wood = np.median(colours(snapshot.frame, camera.project(AROUND_MM)), axis=0)
    top = np.median(colours(snapshot.frame, camera.project(TOP_FACE_MM, DISC_HEIGHT_MM - HOLE_DEPTH_MM)), axis=0)
    return snapshot.shade_on(wood, top, top)


def sunk_odds(snapshot: Snapshot) -> float:
    """By the finder, at half its weight: real holes are painted and lit in more ways than any that were drawn."""
    chance = min(max(snapshot.detections.sunk_chance, 1 - SUREST), SUREST)
    return math.sqrt(chance / (1 - chance))


def sinking_odds(before: Snapshot, after: Snapshot) -> float:
    """From straight above a painted hole looks like a disc, even to the finder, so the hole is compared with itself."""
    then, now = sunk_odds(before), sunk_odds(after)
    change = float(length(hole_shade(after).contrast - hole_shade(before).contrast)) / USUAL_CHANGE
    has_leaner = any(each.chance_near(np.zeros(2), DISC_RADIUS_MM + 2) > POSSIBLE for each in (before, after))
    return now / then * (1 if has_leaner else min(CHANGE_ODDS[0] + change**2, CHANGE_ODDS[1]))
