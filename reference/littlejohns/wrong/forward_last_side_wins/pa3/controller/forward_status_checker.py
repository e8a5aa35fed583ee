"""Wrong: each side overwrites the answer of the one before."""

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
        result = True
        for other in self._neighbours(tile):
            if not self._board.are_attached(tile, other):
                result = not self._clash(tile, other)
        return result

    def _neighbours(self, tile: Tile) -> list[Tile]:
        found = [self._board.get_adjacent(tile, way) for way in Direction]
        return [other for other in found if other is not None]

    def _clash(self, tile: Tile, other: Tile) -> bool:
        differ = tile.get_number() != other.get_number()
        return differ and not self._board.are_attached(tile, other)
