"""Checks one play in the forward version of LittleJohns."""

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
        partner = self._board.get_attached(tile)
        return other.get_number() not in (tile.get_number(),
                                          partner.get_number())
