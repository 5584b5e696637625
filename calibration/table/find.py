"""Finding a carom table in a picture, and fitting a camera to it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from calibration.arrays import Array, Picture
from calibration.camera import Lens
from calibration.pictures import shrunk, size_of
from calibration.table.cloth import cloth_outlines
from calibration.table.fit import WORTH_ANOTHER_LOOK, TableFit, fit_to_rails
from calibration.table.rails import RailFinder
from calibration.table.rough import rough_table, table_at, up_the_far_cushions
from calibration.table.table import NOSE_HEIGHT_MM, Table
from messages import Message
from messages.errors import NotInViewError, UnusableInputError

SEARCH_SIDE_PX = 480
FIT_SIDE_PX = 1920
MIDDLING_LENGTH_MM = 2540.0  # until the balls give the scale
LEAST_SUPPORT, FULL_SUPPORT = 0.5, 0.95
MOST_LOOKS = 3
SETTLED_MM = 12.0  # the finder is at its best on a table that is as near as this already

FARTHEST_SNAP_MM = 35.0  # any further, and it may be to the wrong edge of a cushion
BY_HAND_MM = 8.0
NO_TABLE = Message("table.not_in_view")
POCKETS = Message("table.pockets")


def find_table(picture: Picture, find_rails: RailFinder, length_mm: float | None = None) -> Table:
    large, fits = shrunk(picture, FIT_SIDE_PX), []
    for rough in _rough_tables(shrunk(large, SEARCH_SIDE_PX), length_mm or MIDDLING_LENGTH_MM):
        fits.append(_snapped(large, rough.seen_at(size_of(large)), find_rails))
        if fits[-1].is_beyond_doubt or (fits[-1].has_pockets and fits[-1].support >= LEAST_SUPPORT):
            break
    best = max(fits, key=lambda fit: (fit.table.is_confirmed, fit.support + fit.agreement), default=None)
    # Pockets can spoil a fit, so they count even in a poor one, unless a sound table was found elsewhere.
    if best and (best.has_pockets if best.table.is_confirmed else any(fit.has_pockets for fit in fits)):
        raise UnusableInputError(POCKETS)
    if best and not best.table.is_confirmed and best.support < FULL_SUPPORT and any(fit.is_cut_off for fit in fits):
        raise UnusableInputError(Message("table.part_in_view"))
    if best is None or best.support < LEAST_SUPPORT:
        raise NotInViewError(NO_TABLE)
    return best.table.seen_at(size_of(picture))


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
    """The likeliest first. Through a long lens a table from its end looks much like one from its side."""
    plausible = []
    for outline in cloth_outlines(picture):
        if table := rough_table(outline, size_of(picture), length_mm, reading=0):
            plausible.append(outline)
            yield from filter(None, (table, up_the_far_cushions(table)))
    for table in filter(None, (rough_table(outline, size_of(picture), length_mm, reading=1) for outline in plausible)):
        yield from filter(None, (table, up_the_far_cushions(table)))


def _snapped(picture: Picture, table: Table, find_rails: RailFinder) -> TableFit:
    for _ in range(MOST_LOOKS):
        fit = fit_to_rails(table, find_rails(picture, table))
        moved_mm = table.camera.locate(fit.table.corner_pixels()) - table.camera.locate(table.corner_pixels())
        table = fit.table
        if fit.support < WORTH_ANOTHER_LOOK or (table.is_confirmed and np.abs(moved_mm).max() < SETTLED_MM):
            break
    return fit
