"""Where the pieces of a shot went."""

import math

from vision.events import Point, Shot

SHORTEST_SPAN_S = 0.06  # over less, the error in the strike's time would swamp a speed


def trajectory(shot: Shot, piece: str) -> list[tuple[float, Point]]:
    """Times and places. Its contacts fall between the pictures, and give its trail sharp corners."""
    trails = (trail for trail in shot.trails if trail.piece == piece)
    passed = [each for trail in trails for each in zip(trail.times_s, trail.points_mm, strict=True)]
    corners = [(contact.time_s, contact.place_mm) for contact in shot.contacts if contact.piece == piece]
    return sorted(passed + corners, key=lambda each: each[0])


def trajectory_mm(shot: Shot, piece: str, until_s: float = math.inf) -> list[Point]:
    return [place_mm for time_s, place_mm in trajectory(shot, piece) if time_s <= until_s]


def speed_mm_s(shot: Shot, piece: str) -> int | None:
    """As it set off. None if that was not seen."""
    first_s = min((each.time_s for each in shot.contacts if each.partner_of(piece)), default=math.inf)
    free = [each for each in trajectory(shot, piece) if each[0] <= first_s]
    if not shot.start_seen or len(free) < 2 or free[-1][0] == free[0][0]:
        return None
    from_s, from_mm = free[0]
    to_s, to_mm = next((each for each in free if each[0] >= from_s + SHORTEST_SPAN_S), free[-1])
    return round(math.dist(from_mm, to_mm) / (to_s - from_s))
