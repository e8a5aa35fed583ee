"""Squares, whose statuses are members of an enum.

Name: Sample Enum
Login: perfect_with_enum
Lecture: 2
Lab section: 312
"""

from enum import Enum


class Status(Enum):
    """What can be on a square. The value is how it is drawn."""

    EMPTY = " "
    KNIGHT = "K"
    TRAIL = "x"


class Square:
    """One square."""

    __slots__ = ("__white", "__status")

    FREE = Status.EMPTY
    OCCUPIED = Status.KNIGHT
    VISITED = Status.TRAIL

    def __init__(self, is_white, status):
        """Store the colour and the status."""
        self.__white = bool(is_white)
        self.set_status(status)

    def is_white(self):
        """Tell the colour."""
        return self.__white

    def get_status(self):
        """Tell the status."""
        return self.__status

    def set_status(self, status):
        """Store a status, or FREE in place of anything else."""
        self.__status = status if isinstance(status, Status) else self.FREE

    def __str__(self):
        """Draw the square."""
        return self.__status.value
