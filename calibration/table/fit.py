"""Fitting one camera to a table's noses, cloth edges and diamonds, and judging how well they agree."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.fitting import Feet, refine_camera
from calibration.pictures import within
from calibration.table.rails import LinePoints, Rails
from calibration.table.table import CORNERS, NOSE_HEIGHT_MM, OUTWARD, USUAL_CUSHION_MM, Table

LOWEST_VIEW_DEG = 6.0
CORRELATED = 0.3  # the weight of a point on a line, since its neighbours share its error
NOSE, EDGE, DIAMOND, SPACING = range(4)  # kinds of evidence; a diamond's place along its rail is the last
SIGMAS_MM = np.array([1.0, 2.0, 2.0, 2.0])  # by kind, from how tables are built
SIGMA_PX = 0.4
# The cushion's width, the rail's rise above the nose, the aspect, and how far the diamonds lie beyond the noses.
USUAL_SHAPE, SHAPE_SIGMAS = (USUAL_CUSHION_MM, 0.0, 2.0, 90.0), (10.0, 3.0, 0.015, 25.0)
CUSHION_RANGE_MM = (25.0, 100.0)  # before the balls give the scale, a small table's seem a third wider
DIAMOND_REACH = 0.15  # of the step from one to the next
AGREES_SIGMAS = 2.5
FEWEST_POINTS = (4, 4, 2, 2)  # by kind, for it to count at all on a side
MOST_DIAMONDS = ((7, 3, 7, 3), (4, 8, 4, 8))  # by side: on it, and in its half of the two beside it
WITNESS_SHARE = 0.3
CONVINCING_SUPPORT = 0.6
CLEAR_MM, CLEAR_PX = 7.0, 1.5  # a point of which the finder is less sure than both is a guess
UNSEEN_SIDE_MM = 30.0
AT_THE_BORDER = 0.01  # of the picture's long side
POCKET_REACH_MM = 130.0
FEWEST_POCKETS = 3  # of six; players hide some


@dataclass(frozen=True)
class TableFit:
    table: Table
    support: float  # from 0 to 1: how much of what a table must show was found where the fit has it
    has_pockets: bool
    is_cut_off: bool = False  # one cushion is out of the picture, and others show plainly
    lacks_one_side: bool = False  # and the other three say where to look for it
    agreement: float = 0.0  # as `support`, but of all that a table may show. Only diamonds tell a side from an end


@dataclass(frozen=True, eq=False)
class _Evidence:
    """Each pixel lies at a known distance from one side's nose."""

    pixels: Array
    sides: Array
    kinds: Array
    steps: Array  # for a diamond's spacing: how many eighths of the table's length it lies inside that side
    sigmas_mm: Array
    px_per_mm: Array
    is_clear: Array
    is_out_of_step: bool  # toward some side, most diamonds lie between the places that they should have

    def feet(self, table: Table, camera: Camera, shape: Array) -> Feet:
        cushion_mm, rise_mm, aspect, diamonds_mm = shape
        shaped, is_long = replace(table, camera=camera, aspect=aspect), self.sides % 2 == 0
        step_mm = np.where(is_long, shaped.width_mm / 4, shaped.length_mm / 8)
        beyond_mm = np.array([0, cushion_mm, diamonds_mm, 0])[self.kinds] - self.steps * step_mm
        feet = shaped.feet(self.pixels, self.sides, beyond_mm, NOSE_HEIGHT_MM + rise_mm * (self.kinds != NOSE))
        by_aspect = is_long * (self.steps - 2) * step_mm / aspect
        outwards = np.column_stack([self.kinds == EDGE, np.zeros(len(by_aspect)), by_aspect, self.kinds == DIAMOND])
        upwards = np.outer(self.kinds != NOSE, (0, 1, 0, 0))
        return feet._replace(slopes=np.hstack([OUTWARD[self.sides, :, None] * outwards[:, None], upwards[:, None]]))

    def misses_mm(self, table: Table, shape: Array) -> Array:
        feet_mm = self.feet(table, table.camera, shape).points_mm
        apart_mm = table.camera.locate(self.pixels, feet_mm[:, 2]) - feet_mm[:, :2]
        return np.asarray((apart_mm * OUTWARD[self.sides]).sum(1))


def fit_to_rails(table: Table, rails: Rails) -> TableFit:
    """`table` is the one along which the rails were read."""
    evidence, has_pockets = _gathered(table, rails), _has_pockets(table, rails.pockets)
    unseen_sides = np.sum(np.bincount(evidence.sides[evidence.kinds != SPACING], minlength=4) < FEWEST_POINTS[EDGE])
    if unseen_sides > 1:
        return TableFit(replace(table, is_confirmed=False), 0.0, has_pockets, _is_cut_off(table, evidence))
    camera, weights = table.camera, np.where(evidence.kinds < DIAMOND, CORRELATED, 1.0)
    for slack_mm in (15.0, 0.0):  # a first fit that is far out would take all good evidence for outliers
        sigmas_px, weight = (evidence.sigmas_mm + slack_mm) * evidence.px_per_mm, weights * (1 + slack_mm / 3)
        camera, shape = refine_camera(
            camera, evidence.pixels, sigmas_px, partial(evidence.feet, table), USUAL_SHAPE, SHAPE_SIGMAS, weight=weight
        )
    fitted = replace(table, camera=camera, cushion_mm=float(shape[0]), aspect=float(shape[2]))
    if unseen_sides:
        unsure = replace(fitted, is_confirmed=False)
        return TableFit(unsure, 0.0, has_pockets, _is_cut_off(fitted, evidence), lacks_one_side=True)
    misses_mm = evidence.misses_mm(fitted, shape)
    shares = _agreeing_shares(fitted, evidence, misses_mm)
    is_likely = camera.elevation_deg > LOWEST_VIEW_DEG and CUSHION_RANGE_MM[0] < shape[0] < CUSHION_RANGE_MM[1]
    # Any rug has four edges. Noses make it a table, though those that face away do not show.
    support = is_likely * float(0.4 * shares[:DIAMOND].max(0).mean() + 0.6 * np.sort(shares[NOSE])[-2:].mean())
    errors_mm, confirmed = zip(*(_judged(evidence, misses_mm, shares[:, n], n) for n in range(4)), strict=True)
    is_confirmed = all(confirmed) and support > CONVINCING_SUPPORT and not evidence.is_out_of_step
    judged = replace(fitted, error_mm=float(np.mean(errors_mm)), is_confirmed=is_confirmed)
    return TableFit(judged, support, has_pockets, agreement=float(shares.mean()))


def _gathered(table: Table, rails: Rails) -> _Evidence:
    diamonds = LinePoints.joined(
        [
            LinePoints(pixels, np.full(len(pixels), side), np.zeros(len(pixels)))
            for side, pixels in enumerate(rails.diamonds)
        ]
    )
    # Diamonds divide the playing length into eight and the width into four, so each also measures the nearer end.
    places_mm, along = table.camera.locate(diamonds.pixels, NOSE_HEIGHT_MM), (diamonds.sides + 1) % 4
    ends = np.where((places_mm * OUTWARD[along]).sum(-1) > 0, along, (along + 2) % 4)
    steps = -table.beyond_mm(places_mm, ends) / (table.length_mm / 8)
    is_inside = steps > -DIAMOND_REACH
    on_step = is_inside & (np.abs(steps - np.rint(steps)) < DIAMOND_REACH)
    in_step, astray = (np.bincount(ends[each], minlength=4) for each in (on_step, is_inside & ~on_step))
    is_out_of_step = bool((astray > np.maximum(in_step, 2)).any())
    parts = [rails.noses, rails.edges, diamonds.only(on_step), replace(diamonds, sides=ends).only(on_step)]
    points, kinds = LinePoints.joined(parts), np.repeat(np.arange(4), [len(part.sides) for part in parts])
    all_steps = np.zeros(len(kinds))
    all_steps[kinds == SPACING] = np.rint(steps[on_step])
    px_per_mm = table.pixels_per_mm_across(table.camera.locate(points.pixels, NOSE_HEIGHT_MM), points.sides)
    sigmas_mm = np.sqrt(SIGMAS_MM[kinds] ** 2 + (SIGMA_PX / px_per_mm) ** 2 + points.sigmas_mm**2)
    is_clear = points.sigmas_mm < np.maximum(CLEAR_MM, CLEAR_PX / px_per_mm)
    return _Evidence(points.pixels, points.sides, kinds, all_steps, sigmas_mm, px_per_mm, is_clear, is_out_of_step)


def _agreeing_shares(table: Table, evidence: _Evidence, misses_mm: Array) -> Array:
    """Kinds × sides: how much of what could be there was seen clearly, and lies where the fit has it."""
    agrees = evidence.is_clear & (np.abs(misses_mm) < AGREES_SIGMAS * evidence.sigmas_mm)
    counts = np.bincount(4 * evidence.kinds + evidence.sides, agrees, 16).reshape(4, 4)
    stations = 2 * (np.abs(OUTWARD[::-1]) @ table.half_mm) / LinePoints.STEP_MM
    return np.asarray(np.minimum(counts / [stations, stations, *MOST_DIAMONDS], 1))


def _judged(evidence: _Evidence, misses_mm: Array, shares: Array, side: int) -> tuple[float, bool]:
    """How far this side's nose is likely to be out, and whether enough kinds of evidence vouch for it.

    Each kind is one witness, however many points it has: they all lie on the same wrong line, or none does.
    """
    owns = [(evidence.sides == side) & (evidence.kinds == kind) & evidence.is_clear for kind in range(4)]
    seen = [kind for kind, own in enumerate(owns) if own.sum() >= FEWEST_POINTS[kind]]
    misses, sigmas = (
        np.array([np.median(each[owns[kind]]) for kind in seen]) for each in (abs(misses_mm), evidence.sigmas_mm)
    )
    witnesses, fewest = np.count_nonzero(shares >= WITNESS_SHARE), 2
    if NOSE in seen and misses[0] > AGREES_SIGMAS * sigmas[0]:  # one that faces away is only guessed at
        witnesses, fewest = np.count_nonzero(shares[EDGE:] >= WITNESS_SHARE), 3
    if witnesses < fewest:
        return float(misses.max(initial=UNSEEN_SIDE_MM / 2)), False
    return float(np.sqrt((1 + np.sum((misses / sigmas) ** 2)) / np.sum(sigmas**-2.0))), True


def _is_cut_off(table: Table, evidence: _Evidence) -> bool:
    noses = np.bincount(evidence.sides[(evidence.kinds == NOSE) & evidence.is_clear], minlength=4)
    return has_side_at_border(table) and int(np.sum(noses * LinePoints.STEP_MM > table.width_mm / 2)) >= 2


def has_side_at_border(table: Table) -> bool:
    """Of the picture, or beyond it."""
    edges = table.camera.project(table.outline_mm(table.cushion_mm)[:-1].reshape(4, -1, 2), NOSE_HEIGHT_MM)
    size = table.camera.lens.size
    return bool(within(edges, size, margin_px=AT_THE_BORDER * max(size)).mean(1).min() < WITNESS_SHARE)


def _has_pockets(table: Table, pockets: list[Array]) -> bool:
    usual_mm = np.vstack([CORNERS, (0, -1), (0, 1)]) * (table.half_mm + table.cushion_mm / 2)
    found_mm = table.camera.locate(np.concatenate(pockets), NOSE_HEIGHT_MM)
    gaps_mm = np.linalg.norm(usual_mm[:, None] - found_mm, axis=-1).min(1, initial=np.inf)
    return bool(np.count_nonzero(gaps_mm < POCKET_REACH_MM) >= FEWEST_POCKETS)
