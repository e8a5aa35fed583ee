# name: Sample Script
# login: perfect_plain_script
# lecture: 1
# lab section: 305
"""The Square class."""


class Square:
    """A square on the board."""

    FREE = "free"
    OCCUPIED = "occupied"
    VISITED = "visited"

    def __init__(self, is_white, status):
        """Creates a square."""
        self._white = is_white
        self._state = status

    def get_status(self):
        """Gets the status."""
        return self._state

    def set_status(self, status):
        """Sets the status."""
        self._state = Square.FREE
        if status == Square.OCCUPIED or status == Square.VISITED:
            self._state = status

    def is_white(self):
        """Gets the color."""
        return self._white

    def __str__(self):
        """Gets the letter."""
        if self._state == Square.OCCUPIED:
            return "K"
        elif self._state == Square.VISITED:
            return "x"
        else:
            return " "
