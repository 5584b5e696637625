"""Examples for the disc finder."""

from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.camera import Camera
from calibration.pictures import sample
from training.drawing.boards import DrawnBoard
from training.drawing.chance import Chance
from training.drawing.solids import ROUND
from training.examples.example import UNJUDGED, Example, bumps, gaps_to
from vision.detection.discs import HAND, SAMPLED_AT_MM, SIDE_PX, SIGMA_CELLS, BoardPlan
from vision.detection.network import STRIDE, NetworkInput
from vision.video.frames import Frame

LEAST_SEEN = 0.3  # of a disc that must be found
LEAST_CONTRAST = 0.04  # of the wood's brightness. To insist on a disc that nobody could see teaches guessing


def disc_examples(chance: Chance, drawn: DrawnBoard) -> list[Example]:
    true = drawn.board.camera
    # No calibration is exact.
    slip_mm = true.axes[:, :2] @ chance.scatter(chance.log(0.3, 3))
    camera = Camera.posed(true.lens, np.array(true.rotation), true.translation_mm + slip_mm)
    plan = BoardPlan(replace(drawn.board, camera=camera, edge_mm=drawn.board.edge_mm + chance(-7, 7)))
    cells = plan.cells(camera.locate(true.project(drawn.discs_mm, SAMPLED_AT_MM), SAMPLED_AT_MM))
    shape, hole = (SIDE_PX // STRIDE,) * 2, plan.cells(np.zeros(2))
    view = plan.of(Frame.from_picture(drawn.picture))
    seen = (drawn.seen_shares > LEAST_SEEN) & (_contrasts(view, cells) > LEAST_CONTRAST)
    labels = [
        bumps(shape, cells[seen], SIGMA_CELLS, cells[~seen & (drawn.seen_shares > 0.1)]),
        np.where(gaps_to(shape, hole) < 3, drawn.has_sunk_disc, UNJUDGED),
        sample(drawn.hands, plan.pixels(SIDE_PX // STRIDE)),
        *_colour_maps(view, drawn.colours, np.vstack([cells, hole]), shape),
    ]
    hands = chance.rng.permutation(np.argwhere(labels[HAND] > 0.5)[:, ::-1])[: len(cells) // 3 + 2]
    interests = np.vstack([cells, hands, np.tile(hole, (len(cells) // 3 + 1, 1))])
    return [Example.of(view, labels, interests)]


def _colour_maps(view: NetworkInput, colours: Picture, cells: Array, shape: tuple[int, ...]) -> Array:
    """Each cell has the colour of the nearest disc, on the scale of the network's input."""
    swatches = Frame.from_picture(colours.repeat(2, 0).repeat(2, 1))
    planes = swatches.luma[0, ::2], swatches.blueness[0], swatches.redness[0]
    nearest = np.argmin([gaps_to(shape, cell) for cell in cells], axis=0)
    return np.asarray(view.scaled(np.column_stack(planes)).T[:, nearest])


def _contrasts(view: NetworkInput, cells: Array) -> Array:
    """How much the colour typically changes across each disc's outline."""
    if not len(cells):
        return np.empty(0)
    smooth = cv2.GaussianBlur(view.colours.astype(np.float32), (0, 0), 0.8)
    rays = np.multiply.outer(np.arange(5, 13), ROUND).reshape(-1, 2)
    profiles = sample(smooth, (STRIDE * cells + 0.5)[:, None] + rays).reshape(len(cells), -1, len(ROUND), 3)
    return np.asarray(np.median(np.linalg.norm(np.ptp(profiles, axis=1), axis=-1), axis=1) / view.usual_luma)
