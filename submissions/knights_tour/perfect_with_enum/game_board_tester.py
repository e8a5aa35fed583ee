"""Explores every game on some small boards.

Name: Sample Enum
Login: perfect_with_enum
Lecture: 2
Lab section: 312
"""

import time

from game_board import GameBoard


def expect(route, what, wanted, got):
    """Complain about a wrong result."""
    if wanted != got:
        print("MISMATCH after", route, what, "wanted", wanted, "got", got)


def explore(height, width, route):
    """Check the position after a route, and all that can follow it."""
    board = GameBoard(height, width)
    for place in route[1:]:
        board.move_knight(*place)
    row, column = route[-1]
    options = []
    for r in range(row - 2, row + 3):
        for c in range(column - 2, column + 3):
            good = (sorted([abs(r - row), abs(c - column)]) == [1, 2]
                    and 0 < r <= height and 0 < c <= width
                    and (r, c) not in route)
            expect(route, (r, c), good, board.valid_destination(r, c))
            if good:
                options.append((r, c))
    expect(route, "count", len(route), board.number_of_squares_visited())
    expect(route, "solved", len(route) == height * width, board.solved())
    expect(route, "can move", bool(options), board.move_still_possible())
    for place in options:
        explore(height, width, route + [place])


if __name__ == "__main__":
    began = time.perf_counter()
    for size in (1, 1), (2, 2), (3, 3), (3, 4), (4, 3):
        print("== every game on %d x %d ==" % size)
        explore(*size, [(1, 1)])
    print("took", time.perf_counter() - began, "seconds")
