"""Strokes that are drawn by hand, so that their physics is not the simulation's own."""

from dataclasses import replace

import numpy as np

from referee.games.libre import is_point
from referee.surfaces.carom.coaching import suggestion_for
from referee.surfaces.carom.strokes import carom_in
from vision.balls.events import Stroke
from vision.events import Contact, Trail

TIMES_S = np.arange(0, 4, 1 / 30)


def rolling(from_mm, velocity, from_s=0.0):
    """At a steady braking, until it stops."""
    spans_s = np.clip(TIMES_S - from_s, 0, abs(velocity) / 90)
    return from_mm + velocity * spans_s * (1 - 45 * spans_s / abs(velocity))


def thin_hit(yellow_mm):
    """White rolls along the table and grazes red."""
    coming = rolling(-600 + 0j, 340 + 0j)
    hit = np.searchsorted(coming.real, -418)
    speed, normal = 340 - 90 * TIMES_S[hit], np.exp(1j * np.radians(73))
    red_mm, pushed = coming[hit] + 61.5 * normal, 5 / 7 * speed * normal.real * normal
    white = np.where(TIMES_S[hit] > TIMES_S, coming, rolling(coming[hit], speed - pushed, TIMES_S[hit]))
    ways = {"white": white, "red": rolling(red_mm, pushed, TIMES_S[hit]), "yellow": np.full(len(TIMES_S), yellow_mm)}
    trails = tuple(
        Trail(ball, tuple(TIMES_S), tuple(zip(way.real, way.imag, strict=True))) for ball, way in ways.items()
    )
    contact = Contact(TIMES_S[hit], 0, "white", "red", (coming[hit].real, 0))
    return Stroke(start_s=0, end_s=4, cue_ball="white", trails=trails, contacts=(contact,), half_mm=(1150, 575))


def test_a_stroke_that_stopped_short_is_to_be_played_harder():
    advice = suggestion_for(thin_hit(250 - 140j), is_point)
    assert "% harder" in str(advice.text)
    assert carom_in(advice.stroke.contacts, "white")


def test_one_that_passed_on_the_left_is_to_hit_red_thicker():
    assert "mm further left" in str(suggestion_for(thin_hit(-150 - 160j), is_point).text)


def test_nothing_is_drawn_of_a_stroke_that_physics_cannot_explain():
    stroke = thin_hit(250 - 140j)
    wavy = tuple((x, y + 150 * np.sin(x / 60)) for x, y in stroke.trails[0].points_mm)
    advice = suggestion_for(
        replace(stroke, trails=(replace(stroke.trails[0], points_mm=wavy), *stroke.trails[1:])), is_point
    )
    assert (advice.stroke, advice.text.code) == (None, "coaching.not_reproduced")
