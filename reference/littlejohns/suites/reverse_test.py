"""ReverseStatusChecker on the public boards, in steps from the easiest. Recursion comes last."""

from typing import Any

from board_case import Case
from board_trials import try_boards
from pa3.controller.reverse_status_checker import ReverseStatusChecker
from pa3.game import Board, Tile
from public_cases import CONTRAST, LARGE, SMALL, cases_of

from grader.testing import assert_recursive


def test_one_play() -> None:
    """One play"""
    try_boards(ReverseStatusChecker, cases_of("game00.txt"))


def test_line() -> None:
    """A line"""
    try_boards(ReverseStatusChecker, cases_of("game02.txt"))


def test_branches() -> None:
    """Branches"""
    try_boards(ReverseStatusChecker, cases_of("game01.txt", "game03.txt"))


def test_ring() -> None:
    """A ring"""
    try_boards(ReverseStatusChecker, cases_of("game05.txt"))


def test_blocks() -> None:
    """Full blocks"""
    try_boards(ReverseStatusChecker, cases_of("game04.txt", "game06.txt"))


def test_large_boards() -> None:
    """Large boards"""
    try_boards(ReverseStatusChecker, cases_of("game07.txt", "game08.txt"))


def test_recursion_does_the_work() -> None:
    """Recursion does the work"""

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
