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
    """White and yellow go side by side to the far cushion and back, and touch no ball."""
    if any(contact.other != CUSHION for contact in stroke.contacts):
        return False
    ends = [_end_turned_at(trail, stroke.half_mm) for trail in stroke.trails if trail.piece in (WHITE, YELLOW)]
    return ends in ([1, 1], [-1, -1])


def _end_turned_at(trail: Trail, half_mm: Point) -> int | None:
    """Of a ball that goes along the table, and comes back past its middle."""
    if not (trail.points_mm and half_mm[0]):
        return None
    along, across = zip(*trail.points_mm, strict=True)
    end = 1 if along[-1] < 0 else -1
    reaches = max(end * each for each in along) > half_mm[0] - NEAR_THE_END_MM
    return end if reaches and max(across) - min(across) < half_mm[1] else None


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
