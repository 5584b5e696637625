"""The carom table: calibrating it, and drawing it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.arrays import Array, Picture
from calibration.camera import Camera, Lens
from calibration.pictures import median_picture
from calibration.table.find import find_table, fit_table
from calibration.table.table import BALL_RADIUS_MM, CORNERS, LENGTHS_MM, NOSE_HEIGHT_MM, Table
from messages import Message
from messages.errors import UnusableInputError
from referee.match.entries import Entry, Seen
from referee.match.log import last_of
from referee.surfaces.carom.inspection import inspect_table
from referee.surfaces.carom.strokes import StrokeCall, deciding_contacts
from referee.surfaces.diagram import Layout, Piece, shape
from referee.surfaces.surface import Inspection, Splice
from vision.balls.colours import UNLIKE_CLOTH, BallColours, Colour, as_colour, unlikeness
from vision.balls.events import BALLS, RED, WHITE, YELLOW, Stroke, named
from vision.balls.scene import USUAL_COLOURS, TableScene, scene_on
from vision.detection.rails import detect_rails
from vision.events import Contact, Event
from vision.video.frames import Frame

BALL_COLOURS = {WHITE: "#ffffff", YELLOW: "#ffd21f", RED: "#ff4d42"}
RAIL_MM, CUSHION_MM = 110.0, 45.0
YELLOW_BESIDE_MM = 180.0
FINGER_MM = 60.0  # a tap this near a ball means that ball
TAP_GRID = np.stack(np.meshgrid(*[np.linspace(-1, 1, 21)] * 2), -1)
SAME_COLOUR_LEVELS = 25.0


class CaromTable:
    title = Message("surface.carom")
    handles_help = Message("fit.corners_help")
    first_handles: tuple[tuple[float, float], ...] = ((0.2, 0.25), (0.8, 0.25), (0.8, 0.75), (0.2, 0.75))
    lengths_mm: tuple[float, ...] = LENGTHS_MM
    is_wooden = False
    plain_scene = TableScene(Table(Camera.overhead(3000.0), 2300.0), BallColours((100, 110, 90), USUAL_COLOURS))

    def find(self, median: Picture, pictures: list[Picture], length_mm: float | None) -> TableScene:
        return scene_on(find_table(median, detect_rails, length_mm), pictures, size_known=length_mm is not None)

    def fitted(
        self, pictures: list[Picture], handles: Array, length_mm: float | None, lens: Lens | None = None, *, snap: bool
    ) -> TableScene:
        table = fit_table(median_picture(pictures), handles, detect_rails if snap else None, length_mm, lens)
        return scene_on(table, pictures, size_known=length_mm is not None)

    def handles_mm(self, scene: TableScene) -> Array:
        return np.column_stack([CORNERS * scene.table.half_mm, np.full(len(CORNERS), NOSE_HEIGHT_MM)])

    def length_mm(self, scene: TableScene) -> float:
        return scene.table.length_mm

    def resized(self, scene: TableScene, length_mm: float) -> TableScene:
        return replace(scene, table=replace(scene.table.resized(length_mm), is_length_sure=True))

    def swatches(self, scene: TableScene) -> dict[str, str]:
        return {ball: _css(colour) for ball, colour in zip(BALLS, scene.palette.balls, strict=True)}

    def with_colour(self, scene: TableScene, piece: str, frame: Frame, pixel: tuple[float, float]) -> TableScene:
        around_mm = scene.camera.locate(pixel, BALL_RADIUS_MM) + TAP_GRID * FINGER_MM
        on_table = (np.abs(around_mm) < scene.table.half_mm).all(-1)
        colours = frame.colours_at(scene.camera.project(around_mm, BALL_RADIUS_MM))[on_table]
        on_ball = colours[unlikeness(colours, scene.palette.cloth) > UNLIKE_CLOTH]
        if not len(on_ball):
            raise UnusableInputError(Message("fit.no_ball_there"))
        # The brighter half leaves out the ball's shadow, and its edge where it mixes with the cloth.
        picked = as_colour(np.median(on_ball[on_ball[:, 0] >= np.median(on_ball[:, 0])], axis=0))
        balls = dict(zip(BALLS, scene.palette.balls, strict=True))
        twins = [
            ball for ball in BALLS if ball != piece and math.dist(balls[ball][1:], picked[1:]) < SAME_COLOUR_LEVELS
        ]
        if twins and math.dist(USUAL_COLOURS[BALLS.index(twins[0])][1:], picked[1:]) < math.dist(
            USUAL_COLOURS[BALLS.index(piece)][1:], picked[1:]
        ):
            raise UnusableInputError(Message("fit.other_ball", tapped=named(twins[0]), wanted=named(piece)))
        balls |= dict.fromkeys(twins[:1], balls[piece]) | {piece: picked}  # two balls that were mixed up change places
        return replace(scene, palette=replace(scene.palette, balls=tuple(balls.values()), is_picked=True))

    def inspect(self, picture: Picture, scene: TableScene) -> Inspection:
        return inspect_table(picture, scene)

    def splice(self) -> Splice:
        return _spliced

    def layout(self, scene: TableScene) -> Layout:
        x, y = scene.table.half_mm.tolist()
        boxes = [
            shape(
                "rect",
                x=-x - beyond,
                y=-y - beyond,
                width=2 * (x + beyond),
                height=2 * (y + beyond),
                rx=beyond / 3,
                fill=colour,
            )
            for beyond, colour in ((RAIL_MM, "#4a3326"), (CUSHION_MM, "#17507f"), (0.0, "#1f66a0"))
        ]
        out_mm = (RAIL_MM + CUSHION_MM) / 2
        places_mm = [(n * x / 4, sign * (y + out_mm)) for n in range(-4, 5) for sign in (-1, 1)]
        places_mm += [(sign * (x + out_mm), n * y / 2) for n in range(-2, 3) for sign in (-1, 1)]
        diamonds = shape("g", *(shape("circle", cx=cx, cy=cy, r=9) for cx, cy in places_mm), fill="#e8dcc4")
        turn_deg = 180 * round(scene.camera.right_bearing_deg / 180)
        return Layout([*boxes, diamonds], (x + RAIL_MM, y + RAIL_MM), turn_deg, BALL_RADIUS_MM, BALL_RADIUS_MM)

    def pieces(self, call: StrokeCall | None, scene: TableScene, side_colours: Sequence[str]) -> list[Piece]:
        if call is None:
            spot_mm = scene.table.length_mm / 4
            opening = {RED: (spot_mm, 0.0), WHITE: (-spot_mm, 0.0), YELLOW: (-spot_mm, -YELLOW_BESIDE_MM)}
            return [Piece(ball, BALL_COLOURS[ball], None, place_mm) for ball, place_mm in opening.items()]
        gone = call.shot.left_table
        return [
            Piece(
                trail.piece,
                BALL_COLOURS[trail.piece],
                trail.points_mm[0],
                None if trail.piece in gone else trail.points_mm[-1],
            )
            for trail in call.shot.trails
            if trail.points_mm
        ]

    def numbered_contacts(self, call: StrokeCall) -> Sequence[Contact]:
        return deciding_contacts(call.shot)


def _css(colour: Colour) -> str:
    planes = (np.full((side, side), round(part), np.uint8) for side, part in zip((2, 1, 1), colour, strict=True))
    blue, green, red = Frame(0.0, *planes).picture()[0, 0].tolist()
    return f"rgb({red} {green} {blue})"


def _spliced(event: Event, entries: Sequence[Entry]) -> Event:
    """A phone that is turned is watched afresh, perhaps while the same balls still roll."""
    earlier = seen.event if (seen := last_of(Seen, entries)) else None
    if isinstance(event, Stroke) and isinstance(earlier, Stroke) and event.is_rest_of(earlier):
        return replace(event, is_unsure=True)
    return event
