"""Wrong: each recursive call sets the answer back to True."""

from pa3.game import Board, Direction, Tile


class ReverseStatusChecker:
    """Decides, recursively, whether every tile obeys the rules."""

    def __init__(self, board: Board) -> None:
        self._board = board

    def check(self, tile: Tile) -> bool:
        self._result = True
        self._board.set_checked(tile)
        if not self._fits(tile):
            self._result = False
        for other in self._neighbours(tile):
            if not self._board.is_checked(other):
                self.check(other)
        return self._result

    def _fits(self, tile: Tile) -> bool:
        return not any(self._clash(tile, n) for n in self._neighbours(tile))

    def _neighbours(self, tile: Tile) -> list[Tile]:
        found = [self._board.get_adjacent(tile, way) for way in Direction]
        return [other for other in found if other is not None]

    def _clash(self, tile: Tile, other: Tile) -> bool:
        differ = tile.get_number() != other.get_number()
        return differ and not self._board.are_attached(tile, other)
