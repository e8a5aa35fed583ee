"""GameBoard on the public walks, one method at a time."""

from functools import partial

import board_trials as trials
from game_board import GameBoard
from public_walks import WALKS
from square import Square
from tour_screen import symbols_of


def test_print() -> None:
    """print() shows the knight and where it has been"""
    trials.try_walks(GameBoard, WALKS, partial(trials.drawing, symbols_of(Square)))


def test_number_of_squares_visited() -> None:
    """number_of_squares_visited() counts"""
    trials.try_walks(GameBoard, WALKS, trials.number_of_squares_visited)


def test_valid_destination() -> None:
    """valid_destination() accepts only jumps to free squares"""
    trials.try_walks(GameBoard, WALKS, trials.valid_destination)


def test_move_still_possible() -> None:
    """move_still_possible() notices dead ends"""
    trials.try_walks(GameBoard, WALKS, trials.move_still_possible)


def test_solved() -> None:
    """solved() is true after a full tour, and only then"""
    trials.try_walks(GameBoard, WALKS, trials.solved)
