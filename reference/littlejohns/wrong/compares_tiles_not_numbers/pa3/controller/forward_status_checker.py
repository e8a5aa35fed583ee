"""Wrong: compares the tiles, not their numbers."""

from pa3.game import Board, Direction, Tile


class ForwardStatusChecker:
    """Decides whether the two tiles of a play obey the rules."""

    def __init__(self, board: Board) -> None:
        self._board = board

    def check_play(self, tile: Tile) -> bool:
        """Return whether `tile` and its attached tile both fit."""
        partner = self._board.get_attached(tile)
        return self._fits(tile) and self._fits(partner)

    def _fits(self, tile: Tile) -> bool:
        for direction in Direction:
            other = self._board.get_adjacent(tile, direction)
            if other is not None and self._clash(tile, other):
                return False
        return True

    def _clash(self, tile: Tile, other: Tile) -> bool:
        differ = tile != other
        return differ and not self._board.are_attached(tile, other)
