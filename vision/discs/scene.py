"""A calibrated crokinole board, as the shared pipeline takes it."""

from dataclasses import dataclass

from calibration.arrays import Array, Picture
from calibration.board import Board, refit_board
from calibration.camera import Camera
from messages import Message
from vision.discs.outline import DISC_RADIUS_MM
from vision.events import Point
from vision.scene import Watcher


@dataclass(frozen=True)
class BoardScene:
    """The discs' colours are no part of it: they are learnt in play, so one calibration serves every set."""

    board: Board

    @property
    def camera(self) -> Camera:
        return self.board.camera

    @property
    def piece_mm(self) -> float:
        return 2 * DISC_RADIUS_MM

    @property
    def quickest_shot_s(self) -> float:
        return 1.1  # a natural disc in the hole hardly shows, nor does any in the near ditch

    @property
    def least_step_s(self) -> float:
        return 0.025  # every other frame at 50 or 60 a second

    @property
    def error_mm(self) -> float:
        return self.board.error_mm

    @property
    def is_confirmed(self) -> bool:
        return self.board.is_confirmed

    def lines_mm(self) -> list[Array]:
        return self.board.lines_mm()

    def camera_in(self, picture: Picture) -> Camera:
        return refit_board(picture, self.board).camera

    def doubts(self) -> list[Message]:
        return []

    def has_pieces_in(self, picture: Picture) -> bool:
        return True

    def side_at(self, place_mm: Point) -> str | None:
        return None

    def watcher(self) -> Watcher:
        from vision.discs.watcher import BoardWatcher  # which a photo, or a match on a table, need not load

        return BoardWatcher(self.board)
