"""Finding a carom table in a picture, and fitting a camera to it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import tee

import numpy as np

from calibration.arrays import Array, Picture
from calibration.camera import Lens
from calibration.pictures import shrunk, size_of
from calibration.table.cloth import cloth_outlines
from calibration.table.fit import TableFit, fit_to_rails, has_side_at_border
from calibration.table.rails import RailFinder
from calibration.table.rough import beyond_far_faces, rough_table, table_at
from calibration.table.table import NOSE_HEIGHT_MM, OUTWARD, Table
from messages import Message
from messages.errors import NotInViewError, UnusableInputError

SEARCH_SIDE_PX = 480
FIT_SIDE_PX = 1920
MIDDLING_LENGTH_MM = 2540.0  # until the balls give the scale
HOPELESS_SUPPORT, LEAST_SUPPORT = 0.15, 0.5
CLOSE_FIT_MM = 4.0  # a side that is taken for an end can be confirmed, but is out by twice this
MOST_LOOKS = 3
SETTLED_MM = 12.0  # the finder is at its best on a table that is as near as this already
SAME_RAILS_MM = 70.0

FARTHEST_SNAP_MM = 35.0  # any further, and it may be to the wrong edge of a cushion
BY_HAND_MM = 8.0
NO_TABLE = Message("table.not_in_view")
POCKETS = Message("table.pockets")


def find_table(picture: Picture, find_rails: RailFinder, length_mm: float | None = None) -> Table:
    large, fits = shrunk(picture, FIT_SIDE_PX), list[TableFit]()
    for small in _rough_tables(shrunk(large, SEARCH_SIDE_PX), length_mm or MIDDLING_LENGTH_MM):
        rough = small.seen_at(size_of(large))
        if not all(_is_rival(rough, fit.table) for fit in fits if fit.table.is_confirmed):
            continue
        fits.append(last := _snapped(large, rough, find_rails))
        is_beyond_doubt = last.table.is_confirmed and last.table.error_mm < CLOSE_FIT_MM
        if is_beyond_doubt or (last.has_pockets and last.support >= LEAST_SUPPORT):
            break
    best = max(fits, key=lambda fit: (fit.table.is_confirmed, fit.support + fit.agreement), default=None)
    # Pockets can spoil a fit, so they count even in a poor one, unless a sound table was found elsewhere.
    if best and (best.has_pockets if best.table.is_confirmed else any(fit.has_pockets for fit in fits)):
        raise UnusableInputError(POCKETS)
    found = best.table if best and best.support >= LEAST_SUPPORT else None
    is_whole = found and (found.is_confirmed or not has_side_at_border(found))
    if not is_whole and any(fit.is_cut_off for fit in fits):
        raise UnusableInputError(Message("table.part_in_view"))
    if found is None:
        raise NotInViewError(NO_TABLE)
    return found.seen_at(size_of(picture))


def fit_table(
    picture: Picture,
    corners: Array,
    find_rails: RailFinder | None,
    length_mm: float | None = None,
    lens: Lens | None = None,
) -> Table:
    """The table whose noses meet at these four pixels. They are snapped to the rails only as far as those are sure."""
    lens, length_mm = lens or Lens.ordinary(size_of(picture)), length_mm or MIDDLING_LENGTH_MM
    rough = table_at(np.asarray(corners, float), lens, length_mm, 0.0) if len(corners) == 4 else None
    if rough is None:
        raise UnusableInputError(Message("table.bad_handles"))
    if find_rails:
        large = shrunk(picture, FIT_SIDE_PX)
        fit = _snapped(large, rough.seen_at(size_of(large)), find_rails)
        table = fit.table.seen_at(size_of(picture))
        moved_mm = rough.camera.locate(table.corner_pixels(), NOSE_HEIGHT_MM) - rough.camera.locate(
            rough.corner_pixels(), NOSE_HEIGHT_MM
        )
        if fit.support >= LEAST_SUPPORT and np.abs(moved_mm).max() < (
            FARTHEST_SNAP_MM if table.is_confirmed else SETTLED_MM
        ):
            return table
    return replace(rough, error_mm=BY_HAND_MM, is_confirmed=False)


def _rough_tables(picture: Picture, length_mm: float) -> Iterator[Table]:
    """The likeliest first. Through a long lens, or from low down, a table's end looks much like its side."""
    for reading, outlines in enumerate(tee(cloth_outlines(picture))):
        for table in filter(None, (rough_table(each, size_of(picture), length_mm, reading) for each in outlines)):
            yield from filter(None, (table, beyond_far_faces(table)))


def _is_rival(rough: Table, found: Table) -> bool:
    """Whether it is another reading of the same table: not a neighbour, nor one that would snap to the same rails."""
    middles_mm = OUTWARD * rough.half_mm
    as_found_mm = found.camera.locate(rough.camera.project(middles_mm, NOSE_HEIGHT_MM), NOSE_HEIGHT_MM)
    is_alike = np.abs(np.abs(as_found_mm) - np.abs(middles_mm)).max() < SAME_RAILS_MM
    return bool((np.abs(as_found_mm.mean(0)) < found.half_mm).all() and not is_alike)


def _snapped(picture: Picture, table: Table, find_rails: RailFinder) -> TableFit:
    for _ in range(MOST_LOOKS):
        fit = fit_to_rails(table, find_rails(picture, table))
        moved_mm = table.camera.locate(fit.table.corner_pixels()) - table.camera.locate(table.corner_pixels())
        table = fit.table
        is_hopeless = fit.support < HOPELESS_SUPPORT and not fit.lacks_one_side
        if is_hopeless or (table.is_confirmed and np.abs(moved_mm).max() < SETTLED_MM):
            break
    return fit
