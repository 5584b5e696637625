"""Calibration of a crokinole board."""

from calibration.board.finding import find_board, fit_board, refit_board
from calibration.board.model import Board, Ring

__all__ = ["Board", "Ring", "find_board", "fit_board", "refit_board"]
