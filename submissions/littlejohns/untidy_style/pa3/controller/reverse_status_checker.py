# Model-written sample: right answers, with style faults.
from pa3.game import Direction


class ReverseStatusChecker:
    """Checks a whole board."""

    def __init__(self, board):
        self.board = board

    def check(self, tile):
        """Return True if every tile was placed by the rules."""
        self.board.set_checked(tile)
        for direction in Direction:
            neighbor = self.board.get_adjacent(tile, direction)
            if neighbor is None:
                continue
            if not self.matches(tile, neighbor):
                return False
            if not self.board.is_checked(neighbor): #only go on to tiles that we have not been to yet
                if not self.check(neighbor):
                    return False
        return True
    def matches(self, tile, neighbor):
        if self.board.are_attached(tile, neighbor):
            return True
        return tile.get_number() == neighbor.get_number()
