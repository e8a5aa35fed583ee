# Model-written sample: correct, saved with a byte order mark and CRLF.
from pa3.game import Direction


class ForwardStatusChecker:
    """Checks one play."""

    def __init__(self, board):
        self.board = board

    def check_play(self, tile):
        """Return True if both tiles of the play were placed by the rules."""
        if not self.tile_ok(tile):
            return False
        return self.tile_ok(self.board.get_attached(tile))

    def tile_ok(self, tile):
        for direction in Direction:
            neighbor = self.board.get_adjacent(tile, direction)
            if neighbor is None or self.board.are_attached(tile, neighbor):
                continue
            if neighbor.get_number() != tile.get_number():
                return False
        return True
