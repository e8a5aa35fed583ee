# Model-written sample: right answers, but from a loop.
from pa3.game import Direction


class ReverseStatusChecker:
    """Checks a whole board."""

    def __init__(self, board):
        self.board = board

    def check(self, tile):
        """Return True if every tile was placed by the rules."""
        to_do = [tile]
        while to_do:
            current = to_do.pop()
            self.board.set_checked(current)
            for direction in Direction:
                neighbor = self.board.get_adjacent(current, direction)
                if neighbor is None or self.board.is_checked(neighbor):
                    continue
                if not self.matches(current, neighbor):
                    return False
                to_do.append(neighbor)
        return True

    def matches(self, tile, neighbor):
        if self.board.are_attached(tile, neighbor):
            return True
        return tile.get_number() == neighbor.get_number()
