import cv2
import numpy as np

from calibration.camera import Camera
from referee.games import candidates
from referee.scoring.photo import InspectedPhoto
from referee.surfaces.calibrating import calibrate


def looking_at_origin(lens, position_mm):
    """A camera that has the world's y axis pointing up its picture."""
    position = np.asarray(position_mm, float)
    forward = -position / np.linalg.norm(position)
    right = np.cross(forward, (0.0, 1.0, 1.0))
    right /= np.linalg.norm(right)
    axes = np.array([right, np.cross(forward, right), forward])
    return Camera.posed(lens, cv2.Rodrigues(axes)[0], -axes @ position)


def scene_in(picture):
    return calibrate([picture], candidates(None)).scene


def inspected(picture):
    found = calibrate([picture], candidates(None))
    return InspectedPhoto(found, found.surface.inspect(picture, found.scene)).as_json()


def fill(picture, pixels, colour):
    """A smoothed polygon, placed to a sixteenth of a pixel."""
    cv2.fillPoly(picture, [np.rint(pixels * 16).astype(np.int32)], tuple(map(float, colour)), cv2.LINE_AA, 4)
