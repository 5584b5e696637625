"""Examples for the rail finder and the ball finder."""

from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.pictures import sample, size_of, within
from calibration.table.table import BALL_RADIUS_MM, NOSE_HEIGHT_MM, OUTWARD, Table
from training.drawing.chance import Chance
from training.drawing.tables import DrawnTable
from training.examples.example import UNJUDGED, Example, bumps, gaps_to
from vision.detection import balls, rails
from vision.detection.network import STRIDE
from vision.video.frames import Frame

NOWHERE = -2.0  # in place of a line's row, in a column that it does not cross
ASTRAY_MM = (-320.0, 220.0)  # from low down, the foot of the far cushion is easily taken for the cloth's edge
LEAST_SEEN = 0.25  # of a ball that must be found


def rail_examples(chance: Chance, drawn: DrawnTable) -> list[Example]:
    frame = Frame.from_picture(drawn.picture)
    return [_rail_example(drawn, frame, _strip(chance, drawn.table, side)) for side in range(4)]


def _strip(chance: Chance, table: Table, side: int) -> rails.Strip:
    """Some miss the rail, or the finder learns that there is always a nose, and takes any shadow or line for it."""
    table = _roughly(chance, table, chance.log(3, 45))
    length_mm, width_mm = 2 * (table.half_mm + np.abs(OUTWARD[side]) * chance(*ASTRAY_MM) * chance.odds(0.3))
    return rails.Strip(replace(table, length_mm=length_mm, aspect=length_mm / width_mm), side)


def _rail_example(drawn: DrawnTable, frame: Frame, strip: rails.Strip) -> Example:
    """The labels of the two lines give, all down each column, the row where the line crosses it."""
    true, side, shape = drawn.table, strip.side, (rails.ROWS_PX // STRIDE, strip.columns_px // STRIDE)
    pixels = strip.pixels(np.stack(np.meshgrid(np.arange(shape[1]), np.arange(shape[0])), -1))
    places_mm = true.camera.locate(pixels, NOSE_HEIGHT_MM)
    beyond_mm = true.beyond_mm(places_mm, np.array(side))
    along = np.abs(OUTWARD[(side + 1) % 4])
    past_end_mm = np.abs(places_mm @ along) - along @ true.half_mm
    hidden = (sample(drawn.covered, pixels) > 0.5) | ~within(pixels, frame.size)

    def crossing(offset_mm: float) -> Array:
        at = np.abs(beyond_mm - offset_mm).argmin(0), np.arange(shape[1])
        rows = at[0] + (offset_mm - beyond_mm[at]) / np.maximum(np.gradient(beyond_mm, axis=0)[at], 0.1)
        is_absent = hidden[at] | (past_end_mm[at] > offset_mm) | (rows < 1) | (rows > shape[0] - 2)
        for pocket_mm in drawn.build.pockets_mm:
            is_absent |= np.linalg.norm(places_mm[at] - pocket_mm, axis=-1) < 100
        is_absent |= drawn.build.is_rug and offset_mm == 0
        return np.broadcast_to(np.where(is_absent, NOWHERE, rows), shape)

    def marks(marks_mm: Array) -> tuple[Array, Array]:
        seen = true.camera.project(marks_mm, NOSE_HEIGHT_MM)
        cells = strip.cells(strip.table.camera.locate(seen, NOSE_HEIGHT_MM))
        kept = within(cells, shape[::-1]) & within(seen, frame.size)
        cells = cells[kept][~hidden[*np.rint(cells[kept]).astype(int).T[::-1]]]
        return bumps(shape, cells, rails.SIGMA_CELLS), cells

    (diamonds, _), (pockets, pocket_cells) = marks(drawn.build.diamonds_mm), marks(drawn.build.pockets_mm)
    corners = np.array([(11, 0), (shape[1] - 11, 0), (shape[1] / 2, 0)])
    labels = [crossing(0), crossing(true.cushion_mm), diamonds, pockets]
    return Example.of(strip.of(frame), labels, np.vstack([corners, pocket_cells]))


def ball_examples(chance: Chance, drawn: DrawnTable) -> list[Example]:
    """Besides the bumps and the hands, each map holds a ball's value near its centre and no opinion elsewhere."""
    supposed = _roughly(chance, drawn.table, chance.log(1, 12))
    crop = balls.TableCrop(supposed)
    view = crop.of(Frame.from_picture(drawn.picture))
    shape = view.colours.shape[0] // STRIDE, view.colours.shape[1] // STRIDE
    pixels = drawn.table.camera.project(drawn.balls_mm, BALL_RADIUS_MM)
    cells, seen = crop.cells(pixels), (drawn.seen_shares > LEAST_SEEN) & within(pixels, size_of(drawn.picture))
    expected_px = balls.radii_px(supposed.camera, supposed.camera.locate(pixels, BALL_RADIUS_MM))
    sizes = balls.radii_px(drawn.table.camera, drawn.balls_mm) / expected_px
    values, nearest = np.full((3, *shape), UNJUDGED), np.full(shape, 1.6)
    for n in np.flatnonzero(seen):
        gaps = gaps_to(shape, cells[n])
        values[:, gaps < nearest] = np.array([[max(1 - drawn.seen_shares[n], 0)], [sizes[n]], [drawn.kinds[n]]])
        nearest = np.minimum(nearest, gaps)
    heat = bumps(shape, cells[seen], balls.SIGMA_CELLS, cells[~seen])
    # Hands, heads and cuffs are what is most easily taken for a ball.
    people = crop.cells(np.argwhere(drawn.covered[::12, ::12] > 0.5)[:, ::-1] * 12.0)
    interests = np.vstack([cells, chance.rng.permutation(people)[: len(cells) // 2]])
    hands = sample(drawn.people, crop.pixels(np.stack(np.meshgrid(*map(np.arange, shape[::-1])), -1)))
    return [Example.of(view, [heat, hands, *values], interests)] * (min(view.colours.shape[:2]) >= 64)


def _roughly(chance: Chance, table: Table, error_mm: float) -> Table:
    """As a first fit might have it: of another length, and with each side a little out."""
    table = table.resized(table.length_mm * (chance(0.86, 1.36) if chance.odds(0.6) else chance(0.95, 1.05)))
    camera = table.camera
    axes = camera.axes @ cv2.Rodrigues(np.array([0, 0, chance(-1, 1) * error_mm / table.length_mm]))[0]
    shift_mm = camera.axes[:, :2] @ chance.scatter(error_mm / 1.5)
    lens = replace(camera.lens, bend=camera.lens.bend + chance(-1, 1) * error_mm / 3000)
    moved = Camera.posed(lens, cv2.Rodrigues(axes)[0], camera.translation_mm + shift_mm)
    length_mm, width_mm = 2 * (table.half_mm + chance.scatter(error_mm / 1.5))
    return Table(moved, length_mm, aspect=length_mm / width_mm)
