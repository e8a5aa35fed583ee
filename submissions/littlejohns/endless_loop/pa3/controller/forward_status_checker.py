# Model-written sample: in the forward checker, `continue` skips `i += 1`.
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
        directions = list(Direction)
        i = 0
        while i < len(directions):
            neighbor = self.board.get_adjacent(tile, directions[i])
            if neighbor is None or self.board.are_attached(tile, neighbor):
                continue
            if neighbor.get_number() != tile.get_number():
                return False
            i += 1
        return True
