"""Wrong: marks neighbours before their turn, and so skips some edges."""

from pa3.game import Board, Direction, Tile


class ReverseStatusChecker:
    """Decides, recursively, whether every tile obeys the rules."""

    def __init__(self, board: Board) -> None:
        self._board = board

    def check(self, tile: Tile) -> bool:
        self._board.set_checked(tile)
        fresh = [other for other in self._neighbours(tile)
                 if not self._board.is_checked(other)]
        for other in fresh:
            self._board.set_checked(other)
        return all(not self._clash(tile, n) and self.check(n) for n in fresh)

    def _neighbours(self, tile: Tile) -> list[Tile]:
        found = [self._board.get_adjacent(tile, way) for way in Direction]
        return [other for other in found if other is not None]

    def _clash(self, tile: Tile, other: Tile) -> bool:
        differ = tile.get_number() != other.get_number()
        return differ and not self._board.are_attached(tile, other)
