"""Half a round of crokinole, with hands that place each disc and lift those that are out."""

import cmath
import itertools
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.films.flick import BRAKING_MM_S2, TICK_S, Flick, Name, Places
from benchmarks.films.studio import LOWEST_DEG, Piece, Studio, shifted, xy
from calibration.arrays import Array
from calibration.board.model import Board
from training.drawing.board_surface import RADII_MM, SURFACE, Surround, surface_colour, surface_texture, with_glare
from training.drawing.boards import any_board, any_peg, disc_kinds, draw_hole
from training.drawing.canvas import Canvas, Light
from training.drawing.chance import Chance
from training.drawing.people import hand_and_arm, skin
from training.drawing.sensor import colour_response, exposed
from training.drawing.solids import Cylinder, Limb
from training.drawing.textures import room

SHOTS = 12
REACH_S, REACH_MM = 0.45, 750.0  # of a hand that comes or goes


def film(path: Path, seed: int) -> dict:
    game = _Game(path, seed)
    game.wait(2.5)
    shots = [game.shoot((n % 2, n)) for n in range(SHOTS)]
    game.wait(1.5)
    game.studio.close()
    return {"game": "crokinole", "players": 2, "shots": shots}


class _Game:
    def __init__(self, path: Path, seed: int) -> None:
        self._seed, self._lying = seed, Places()
        self._chance = chance = Chance(2, seed)
        response = colour_response(chance)
        self._board, self._canvas, self._kinds, self._peg = _set(chance, response)
        self.studio = Studio(chance, self._canvas, response, path)
        seat = np.radians(chance.pick(self._board.quadrant_lines_deg) + 45)
        self._seats, self._skins = (seat, seat + np.pi), (skin(chance), skin(chance))

    def wait(self, seconds: float) -> None:
        self.studio.take(seconds, lambda _: (self._pieces(self._lying), []))

    def shoot(self, disc: Name) -> dict:
        """Gives the shot's label."""
        side, aim_s, stay_s = disc[0], REACH_S + self._chance(0.5, 1.2), self._chance(0.1, 0.8)
        flick, start_s = self._flick(disc), self.studio.time_s + aim_s
        back, origin_mm = -flick.velocity / abs(flick.velocity), flick.before_mm[disc]

        def scene(time_s: float) -> tuple[list[Piece], list[Limb]]:
            away = max(REACH_S - time_s, time_s - aim_s - stay_s, 0) / REACH_S
            if time_s < aim_s:
                carried = {disc: origin_mm + back * REACH_MM * away**2} if away < 0.2 else {}
                return self._pieces(self._lying | carried), self._hand(side, origin_mm + back * 27, back, away)
            ticks = (time_s - aim_s + self.studio.shutter_s * np.linspace(0, 1, 24)) / TICK_S
            moments = [flick.path[min(int(tick), len(flick.path) - 1)] for tick in ticks]
            return self._pieces(*moments), self._hand(side, origin_mm + back * 15, back, away)

        self.studio.take(aim_s + max(len(flick.path) * TICK_S + self._chance(0.5, 1.2), stay_s + REACH_S), scene)
        self._lying = dict(flick.path[-1])
        values = {name: flick.value(name) for name in self._lying}
        for name in (name for name, value in values.items() if value in (0, 20)):
            self._lift(name, side)
        twenties = [sum(value == 20 and name[0] == each for name, value in values.items()) for each in (0, 1)]
        discs = [{"side": name[0], "value": values[name]} for name in self._lying]
        return {"start": start_s, "side": side, "valid": flick.is_valid, "twenties": twenties, "discs": discs}

    def _flick(self, disc: Name) -> Flick:
        """At an opposing disc if there is one, and else at the hole. No close call is played, and few fouls."""
        chance, radius_mm = self._chance, self._kinds[0].radius_mm
        opposing_mm = [place_mm for name, place_mm in self._lying.items() if name[0] != disc[0]]
        while True:
            origin_mm = cmath.rect(self._board.starting_line.radius_mm, self._seats[disc[0]] + chance(-0.7, 0.7))
            aim_mm = chance.pick(opposing_mm or [0j]) + complex(*chance.scatter(11)) - origin_mm
            force = chance.log(1.1, 3) if opposing_mm else chance(0.88, 1.15)
            velocity = force * aim_mm * (2 * BRAKING_MM_S2 / abs(aim_mm)) ** 0.5
            if all(abs(origin_mm - each) > 3 * radius_mm for each in self._lying.values()):
                flick = Flick(self._board, radius_mm, self._lying | {disc: origin_mm}, disc, velocity)
                if not flick.is_close and (flick.is_valid or chance.odds(0.4)):
                    return flick

    def _lift(self, name: Name, side: int) -> None:
        hand = partial(self._hand, side, self._lying[name], cmath.rect(1, self._seats[side]), lift_mm=10)
        self.studio.take(REACH_S + 0.2, lambda time_s: (self._pieces(self._lying), hand(1 - time_s / REACH_S)))
        del self._lying[name]
        self.studio.take(REACH_S + 0.4, lambda time_s: (self._pieces(self._lying), hand(time_s / REACH_S)))

    def _hand(self, side: int, tip_mm: complex, back: complex, away: float, lift_mm: float = 0.0) -> list[Limb]:
        limbs = hand_and_arm(Chance(self._seed, side), xy(tip_mm), xy(back), self._skins[side], lift_mm)
        return shifted(limbs, max(away, 0) ** 2 * np.append(xy(back) * REACH_MM, 120)) if away < 1 else []

    def _pieces(self, *moments: Places) -> list[Piece]:
        paths_mm = {name: [each[name] for each in moments if name in each] for name in moments[0]}
        discs = [self._piece(self._kinds[side], path_mm) for (side, _), path_mm in paths_mm.items()]
        return discs + [self._piece(self._peg, [complex(*each)]) for each in self._board.pegs_mm]

    def _piece(self, kind: Cylinder, path_mm: list[complex]) -> Piece:
        kind = kind if path_mm[0] else replace(kind, height_mm=kind.height_mm - 5)  # in the hole
        return Piece(
            lambda at: kind.draw(Chance(0), self._canvas, at), xy(np.array(path_mm)).T, kind.radius_mm, kind.height_mm
        )


def _set(chance: Chance, response: Array) -> tuple[Board, Canvas, list[Cylinder], Cylinder]:
    boards = (any_board(chance) for _ in itertools.count())
    board = next(each for each in boards if each.camera.elevation_deg > LOWEST_DEG and len(each.pegs_mm) == 8)
    wood = surface_colour(chance)
    sets = (disc_kinds(chance, wood)[:2] for _ in itertools.count())
    kinds = next(each for each in sets if _are_two_colours(each, response))
    canvas = Canvas(board.camera, Light.random(chance), room(chance, board.camera.lens.size[::-1], [wood]))
    surround = Surround(chance, board, wood)
    surround.draw_ditch(chance, canvas, chance.pick([chance.black(), chance.timber(), wood * chance(0.6, 1)]))
    texture = with_glare(chance, surface_texture(chance, board, wood), np.ones(SURFACE.shape, np.float32))
    canvas.lay(SURFACE, texture, cv2.convertScaleAbs(np.clip(board.edge_mm - RADII_MM, 0, 1), alpha=255), 0.0)
    draw_hole(chance, canvas, wood, kinds, None)
    surround.draw_rail(chance, canvas)
    return board, canvas, kinds, any_peg(chance, wood)


def _are_two_colours(kinds: list[Cylinder], response: Array) -> bool:
    """To this camera. Nobody plays with sides that look alike."""
    one, other = exposed(np.array([[each.top for each in kinds]]), response)[0].astype(float)
    return bool(np.linalg.norm(one - other) > 0.25 * max(np.linalg.norm(one), np.linalg.norm(other)))
