"""The discs in one photo."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Array, Picture
from calibration.board.model import HOLE_RADIUS_MM, Board, directions, full_turn
from calibration.pictures import shrunk, size_of
from vision.discs.episode import Snapshot
from vision.discs.events import Disc
from vision.discs.hole import SUNK_TOP_MM, HoleView
from vision.discs.margins import measured_disc, sunk_disc
from vision.discs.outline import DISC_RADIUS_MM, colours, length
from vision.discs.palette import FAINT_CONTRAST, OTHER_SIDE, Palette, colour_name, tint
from vision.discs.plan import PlanView, wood_of
from vision.discs.spotting import Spot, find_spots
from vision.frames import Frame

FINEST_PX_PER_MM = 1.6  # more detail than this is only grain
SAME_COLOUR = 0.12  # of the wood's brightness
CLEAR_OUTLINE = 0.83  # the share of it that shows
PLAIN_TOP = 0.15
DARK_GAP = 0.2
WALL_SHOWS_DEG = 55.0  # from lower than this, the far wall of an empty hole is plain to see
TOP_SHOWS_DEG = 30.0  # and from lower than this, a sunk disc's top hides wood beyond the hole
ROUND = directions(full_turn(24))


@dataclass(frozen=True)
class Still:
    discs: tuple[Disc, ...]
    colour_names: tuple[str, ...]
    hole_colour: int | None  # of the discs that the hole looks like, if it is taken for empty all the same


def discs_in(picture: Picture, board: Board) -> Still:
    px_per_mm = np.linalg.norm(board.camera.pixels_per_mm((0, 0)), 2)
    work = shrunk(picture, round(max(picture.shape) * FINEST_PX_PER_MM / px_per_mm))
    frame, seen = Frame.from_picture(work), replace(board, camera=board.camera.resized(size_of(work)))
    view = PlanView(seen.camera)
    plan = view.of(frame)
    wood = wood_of(plan, seen)
    spots = find_spots(frame, seen, wood, hands=view.hands_in(plan, wood, seen))
    spots = [spot for spot in spots if _is_believable(spot, spots, seen)]
    spots.sort(key=lambda spot: float(length(spot.place_mm)))
    palette = Palette()
    sides = palette.learn_together([spot.contrast for spot in spots], [spot.wood for spot in spots])
    discs = [measured_disc(f"disc{n}", sides[n], spot.outline, board) for n, spot in enumerate(spots)]
    if spots and length(spots[0].place_mm) < HOLE_RADIUS_MM + DISC_RADIUS_MM - 3:
        return Still(tuple(discs), palette.names, None)  # it overhangs the hole, so none can lie there
    hole = HoleView.of(Snapshot(frame, seen))
    alike = [
        side for side, spot in zip(sides, spots, strict=True) if length(spot.contrast - hole.contrast) < SAME_COLOUR
    ]
    if _holds_a_disc(hole, Snapshot(frame, seen), has_a_discs_colour=bool(alike)):
        twenty = sunk_disc(f"disc{len(discs)}", palette.learn(hole.contrast, hole.wood), board)
        return Still((twenty, *discs), palette.names, None)
    return Still(tuple(discs), palette.names, alike[0] if alike else None)


def _is_believable(spot: Spot, spots: list[Spot], board: Board) -> bool:
    """A photo has no earlier picture to go by, so a doubtful disc needs a clear one of its colour beside it."""

    def is_clear(each: Spot) -> bool:
        is_at_rim = length(each.place_mm) > board.starting_line.radius_mm - DISC_RADIUS_MM
        is_like_print = each.is_faint or each.mottle > PLAIN_TOP
        return each.evidence.mean() > CLEAR_OUTLINE and not (is_at_rim and is_like_print)

    alike = (other for other in spots if length(tint(other.contrast) - tint(spot.contrast)) < OTHER_SIDE)
    return any(map(is_clear, alike))


def _holds_a_disc(hole: HoleView, snapshot: Snapshot, *, has_a_discs_colour: bool) -> bool:
    """Colour alone will not do, since many boards have a hole in one side's colour."""
    camera, top = snapshot.board.camera, hole.contrast + hole.wood

    def typical(points_mm: Array) -> Array:
        return np.asarray(np.median(colours(snapshot.frame, camera.project(points_mm, SUNK_TOP_MM)), 0) / hole.light)

    if camera.elevation_deg < WALL_SHOWS_DEG:
        far = ROUND[ROUND @ camera.position_mm[:2] < -0.6 * length(camera.position_mm[:2])]
        hides_wall = all(length(typical(radius_mm * far) - top) < SAME_COLOUR for radius_mm in (10, 13))
        stands_out = length(hole.contrast) > FAINT_CONTRAST and camera.elevation_deg < TOP_SHOWS_DEG
        return bool(hides_wall and (has_a_discs_colour or stands_out))
    # From above, only the dark gap round a sunk disc gives it away, and a black floor under glare has that too.
    gap_luma = min(typical(radius_mm * ROUND)[0] for radius_mm in (DISC_RADIUS_MM, HOLE_RADIUS_MM - 0.8))
    has_gap = gap_luma < min(top[0], 1) - DARK_GAP and colour_name(hole.contrast, hole.wood) != "black"
    return bool(has_a_discs_colour and has_gap)
