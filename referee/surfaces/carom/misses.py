"""Why a stroke made no carom, in a player's words. Pure."""

import math
from collections.abc import Iterator
from itertools import pairwise

from messages import Message, Text, joined
from referee.match.trajectories import trajectory, trajectory_mm
from referee.surfaces.carom.positions import DIAMETER_MM
from referee.surfaces.carom.strokes import deciding_contacts
from vision.balls.events import BALLS, CUSHION, Stroke, named
from vision.events import Contact

LAST_STRETCH_MM = 30.0  # gives the direction in which a ball stopped
IN_MILLIMETRES_MM = 50.0
AWAY_MM = 30.0  # a ball that came no nearer than it began was never on its way


def why_missed(stroke: Stroke) -> Text | None:
    """None if it made a carom, or was not seen whole."""
    own = stroke.cue_ball
    hits = [contact for contact in stroke.contacts if contact.partner_of(own) in BALLS]
    unhit = [ball for ball in BALLS if ball != own and not any(hit.partner_of(own) == ball for hit in hits)]
    if not (unhit and stroke.start_seen and stroke.end_seen):
        return None
    since_s = hits[0].time_s if hits else stroke.start_s
    nearest = min(
        filter(None, (_nearest(stroke, ball, since_s) for ball in unhit)), default=None, key=lambda each: each[0]
    )
    kiss = Message("miss.kiss") if hits and _is_kissed(stroke, hits, nearest[1] if nearest else stroke.end_s) else None
    return joined((kiss, nearest and nearest[2])) if kiss or nearest else None


def cushions_taken(stroke: Stroke) -> Text | None:
    """The cue ball's, up to the second ball, as in "long, short, long"."""
    (half_x, half_y), taken = stroke.half_mm, []
    for contact in deciding_contacts(stroke):
        if half_x and contact.partner_of(stroke.cue_ball) == CUSHION:
            x, y = contact.place_mm
            taken.append(Message("miss.long" if half_y - abs(y) < half_x - abs(x) else "miss.short"))
    return Message("miss.cushions", sides=joined(taken)) if taken else None


def _is_kissed(stroke: Stroke, hits: list[Contact], until_s: float) -> bool:
    """The first ball came back on the cue ball, or knocked the second away before the cue ball got there."""
    others = (each for each in stroke.contacts if each.other != CUSHION and not each.partner_of(stroke.cue_ball))
    return len(hits) > 1 or any(each.time_s < until_s for each in others)


def _nearest(stroke: Stroke, ball: str, since_s: float) -> tuple[float, float, Message] | None:
    """The narrowest gap to that ball, its time, and its description."""
    gaps = list(_gaps(stroke, ball, since_s))
    if not gaps:
        return None
    gap_mm, time_s = min(gaps)
    if gap_mm >= gaps[-1][0] and (short_mm := _short_by_mm(stroke, ball)) is not None:
        return gap_mm, time_s, Message("miss.stopped", ball=named(ball), length=_length(short_mm))
    if gap_mm >= gaps[0][0] > AWAY_MM:
        return gap_mm, time_s, Message("miss.away", ball=named(ball))
    measured = (each.gap_mm for each in stroke.near_misses if each.other == ball and each.time_s >= since_s)
    gap_mm = min(measured, default=gap_mm)
    return gap_mm, time_s, Message("miss.passed", ball=named(ball), length=_length(gap_mm))


def _gaps(stroke: Stroke, ball: str, since_s: float) -> Iterator[tuple[float, float]]:
    """For each step of the cue ball, with its time."""
    way, other = trajectory(stroke, stroke.cue_ball), trajectory(stroke, ball)
    for (from_s, from_mm), (to_s, to_mm) in pairwise(each for each in way if each[0] >= since_s and other):
        while len(other) > 1 and other[1][0] <= (from_s + to_s) / 2:
            del other[0]
        step, apart = complex(*to_mm) - complex(*from_mm), complex(*other[0][1]) - complex(*from_mm)
        share = min(max((apart / step).real, 0), 1) if step else 0
        yield abs(apart - share * step) - DIAMETER_MM, to_s


def _short_by_mm(stroke: Stroke, ball: str) -> float | None:
    """None if it would not have hit that ball had it rolled on."""
    *way, rest = (complex(*each) for each in trajectory_mm(stroke, stroke.cue_ball))
    earlier = next((each for each in reversed(way) if abs(rest - each) > LAST_STRETCH_MM), way[0])
    if earlier == rest:
        return None
    ahead = (complex(*trajectory_mm(stroke, ball)[-1]) - rest) * abs(rest - earlier) / (rest - earlier)
    if ahead.real <= 0 or abs(ahead.imag) >= DIAMETER_MM:
        return None
    return ahead.real - math.sqrt(DIAMETER_MM**2 - ahead.imag**2)


def _length(length_mm: float) -> Message:
    if length_mm < IN_MILLIMETRES_MM:
        return Message("miss.millimetres", length=max(round(length_mm), 1))
    return Message("miss.centimetres", length=round(length_mm / 10))
