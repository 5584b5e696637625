"""A billiard table in play, as some camera sees it."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.pictures import size_of
from calibration.table.table import BALL_RADIUS_MM, CORNERS, LENGTHS_MM, NOSE_HEIGHT_MM, Table
from training.drawing.canvas import PERSON, Canvas, Light, framing
from training.drawing.chance import Chance
from training.drawing.people import draw_limbs, hand_and_arm, player, skin
from training.drawing.sensor import add_graphics, colour_response, photographed
from training.drawing.solids import Ball, Limb
from training.drawing.table_surface import Build, TableSurface
from training.drawing.textures import room
from vision.detection.balls import KINDS, radii_px


@dataclass(frozen=True, eq=False)
class DrawnTable:
    picture: Picture
    table: Table
    build: Build
    balls_mm: Array
    kinds: Array  # of each ball, as an index into KINDS
    seen_shares: Array
    covered: Array  # a mask of what people, balls and graphics hide
    people: Array  # a mask, without their cues


def draw_table(chance: Chance) -> DrawnTable:
    table, light = any_table(chance), Light.random(chance)
    build, camera = Build.random(chance, table), table.camera
    balls_mm = _places(chance, table)
    kinds = chance.rng.choice(len(KINDS), len(balls_mm), p=(0.3, 0.3, 0.32, 0.08))
    limbs = _players(chance, table, balls_mm)
    canvas = Canvas(camera, light, room(chance, camera.lens.size[::-1], [build.cloth * chance(0.4, 1)]))
    surface = TableSurface(chance, build)
    surface.draw_bed(canvas, balls_mm, limbs)
    surface.draw_rails(canvas)
    for n in np.argsort(-np.linalg.norm(balls_mm - camera.position_mm[:2], axis=1)).tolist():
        smear_px = chance.count(2, 12) * chance.odds(0.06)
        hidden = behind_near_nose(canvas, table, balls_mm[n])
        any_ball(chance, KINDS[kinds[n]], build.cloth).draw(canvas, balls_mm[n], n + 1, smear_px)
        if hidden:
            canvas.blend(*hidden)
    draw_limbs(chance, canvas, limbs)
    add_graphics(chance, canvas)

    picture = photographed(chance, canvas, chance(0.42, 1), colour_response(chance))
    masks = (
        cv2.resize(mask.astype(np.float32), size_of(picture)) for mask in (canvas.owners != 0, canvas.owners == PERSON)
    )
    seen_shares = canvas.seen_shares(len(balls_mm))
    return DrawnTable(picture, table.seen_at(size_of(picture)), build, balls_mm, kinds, seen_shares, *masks)


def any_table(chance: Chance) -> Table:
    length_mm = chance.pick(LENGTHS_MM)
    half_mm = np.array([length_mm / 2, length_mm / 4])
    if chance.odds(0.4):  # on the ceiling
        position_mm = np.append(chance.scatter(chance.log(60, 600)), length_mm * chance.log(0.6, 1.8))
    else:
        way = chance.pick([np.array([1.0, 0]), np.array([0, 1.0]), chance.way()]) + chance.scatter(0.08)
        back_mm = chance.log(450, 3200)
        level_mm = way * (np.min(half_mm / np.abs(way)) + back_mm)
        position_mm = np.append(level_mm, max(np.hypot(*level_mm) * np.tan(np.radians(chance.log(12, 55))), 620))
    roll = chance.pick([0, 0, 0, np.pi / 2, -np.pi / 2]) + chance(-0.1, 0.1)
    if position_mm[2] > 1.5 * np.hypot(*position_mm[:2]):
        roll = chance.pick([0, np.pi / 2]) + np.arctan2(position_mm[0], -position_mm[1]) + chance(-0.1, 0.1)
    camera = framing(chance, position_mm, CORNERS * (half_mm + chance(40, 240)), 1250, roll)
    return Table(camera, length_mm, chance(42, 60) if chance.odds(0.8) else chance(32, 72))


def _places(chance: Chance, table: Table) -> Array:
    """Many more balls than a game has, so that one scene teaches more. They gather at cushions and at each other."""
    room_mm, places_mm = table.half_mm - BALL_RADIUS_MM, np.empty((0, 2))
    for _ in range(chance.count(6, 30)):
        place_mm = chance.rng.uniform(-1.2, 1.2, 2) * room_mm
        if len(places_mm) and chance.odds(0.4):
            away = places_mm[-1] - table.camera.position_mm[:2]
            way = chance.way() if chance.odds(0.3) else away / np.hypot(*away) + chance.scatter(0.15)
            place_mm = places_mm[-1] + way * chance.log(62, 220)
        place_mm = place_mm.clip(-room_mm, room_mm)
        if (np.linalg.norm(places_mm - place_mm, axis=1) >= 2 * BALL_RADIUS_MM).all():
            places_mm = np.vstack([places_mm, place_mm])
    return np.asarray(places_mm[radii_px(table.camera, places_mm) < 60])


def any_ball(chance: Chance, kind: str, cloth: Array) -> Ball:
    """Under some lamps red looks orange or pink, and yellow looks orange or peach."""
    colour = {
        "white": chance.colour((35, 70), (0, 0.3), (0.72, 1.2)),
        "yellow": chance.colour(
            chance.pick([(26, 45), (38, 60)]), (0.45, 1) if chance.odds(0.4) else (0.8, 1), (0.75, 1.15)
        ),
        "red": chance.pick(
            [chance.colour((-20, 8), (0.5, 1), (0.45, 1.1)), chance.colour((0, 27), (0.55, 1), (0.8, 1.2))]
        ),
        "other": chance.pick([chance.black(), chance.colour((95, 300), (0.5, 1), (0.2, 0.8))]),
    }[kind]
    turn = cv2.Rodrigues(chance.scatter(2, 3))[0]
    marks = np.vstack([turn, -turn])[: chance.pick([0, 0, 2, 6, 6])]
    mark_colour = chance.white() if kind in ("red", "other") else chance.colour((-10, 10), (0.6, 1), (0.1, 0.8))
    return Ball(
        BALL_RADIUS_MM, colour, chance.log(0.1, 1.2), cloth, chance(0.1, 1), marks, mark_colour, chance(0.08, 0.24)
    )


def behind_near_nose(canvas: Canvas, table: Table, place_mm: Array) -> tuple[tuple[slice, slice], Array, Array] | None:
    """The part of a cushion that stands between the camera and this ball, to be painted again over it."""
    camera = canvas.camera
    window = canvas.window(camera.project(place_mm, BALL_RADIUS_MM)[None], 2 * float(radii_px(camera, place_mm)))
    if window is None:
        return None
    near_mm = (canvas.places_mm(NOSE_HEIGHT_MM, window) * np.sign(camera.position_mm[:2])) - table.half_mm
    shares = ((near_mm > 0) & (np.abs(camera.position_mm[:2]) > table.half_mm)).any(-1) & (canvas.owners[window] == 0)
    return window, canvas.colours[window].copy(), shares.astype(np.float32)


def _players(chance: Chance, table: Table, balls_mm: Array) -> list[Limb]:
    limbs = []
    for _ in range(chance.pick([0, 1, 1, 2]) * bool(len(balls_mm))):
        back = chance.way()
        limbs += player(chance, chance.row(balls_mm) + back * chance.log(35, 200), back)
    if chance.odds(0.3):
        tip_mm = chance.row(table.outline_mm(-chance(0, 200)))
        limbs += hand_and_arm(chance, tip_mm, tip_mm / np.hypot(*tip_mm), skin(chance), NOSE_HEIGHT_MM)
    if len(balls_mm) and chance.odds(0.35):  # setting a ball
        back = chance.way()
        limbs += hand_and_arm(chance, chance.row(balls_mm) + back * chance(-30, 35), back, skin(chance), chance(10, 50))
    return limbs
