# Name: Sample Rules
# Login: breaks_design_rules
# Lecture: 1
# Lab section: 301
"""The rules and the state of one Knight's Tour."""

from grid import Grid
from square import Square

JUMPS = (
    (2, 1),
    (1, 2),
    (-1, 2),
    (-2, 1),
    (-2, -1),
    (-1, -2),
    (1, -2),
    (2, -1),
)


class GameBoard:
    """A board with a knight on it, and the squares where it has been."""

    def __init__(self, height: int, width: int) -> None:
        """Make a board with the knight at row 1, column 1."""
        self._grid = Grid(height, width)
        self._row = 1
        self._column = 1
        self.visited = 1
        self._set_knights_square(Square.OCCUPIED)

    def solved(self) -> bool:
        """Return whether the knight has been on every square."""
        squares = self._grid.get_grid_height() * self._grid.get_grid_width()
        return self.visited == squares

    def print(self) -> None:
        """Print the board."""
        self._grid.print_grid()

    def number_of_squares_visited(self) -> int:
        """Return how many squares are visited, counting the knight's own."""
        return self.visited

    def valid_destination(self, row: int, column: int) -> bool:
        """Return whether this is a free square, one jump from the knight."""
        if not 1 <= row <= self._grid.get_grid_height():
            return False
        if not 1 <= column <= self._grid.get_grid_width():
            return False
        if (row - self._row, column - self._column) not in JUMPS:
            return False
        return self._grid.get_square(row, column).get_status() == 0

    def move_still_possible(self) -> bool:
        """Return whether the knight has any valid destination."""
        for up, right in JUMPS:
            if self.valid_destination(self._row + up, self._column + right):
                return True
        return False

    def move_knight(self, row: int, column: int) -> None:
        """Move the knight to a destination that is known to be valid."""
        self._set_knights_square(Square.VISITED)
        self._row = row
        self._column = column
        self._set_knights_square(Square.OCCUPIED)
        self.visited += 1

    def _set_knights_square(self, status: int) -> None:
        self._grid.get_square(self._row, self._column).set_status(status)
