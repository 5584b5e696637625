"""Drawing how far a shot has come on a frame."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, Picture
from calibration.camera import Camera
from referee.exports.video.lettering import BLACK, WHITE, Pen, colour_of
from referee.match.match import Match
from referee.match.sheet import Call
from referee.match.trajectories import trajectory_mm
from referee.surfaces.diagram import order_labels
from referee.surfaces.marking import SUBPIXEL_BITS
from referee.surfaces.registry import surface_of
from vision.events import Point

STEP_MM = 40.0  # a lens bends a straight trail, so it is projected in steps no longer than this
ROUNDING_S = 0.001  # of a trail's times


class Trails:
    def __init__(self, match: Match, pen: Pen) -> None:
        self._match, self._surface, self._pen = match, surface_of(match.game), pen
        self._layout = self._surface.layout(match.scene)

    def draw(self, picture: Picture, camera: Camera, call: Call, time_s: float) -> None:
        pieces = self._surface.pieces(call, self._match.scene, self._match.sheet.side_colours())
        thickness = max(self._pen.px(2), 2)
        for piece in pieces:
            if len(passed_mm := trajectory_mm(call.shot, piece.name, time_s + ROUNDING_S)) > 1:
                pixels = self._fine_pixels(camera, _in_short_steps(np.array(passed_mm)))
                for colour, width in ((BLACK, thickness + 1), (colour_of(piece.colour), thickness)):
                    cv2.polylines(picture, [pixels], False, colour, width, cv2.LINE_AA, SUBPIXEL_BITS)
        for contact in call.shot.contacts:
            if contact.time_s <= time_s:
                centre, radius = self._fine_circle(camera, contact.place_mm)
                cv2.circle(picture, centre, radius, WHITE, self._pen.px(1), cv2.LINE_AA, SUBPIXEL_BITS)
        labels = order_labels([each for each in self._surface.numbered_contacts(call) if each.time_s <= time_s])
        if time_s >= call.shot.end_s:
            labels += [(each.end_mm, each.label) for each in pieces if each.end_mm and each.label]
        for place_mm, label in labels:
            (x, y), radius = self._fine_circle(camera, place_mm)
            self._pen.tag(picture, label, x >> SUBPIXEL_BITS, ((y - radius) >> SUBPIXEL_BITS) - self._pen.px(3))

    def _fine_circle(self, camera: Camera, place_mm: Point) -> tuple[tuple[int, int], int]:
        """The centre and radius of a piece that lies here."""
        x, y = self._fine_pixels(camera, place_mm).tolist()
        radius_px = self._layout.piece_radius_mm * float(np.linalg.norm(camera.pixels_per_mm(place_mm), 2))
        return (x, y), round(min(radius_px, *camera.lens.size) * 2**SUBPIXEL_BITS)

    def _fine_pixels(self, camera: Camera, points_mm: ArrayLike) -> Array:
        reach_px = 4 * max(camera.lens.size)  # keeps a point behind the camera within what OpenCV can draw
        pixels = np.clip(camera.project(points_mm, self._layout.piece_height_mm), -reach_px, reach_px)
        return np.asarray(np.rint(pixels * 2**SUBPIXEL_BITS), np.int32)


def _in_short_steps(points_mm: Array) -> Array:
    along_mm = np.cumsum(np.linalg.norm(np.diff(points_mm, axis=0, prepend=points_mm[:1]), axis=1))
    stops_mm = np.union1d(along_mm, np.arange(0, along_mm[-1], STEP_MM))
    return np.column_stack([np.interp(stops_mm, along_mm, part) for part in points_mm.T])
