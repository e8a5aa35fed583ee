"""A board that remembers the whole route.

Name: Sample Enum
Login: perfect_with_enum
Lecture: 2
Lab section: 312
"""

import itertools

import grid
import square


class GameBoard:
    """The state of a game."""

    def __init__(self, height, width):
        """Put the knight in the corner."""
        self.__grid = grid.Grid(height, width)
        self.__rows = range(1, height + 1)
        self.__columns = range(1, width + 1)
        self.__route = []
        self.move_knight(1, 1)

    def move_knight(self, row, column):
        """Extend the route."""
        for place in self.__route[-1:]:
            self.__grid.get_square(*place).set_status(square.Square.VISITED)
        self.__grid.get_square(row, column).set_status(square.Square.OCCUPIED)
        self.__route.append((row, column))

    def valid_destination(self, row, column):
        """Tell whether the route may go on to this square."""
        return (row, column) in self.__options()

    def move_still_possible(self):
        """Tell whether the route can go on."""
        return any(self.__options())

    def number_of_squares_visited(self):
        """Tell the length of the route."""
        return len(self.__route)

    def solved(self):
        """Tell whether the route covers the board."""
        return len(self.__route) == len(self.__rows) * len(self.__columns)

    def print(self):
        """Show the grid between blank lines."""
        print()
        self.__grid.print_grid()
        print()

    def __options(self):
        row, column = self.__route[-1]
        for up, right in itertools.permutations((-2, -1, 1, 2), 2):
            r, c = row + up, column + right
            if abs(up) != abs(right) and r in self.__rows:
                if c in self.__columns and (r, c) not in self.__route:
                    yield r, c
