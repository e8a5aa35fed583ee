"""GameBoard against the model, from 1x1 to 99x99."""

from functools import partial
from typing import Any

import board_trials as trials
from game_board import GameBoard
from square import Square
from tour_case import Position
from tour_corpus import LONG_TOUR, WALKS
from tour_picture import Scene, draw
from tour_screen import symbols_of

from grader.testing import fail, illustrate


def test_print() -> None:
    ends = [walk[-1:] for walk in WALKS]
    trials.try_walks(GameBoard, ends, partial(trials.drawing, symbols_of(Square)))


def test_number_of_squares_visited() -> None:
    ends = [walk[-1:] for walk in WALKS]
    trials.try_walks(GameBoard, ends, trials.number_of_squares_visited)


def test_valid_destination() -> None:
    trials.try_walks(GameBoard, WALKS, trials.valid_destination)


def test_move_still_possible() -> None:
    trials.try_walks(GameBoard, WALKS, trials.move_still_possible)


def test_solved() -> None:
    ends = [walk[-2:] for walk in (*WALKS, LONG_TOUR)]
    trials.try_walks(GameBoard, ends, trials.solved)


def test_only_a_move_changes_a_board() -> None:
    """It compares a board with itself, so a mistake that another test charges for passes here."""
    position = Position(5, 5, ((1, 1), (2, 3)))
    with illustrate(lambda: draw(Scene(position)), reveal=True):
        board = GameBoard(5, 5)
        at_start = look_at(board)
        board.move_knight(2, 3)
        before = look_at(board)
        if before == at_start:
            fail("move_knight(2, 3) changed nothing.", hint="It must move the knight.")
        board.valid_destination(4, 4), board.move_still_possible(), board.solved()
        if look_at(board) != before:
            fail(
                "Asking the board questions changed it.",
                hint="Only `move_knight` may change the knight's place, the count or a square.",
            )
        other = GameBoard(4, 4)
        other.move_knight(3, 2)
        other.move_knight(4, 4)
        if look_at(board) != before:
            fail(
                "Making a second GameBoard and moving its knight changed this one.",
                hint="Keep the grid, the knight's place and the count in `self`, not in the class.",
            )


def look_at(board: Any) -> tuple[object, ...]:
    drawn, count = trials.printed_by(board), board.number_of_squares_visited()
    return drawn, count, *(board.valid_destination(*place) for place in [(4, 4), (3, 2), (1, 5)])
