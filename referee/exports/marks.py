"""What a diagram and a video both draw of a shot."""

import math
from collections.abc import Sequence

from vision.events import Contact, Point, Shot

CROWDED_MM = 70.0  # labels nearer than this would cover each other


def course_mm(shot: Shot, piece: str, until_s: float = math.inf) -> list[Point]:
    """Where a piece has been. Its contacts fall between the pictures, and give its trail sharp corners."""
    passed = [
        each
        for trail in shot.trails
        if trail.piece == piece
        for each in zip(trail.times_s, trail.points_mm, strict=True)
    ]
    corners = [(contact.time_s, contact.place_mm) for contact in shot.contacts if contact.piece == piece]
    return [place_mm for time_s, place_mm in sorted(passed + corners, key=lambda each: each[0]) if time_s <= until_s]


def order_labels(contacts: Sequence[Contact]) -> list[tuple[Point, str]]:
    """Numbers the contacts from 1. Those in one place share a label, such as "2,3"."""
    numbers: dict[Point, list[str]] = {}
    for number, contact in enumerate(contacts, start=1):
        near = (place_mm for place_mm in numbers if math.dist(place_mm, contact.place_mm) < CROWDED_MM)
        numbers.setdefault(next(near, contact.place_mm), []).append(str(number))
    return [(place_mm, ",".join(each)) for place_mm, each in numbers.items()]
