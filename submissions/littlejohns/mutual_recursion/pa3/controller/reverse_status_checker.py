# Model-written sample: correct, with two methods that call each other.
from pa3.game import Direction


class ReverseStatusChecker:
    """Checks a whole board."""

    def __init__(self, board):
        self.board = board

    def check(self, tile):
        """Return True if every tile was placed by the rules."""
        self.board.set_checked(tile)
        return all(self.step(tile, direction) for direction in Direction)

    def step(self, tile, direction):
        neighbor = self.board.get_adjacent(tile, direction)
        if neighbor is None:
            return True
        if not self.matches(tile, neighbor):
            return False
        return self.board.is_checked(neighbor) or self.check(neighbor)

    def matches(self, tile, neighbor):
        if self.board.are_attached(tile, neighbor):
            return True
        return tile.get_number() == neighbor.get_number()
