"""What the places of the balls say about a stroke. Pure."""

import math

from vision.balls.events import CUSHION, RED, WHITE, YELLOW, Stroke
from vision.events import Point, Trail

DIAMETER_MM = 61.5
MOVED_MM = 30.0  # between two shots. Less may be a knocked camera
BESIDE_SPOT_MM = 182.5  # the cue ball at the break
ON_THE_SPOT_MM, NEAR_THE_SPOT_MM = 12.0, 50.0  # put on a mark, or by eye
FROZEN_MM = 1.0  # no camera can tell a narrower gap from none
NEAR_THE_END_MM = 200.0


def _starts_mm(stroke: Stroke) -> dict[str, Point]:
    return {trail.piece: trail.points_mm[0] for trail in stroke.trails if trail.points_mm and stroke.start_seen}


def may_follow_unseen_shot(stroke: Stroke, earlier: Stroke | None) -> bool:
    """Whether the balls did not lie as the earlier stroke left them."""
    resting_mm = earlier.resting_mm if earlier else {}
    moves_mm = (math.dist(resting_mm[ball], at_mm) for ball, at_mm in _starts_mm(stroke).items() if ball in resting_mm)
    return stroke.follows_break or max(moves_mm, default=0) > MOVED_MM


def is_lag(stroke: Stroke) -> bool:
    """White and yellow set off side by side, to the far cushion and back. One of them may clip red, or fall short."""
    trails = [trail for trail in stroke.trails if trail.piece in (WHITE, YELLOW) and trail.points_mm]
    touching = {ball for each in stroke.contacts if each.other != CUSHION for ball in (each.piece, each.other)}
    if len(trails) < 2 or touching >= {WHITE, YELLOW}:
        return False
    (along, across), (other_along, other_across) = (trail.points_mm[0] for trail in trails)
    are_abreast = along * other_along > 0 and abs(along - other_along) < abs(across - other_across)
    one_returns = any(trail.points_mm[-1][0] * along > 0 for trail in trails)
    return are_abreast and one_returns and all(_goes_up_the_table(each, stroke.half_mm) for each in trails)


def _goes_up_the_table(trail: Trail, half_mm: Point) -> bool:
    along, across = trail.points_mm[0]
    there = (y for x, y in trail.points_mm if x * along < 0 and abs(x) > half_mm[0] - NEAR_THE_END_MM)
    return bool(half_mm[0]) and abs(next(there, math.inf) - across) < half_mm[1]


def off_break_position_mm(stroke: Stroke, cue_ball: str) -> float:
    """How far from its spot the furthest ball lay."""
    starts_mm = _starts_mm(stroke)
    if not (starts_mm.keys() >= {RED, WHITE, YELLOW} and stroke.half_mm[0]):
        return math.inf
    far_mm = math.copysign(stroke.half_mm[0] / 2, starts_mm[RED][0])
    (along, across), other_mm = starts_mm[cue_ball], starts_mm[YELLOW if cue_ball == WHITE else WHITE]
    own_off_mm = math.dist((along, abs(across)), (-far_mm, BESIDE_SPOT_MM))
    return max(math.dist(starts_mm[RED], (far_mm, 0)), math.dist(other_mm, (-far_mm, 0)), own_off_mm)


def frozen_and_played_into(stroke: Stroke) -> str | None:
    """The ball or cushion that the cue ball may have lain against, if it was played straight into that."""
    starts_mm, own = _starts_mm(stroke), stroke.cue_ball
    first = next((contact for contact in stroke.contacts if contact.partner_of(own)), None)
    if not (first and own in starts_mm and stroke.half_mm[0]):
        return None
    other = first.partner_of(own) or CUSHION
    if other == CUSHION:
        clear_mm = min(half - abs(part) for half, part in zip(stroke.half_mm, starts_mm[own], strict=True))
        gap_mm = clear_mm - DIAMETER_MM / 2
    else:
        gap_mm = math.dist(starts_mm[own], starts_mm[other]) - DIAMETER_MM if other in starts_mm else math.inf
    is_at_once = math.dist(first.place_mm, starts_mm.get(first.piece, first.place_mm)) < DIAMETER_MM / 4
    return other if gap_mm < FROZEN_MM and is_at_once else None
