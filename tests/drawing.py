import cv2
import numpy as np


def fill(picture, pixels, colour):
    """A smoothed polygon, placed to a sixteenth of a pixel."""
    cv2.fillPoly(picture, [np.rint(pixels * 16).astype(np.int32)], tuple(map(float, colour)), cv2.LINE_AA, 4)
