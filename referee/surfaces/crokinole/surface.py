"""The crokinole board: calibrating it, and drawing it."""

from collections.abc import Sequence

import numpy as np

from calibration.arrays import Array, Picture
from calibration.board import Board, find_board, fit_board
from calibration.board.model import HOLE_RADIUS_MM, PEG_RADIUS_MM, directions, full_turn
from calibration.camera import Camera, Lens
from calibration.pictures import median_picture
from messages import Message
from referee.surfaces.crokinole.discs import FlickCall
from referee.surfaces.crokinole.inspection import inspect_board
from referee.surfaces.crokinole.rejoining import Rejoiner
from referee.surfaces.diagram import Layout, Piece, shape
from referee.surfaces.surface import Inspection, Splice
from vision.discs.outline import DISC_HEIGHT_MM, DISC_RADIUS_MM
from vision.discs.scene import BoardScene
from vision.events import Contact
from vision.video.frames import Frame

DITCH_AND_RAIL_MM = 46.0
RAIL, DITCH, WOOD, INK, HOLE = "#4a3326", "#7b6555", "#dcb47e", "#6b4a2e", "#94703f"
UNKNOWN_COLOUR = "#8b8f96"
USUAL_PEGS_MM = tuple((x, y) for x, y in (101.6 * directions(full_turn(8) + np.pi / 8)).round(1).tolist())


class CrokinoleBoard:
    title = Message("surface.crokinole")
    handles_help = Message("fit.ring_help")
    first_handles: tuple[tuple[float, float], ...] = ((0.5, 0.2), (0.7, 0.5), (0.5, 0.8), (0.3, 0.5), (0.5, 0.5))
    lengths_mm: tuple[float, ...] = ()
    is_wooden = True
    plain_scene = BoardScene(
        Board(Camera.overhead(1300.0), pegs_mm=USUAL_PEGS_MM, quadrant_lines_deg=(45, 135, 225, 315))
    )

    def find(self, median: Picture, pictures: list[Picture], length_mm: float | None) -> BoardScene:
        return BoardScene(find_board(median))

    def fitted(
        self, pictures: list[Picture], handles: Array, length_mm: float | None, lens: Lens | None = None, *, snap: bool
    ) -> BoardScene:
        return BoardScene(fit_board(median_picture(pictures), handles, lens, snap=snap))

    def handles_mm(self, scene: BoardScene) -> Array:
        return np.pad(directions(full_turn(4)) * scene.board.starting_line.radius_mm, ((0, 1), (0, 1)))

    def length_mm(self, scene: BoardScene) -> None:
        return None

    def resized(self, scene: BoardScene, length_mm: float) -> BoardScene:
        return scene

    def swatches(self, scene: BoardScene) -> dict[str, str]:
        return {}  # the colours are learnt from the first discs that are shot

    def with_colour(self, scene: BoardScene, piece: str, frame: Frame, pixel: tuple[float, float]) -> BoardScene:
        return scene

    def inspect(self, picture: Picture, scene: BoardScene) -> Inspection:
        return inspect_board(picture, scene)

    def splice(self) -> Splice:
        return Rejoiner().joined

    def layout(self, scene: BoardScene) -> Layout:
        board, half_mm = scene.board, scene.board.edge_mm + DITCH_AND_RAIL_MM
        quadrant_line = f"M{board.rings[1].radius_mm:.0f} 0H{board.starting_line.radius_mm:.0f}"
        lines = [shape("circle", r=ring.radius_mm) for ring in board.rings]
        lines += [shape("path", d=quadrant_line, transform=f"rotate({each:.0f})") for each in board.quadrant_lines_deg]
        fills = (half_mm - 1, RAIL), (half_mm - 12, DITCH), (board.edge_mm, WOOD), (HOLE_RADIUS_MM, HOLE)
        shapes = [
            *(shape("circle", r=radius_mm, fill=colour) for radius_mm, colour in fills),
            shape("g", *lines, fill="none", stroke=INK, stroke_width=2.5),
            *(shape("circle", cx=x, cy=y, r=PEG_RADIUS_MM, fill=RAIL) for x, y in board.pegs_mm),
        ]
        return Layout(shapes, (half_mm, half_mm), scene.camera.right_bearing_deg, DISC_RADIUS_MM, DISC_HEIGHT_MM)

    def pieces(self, call: FlickCall | None, scene: BoardScene, side_colours: Sequence[str]) -> list[Piece]:
        if call is None:
            return []
        flick, lying = call.shot, {each.disc.id: each for each in (*call.to_lift, *call.discs)}
        sides = {flick.disc: call.side} | {disc.id: call.side_of_colour(disc.colour) for disc in flick.before}
        sides |= {name: each.side for name, each in lying.items()}
        starts_mm = {flick.disc: flick.origin_mm} | {disc.id: disc.place_mm for disc in flick.before}
        counting = [*call.discs, *(each for each in call.to_lift if each.disc.in_hole and call.twenties[each.side])]
        labels = {each.disc.id: str(each.value) for each in counting}
        return [
            Piece(
                name,
                UNKNOWN_COLOUR if side is None else side_colours[side],
                starts_mm.get(name),
                lying[name].disc.place_mm if name in lying else None,
                labels.get(name, "×"),
                out=name not in labels,
            )
            for name, side in sides.items()
        ]

    def numbered_contacts(self, call: FlickCall) -> Sequence[Contact]:
        return ()
