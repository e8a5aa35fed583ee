"""ReverseStatusChecker on the public boards. Right answers come first, then recursion."""

from typing import Any

from board_case import Case
from board_trials import try_boards
from pa3.controller.reverse_status_checker import ReverseStatusChecker
from pa3.game import Board, Tile
from public_cases import CONTRAST, LARGE, REVERSE, SMALL

from grader.testing import assert_recursive


def test_small_public_boards() -> None:
    try_boards(ReverseStatusChecker, [case for case in REVERSE if len(case.layout) < 100])


def test_large_public_boards() -> None:
    try_boards(ReverseStatusChecker, [case for case in REVERSE if len(case.layout) >= 100])


def test_recursion_does_the_work() -> None:
    def check(case: Case) -> object:
        board = Board.from_text(case.layout.text)
        tile: Any = board.get_tile(*case.start)
        return ReverseStatusChecker(board).check(tile)

    assert_recursive(
        lambda: check(SMALL),
        lambda: check(LARGE),
        watch=[Board.get_adjacent, Board.are_attached, Board.get_attached, Tile.get_number],
        contrast=lambda: check(CONTRAST),
        sizes=(len(SMALL.layout), len(LARGE.layout)),
        unit="tiles",
    )
