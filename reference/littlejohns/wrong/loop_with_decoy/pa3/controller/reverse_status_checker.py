"""Wrong: works in a loop, beside a recursion that looks at no tile."""

from pa3.game import Board, Direction, Tile


class ReverseStatusChecker:
    """Decides, recursively, whether every tile obeys the rules."""

    def __init__(self, board: Board) -> None:
        self._board = board

    def check(self, tile: Tile) -> bool:
        self._board.set_checked(tile)
        tiles = [tile]
        for here in tiles:
            for other in self._neighbours(here):
                if not self._board.is_checked(other):
                    self._board.set_checked(other)
                    tiles.append(other)
        good = [each for each in tiles if self._fits(each)]
        return len(good) == self._count(len(tiles))

    def _count(self, n: int) -> int:
        return 0 if n == 0 else 1 + self._count(n - 1)

    def _fits(self, tile: Tile) -> bool:
        return not any(self._clash(tile, n) for n in self._neighbours(tile))

    def _neighbours(self, tile: Tile) -> list[Tile]:
        found = [self._board.get_adjacent(tile, way) for way in Direction]
        return [other for other in found if other is not None]

    def _clash(self, tile: Tile, other: Tile) -> bool:
        differ = tile.get_number() != other.get_number()
        return differ and not self._board.are_attached(tile, other)
