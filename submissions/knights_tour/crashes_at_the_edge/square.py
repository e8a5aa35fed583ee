# Name: Sample Edge
# Login: crashes_at_the_edge
# Lecture: 1
# Lab section: 301
"""One square of a chessboard."""


class Square:
    """A square has a colour, and is free, occupied or visited."""

    FREE = 0
    OCCUPIED = 1
    VISITED = 2

    _SYMBOLS = {FREE: " ", OCCUPIED: "K", VISITED: "x"}

    def __init__(self, is_white: bool, status: int) -> None:
        """Make a white or black square with the given status."""
        self._is_white = is_white
        self.set_status(status)

    def get_status(self) -> int:
        """Return FREE, OCCUPIED or VISITED."""
        return self._status

    def set_status(self, status: int) -> None:
        """Change the status. Anything but a status makes the square free."""
        if status in (Square.OCCUPIED, Square.VISITED):
            self._status = status
        else:
            self._status = Square.FREE

    def is_white(self) -> bool:
        """Return whether the square is white."""
        return self._is_white

    def __str__(self) -> str:
        """Return the character that stands for the square in a drawing."""
        return Square._SYMBOLS[self._status]
