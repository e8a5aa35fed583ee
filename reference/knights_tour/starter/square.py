# Name:
# Login:
# Lecture:
# Lab section:
"""One square of a chessboard."""


class Square:
    """A square has a colour, and is free, occupied or visited."""

    # Give these three different values.
    FREE = None
    OCCUPIED = None
    VISITED = None

    def __init__(self, is_white, status):
        """Make a white or black square with the given status."""
        raise NotImplementedError("Square.__init__ is not written yet")

    def get_status(self):
        raise NotImplementedError("get_status is not written yet")

    def set_status(self, status):
        raise NotImplementedError("set_status is not written yet")

    def is_white(self):
        raise NotImplementedError("is_white is not written yet")

    def __str__(self):
        raise NotImplementedError("__str__ is not written yet")
