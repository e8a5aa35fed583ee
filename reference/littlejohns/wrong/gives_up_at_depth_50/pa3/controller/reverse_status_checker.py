"""Wrong: guards against endless recursion with a limit on depth."""

from pa3.game import Board, Direction, Tile


class ReverseStatusChecker:
    """Decides, recursively, whether every tile obeys the rules."""

    def __init__(self, board: Board) -> None:
        self._board = board

    def check(self, tile: Tile, depth: int = 0) -> bool:
        """Return whether all unchecked tiles reached from `tile` fit."""
        if depth > 50 or self._board.is_checked(tile):
            return True
        self._board.set_checked(tile)
        for direction in Direction:
            other = self._board.get_adjacent(tile, direction)
            if other is None:
                continue
            # Checked neighbours are compared too: that edge may close a ring.
            if self._clash(tile, other) or not self.check(other, depth + 1):
                return False
        return True

    def _clash(self, tile: Tile, other: Tile) -> bool:
        differ = tile.get_number() != other.get_number()
        return differ and not self._board.are_attached(tile, other)
