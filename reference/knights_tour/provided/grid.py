"""A rectangle of squares that can draw itself. It is built from your Square class."""

from square import Square

MAX_SIDE = 99


class Grid:
    """Rows and columns count from 1, and (1, 1) is the lower left corner."""

    def __init__(self, height: int, width: int) -> None:
        """Make a grid of free squares. Each side is from 1 to 99."""
        if not (1 <= height <= MAX_SIDE and 1 <= width <= MAX_SIDE):
            raise ValueError(f"A side must be from 1 to {MAX_SIDE}, not {height} by {width}.")
        self._height = height
        self._width = width
        # As on a chessboard, the lower left square is black.
        self._rows = [
            [Square((row + column) % 2 == 1, Square.FREE) for column in range(width)]
            for row in range(height)
        ]

    def get_grid_height(self) -> int:
        """Return the number of rows."""
        return self._height

    def get_grid_width(self) -> int:
        """Return the number of columns."""
        return self._width

    def get_square(self, row: int, column: int) -> Square:
        """Return the square itself, not a copy. Raise IndexError off the grid."""
        if not (1 <= row <= self._height and 1 <= column <= self._width):
            raise IndexError(
                f"There is no square at row {row}, column {column}: the rows are "
                f"1 to {self._height} and the columns are 1 to {self._width}."
            )
        return self._rows[row - 1][column - 1]

    def print_grid(self) -> None:
        """Print the grid, showing each square as its str()."""
        rule = "   " + "+---" * self._width + "+"
        lines = [rule]
        for row in range(self._height, 0, -1):
            cells = " | ".join(map(str, self._rows[row - 1]))
            lines += [f"{row:2} | {cells} |", rule]
        lines.append("  " + "".join(f"{column:4}" for column in range(1, self._width + 1)))
        print("\n".join(lines))

    def reset_grid(self) -> None:
        """Make every square free again."""
        for row in self._rows:
            for square in row:
                square.set_status(Square.FREE)
