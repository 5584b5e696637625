"""Finding a crokinole board in a picture, with or without a hint of where it is."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, Picture
from calibration.board.ellipses import SEARCH_SIZE_PX, Edges, find_ellipses
from calibration.board.fit import BoardFit, fit_from
from calibration.board.handles import camera_round, off_the_line_px
from calibration.board.marks import CLEAR, find_pegs
from calibration.board.model import STANDARD_RADII_MM, STARTING_LINE_MM, Board, directions, full_turn
from calibration.board.perspective import Guess, guess_views, views_as_edge
from calibration.camera import Camera, Lens
from calibration.fitting import camera_from_points
from calibration.pictures import shrunk, size_of, within
from messages import Message
from messages.errors import NotInViewError, UnusableInputError

WORK_SIZE_PX = 1920
MOST_ELLIPSES = 7
MOST_EDGES = 3  # of the ellipses, that are tried as the edge of a board whose lines are lost
MOST_SECOND_TRIES = 4
MOST_RIVALS = 4
WIDE_REACHES_MM = (36, 16, 7, 4)
PROMISING_SCORE = 0.85
LEAST_GUESS_SCORE = 0.5  # a board whose lines are lost still has its edge and its hole
LEAST_IN_VIEW = 0.7  # of the places just inside the starting line
LOWEST_DEG = 10.0
LEAST_WIDTH_PX = 170  # of the starting line; a disc is then 9 pixels across
HOLE_RISES = (0.12, 0.05, 0.2, 0.0)  # of the ring's height in the picture
FARTHEST_SNAP_MM = 35.0
LOOSEST_HANDLE = 0.02  # of the ring's width in the picture
BY_HAND_MM = 3.0
SAME_LINE_MM = 2.0
NO_BOARD = Message("board.not_in_view")


def find_board(picture: Picture) -> Board:
    return _checked(_searched(shrunk(picture, WORK_SIZE_PX)), picture)


def _searched(picture: Picture) -> list[BoardFit]:
    fits: list[BoardFit] = []
    for camera in _rough_cameras(picture):
        fits.append(fit_from(picture, camera))
        if fits[-1].is_confirmed and _are_settled(looks := _with_second_looks(fits[-1:])):
            return fits + looks
        if sum(fit.is_a_board for fit in fits) == MOST_RIVALS:
            break
    return _with_second_looks(fits)


def fit_board(picture: Picture, handles: ArrayLike, lens: Lens | None = None, *, snap: bool = True) -> Board:
    """From four pixels anywhere on the starting line, and if there is a fifth, the hole."""
    pixels, size = np.asarray(handles, np.float32), size_of(picture)
    ring = (
        cv2.convexHull(pixels[:4])[:, 0]
        if pixels.shape in ((4, 2), (5, 2)) and np.isfinite(pixels).all()
        else pixels[:0]
    )
    if len(ring) < 4 or cv2.contourArea(ring) < LEAST_WIDTH_PX:
        raise UnusableInputError(Message("board.bad_handles"))
    # The hole's handle may have been left where it was. From an angle, the hole shows above the ring's middle.
    rises = np.outer(np.array(HOLE_RISES), np.array([0, np.ptp(ring[:, 1])]))
    holes = [
        *(hole for hole in pixels[4:] if cv2.pointPolygonTest(ring, hole.tolist(), False) > 0),
        *(ring.mean(0) - rises),
    ]
    work, fits = shrunk(picture, WORK_SIZE_PX), []
    for hole in holes if snap else []:
        fit = fit_from(work, camera_round(ring, hole, size, lens).resized(size_of(work)), WIDE_REACHES_MM)
        fits += [each for each in _with_second_looks([fit]) if each.is_a_board and _passes_through(each, ring, size)]
        if any(each.is_beyond_doubt for each in fits):
            break
    if snap and not any(each.is_beyond_doubt for each in fits):  # one stray handle can pull a fit off half the lines
        fits += [each for each in _searched(work) if each.is_confirmed and _passes_through(each, ring, size)]
    if fits:
        return _checked(fits, picture)
    for camera in (camera_round(ring, hole, size, lens) for hole in holes):
        if np.abs(off_the_line_px(camera, ring)).max() < LOOSEST_HANDLE * np.ptp(ring, axis=0).max():
            return Board(camera, error_mm=BY_HAND_MM, is_confirmed=False)
    raise UnusableInputError(Message("board.bad_handles"))


def _passes_through(fit: BoardFit, ring: Array, size: tuple[int, int]) -> bool:
    radii_mm = np.linalg.norm(fit.board().camera.resized(size).locate(ring), axis=1)
    return bool(np.median(np.abs(radii_mm - STARTING_LINE_MM)) < FARTHEST_SNAP_MM)


def refit_board(picture: Picture, earlier: Board) -> Board:
    """The same board in another picture, with its axes turned as nearly as they can be like the earlier ones."""
    work = shrunk(picture, WORK_SIZE_PX)
    fit = fit_from(work, earlier.camera.resized(size_of(work)))
    board = _checked([fit], picture) if fit.is_beyond_doubt else find_board(picture)
    step_deg = 360 / (len(board.quadrant_lines_deg) or len(board.pegs_mm) or 360)
    options = (board.turned(turn_deg) for turn_deg in np.arange(0, 360, step_deg).tolist())
    return min(options, key=lambda option: float(np.linalg.norm(option.camera.axes - earlier.camera.axes)))


def _rough_cameras(picture: Picture) -> Iterator[Camera]:
    """The likeliest first, and no more work than is asked for."""
    small = shrunk(picture, SEARCH_SIZE_PX)
    edges = Edges.of(small)
    spare: list[Guess] = []

    def camera(pixels: Array) -> Camera:
        return _camera_through(pixels, size_of(small)).resized(size_of(picture))

    ellipses = find_ellipses(edges, MOST_ELLIPSES)
    for rank, ellipse in enumerate(ellipses):
        best, *others = guess_views(ellipse, edges)
        spare += others
        if best.score >= PROMISING_SCORE:
            yield camera(best.pixels)
        else:
            spare.append(best)
        if rank < MOST_EDGES:
            yield from _with_pegs(picture, [camera(pixels) for pixels in views_as_edge(ellipse)])
    for guess in sorted(spare, key=lambda guess: -guess.score)[:MOST_SECOND_TRIES]:
        if guess.score >= LEAST_GUESS_SCORE:
            yield camera(guess.pixels)


def _with_pegs(picture: Picture, cameras: list[Camera]) -> list[Camera]:
    """The one that shows pegs most clearly, if any does. In a soft or low view they outlast the lines."""
    clarities = [find_pegs(picture, camera, STANDARD_RADII_MM[0]).clarity for camera in cameras]
    return [cameras[int(np.argmax(clarities))]] if max(clarities) > CLEAR else []


def _with_second_looks(fits: list[BoardFit]) -> list[BoardFit]:
    """A fit that has caught only some of the lines is still a better start than the rough camera was."""
    best = sorted((fit for fit in fits if not fit.tracing.is_hopeless), key=lambda fit: -fit.merit)[:2]
    # The surface's edge is often plainer than the starting line beside it, and is then taken for it.
    cameras = [each for fit in best for each in (fit.tracing.camera, _with_line_as_edge(fit.tracing.camera))]
    for camera in cameras:
        if not any(fit.is_beyond_doubt for fit in fits):
            fits = [*fits, fit_from(fits[0].picture, camera, WIDE_REACHES_MM)]
    return fits


def _are_settled(fits: list[BoardFit]) -> bool:
    """Faint lines never put a fit beyond doubt. It is as good as any if wider searches find it and no other."""
    fits = fits[1:] if sum(fit.is_confirmed for fit in fits[1:]) > 1 else fits  # they may have bettered the first
    line_px = fits[0].tracing.camera.project(STARTING_LINE_MM * directions(full_turn(12)))
    radii_mm = np.linalg.norm([fit.tracing.camera.locate(line_px) for fit in fits if fit.is_a_board], axis=-1)
    agree = len(radii_mm) > 1 and np.abs(radii_mm - STARTING_LINE_MM).max() < SAME_LINE_MM
    return fits[-1].is_beyond_doubt or bool(agree)


def _with_line_as_edge(camera: Camera) -> Camera:
    further_mm = np.multiply(camera.translation_mm, STANDARD_RADII_MM[3] / STARTING_LINE_MM)
    return Camera.posed(camera.lens, np.array(camera.rotation), further_mm)


def _camera_through(pixels: Array, size: tuple[int, int]) -> Camera:
    """From pixels at even bearings on the starting line, which may run either way round."""
    if cv2.contourArea(pixels.astype(np.float32), oriented=True) > 0:
        pixels = pixels[::-1]
    return camera_from_points(STARTING_LINE_MM * directions(full_turn(len(pixels))), pixels, Lens.ordinary(size))


def _checked(fits: list[BoardFit], picture: Picture) -> Board:
    boards = [fit for fit in fits if fit.is_a_board]
    if not boards:
        raise NotInViewError(NO_BOARD)
    board = max(boards, key=lambda fit: (fit.is_beyond_doubt, fit.merit)).board()
    camera = board.camera.resized(size_of(picture))
    rim = camera.project(0.95 * board.starting_line.points_mm())
    if within(rim, size_of(picture)).mean() < LEAST_IN_VIEW:
        raise UnusableInputError(Message("board.part_in_view"))
    if camera.elevation_deg < LOWEST_DEG:
        raise UnusableInputError(Message("board.too_low"))
    if np.ptp(rim, axis=0).max() < LEAST_WIDTH_PX:
        raise UnusableInputError(Message("board.too_small"))
    return replace(board, camera=camera)
