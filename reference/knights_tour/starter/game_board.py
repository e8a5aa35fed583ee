# Name:
# Login:
# Lecture:
# Lab section:
"""The rules and the state of one Knight's Tour."""

from grid import Grid
from square import Square


class GameBoard:
    """A board with a knight on it, and the squares where it has been."""

    def __init__(self, height, width):
        """Make a board with the knight at row 1, column 1."""
        raise NotImplementedError("GameBoard.__init__ is not written yet")

    def solved(self):
        raise NotImplementedError("This method is not written yet")

    def print(self):
        raise NotImplementedError("This method is not written yet")

    def number_of_squares_visited(self):
        raise NotImplementedError("This method is not written yet")

    def valid_destination(self, row, column):
        raise NotImplementedError("This method is not written yet")

    def move_still_possible(self):
        raise NotImplementedError("This method is not written yet")

    def move_knight(self, row, column):
        raise NotImplementedError("This method is not written yet")
