"""Finds the boards in what a program printed, whatever else it says."""

import re
from typing import Any

from tour_case import Cells, Symbols

from grader.testing import ask

# A prompt may share a line with the top rule of a grid, but never with a row.
ROW = re.compile(r"^ *(\d{1,2}) \|(.*)\| *$", re.MULTILINE)
RULE = re.compile(r"(?:\+---)+\+")
COLUMN_NUMBERS = re.compile(r" {5}1(?: +\d+)*")


def boards_in(printed: str) -> list[Cells]:
    boards: list[Cells] = []
    rows: Cells = []
    for number, cells in ROW.findall(printed):
        rows.append([cell.strip() for cell in cells.split("|")])
        if int(number) == 1:
            boards.append(rows[::-1])
            rows = []
    return boards


def words_after_board(printed: str) -> list[str]:
    """The lines after the first board, but for those of any board."""
    bottom = next((row for row in ROW.finditer(printed) if int(row[1]) == 1), None)
    lines = RULE.sub("", ROW.sub("", printed[bottom.end() :])).splitlines() if bottom else []
    return [line for line in lines if line.strip() and not COLUMN_NUMBERS.fullmatch(line)]


def symbols_of(square_class: Any) -> Symbols:
    """The student's own symbols if they can be told apart, so a wrong one is charged only once."""

    def read() -> list[str]:
        statuses = square_class.FREE, square_class.OCCUPIED, square_class.VISITED
        return [str(square_class(True, status)).strip() for status in statuses]

    symbols = ask(read, default=[])
    return Symbols(*symbols) if len(set(symbols)) == 3 else Symbols()
