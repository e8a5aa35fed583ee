# name: Sample Script
# login: perfect_plain_script
# lecture: 1
# lab section: 305
"""The GameBoard class."""
from grid import Grid
from square import Square


class GameBoard:
    """The board for the game."""

    def __init__(self, height, width):
        """Creates the board."""
        self._squares = Grid(height, width)
        self._height = height
        self._width = width
        self._y = 1
        self._x = 1
        self._squares.get_square(1, 1).set_status(Square.OCCUPIED)

    def number_of_squares_visited(self):
        """Counts the squares that are not free."""
        total = 0
        for y in range(1, self._height + 1):
            for x in range(1, self._width + 1):
                if self._squares.get_square(y, x).get_status() != Square.FREE:
                    total = total + 1
        return total

    def solved(self):
        """Checks if the player won."""
        return self.number_of_squares_visited() == self._height * self._width

    def print(self):
        """Prints the board."""
        self._squares.print_grid()

    def valid_destination(self, row, column):
        """Checks a move."""
        try:
            target = self._squares.get_square(row, column)
        except IndexError:
            return False
        if abs(row - self._y) * abs(column - self._x) != 2:
            return False
        return target.get_status() == Square.FREE

    def move_still_possible(self):
        """Tries every square of the board."""
        for y in range(1, self._height + 1):
            for x in range(1, self._width + 1):
                if self.valid_destination(y, x):
                    return True
        return False

    def move_knight(self, row, column):
        """Does a move."""
        self._squares.get_square(self._y, self._x).set_status(Square.VISITED)
        self._squares.get_square(row, column).set_status(Square.OCCUPIED)
        self._y = row
        self._x = column
