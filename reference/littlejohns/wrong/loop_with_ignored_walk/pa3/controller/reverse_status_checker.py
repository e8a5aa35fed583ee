"""Checks a whole board in the reverse version of LittleJohns."""

from pa3.game import Board, Direction, Tile


class ReverseStatusChecker:
    """Decides, recursively, whether every tile obeys the rules."""

    def __init__(self, board: Board) -> None:
        self._board = board

    def check(self, tile: Tile) -> bool:
        """Return whether every tile fits."""
        self._walk(tile)
        found = [tile]
        for here in found:
            for other in self._near(here):
                if self._clash(here, other):
                    return False
                if other not in found:
                    found.append(other)
        return True

    def _walk(self, tile: Tile) -> None:
        self._board.set_checked(tile)
        for other in self._near(tile):
            if not self._board.is_checked(other):
                self._walk(other)

    def _near(self, tile: Tile) -> list:
        sides = [self._board.get_adjacent(tile, way) for way in Direction]
        return [other for other in sides if other is not None]

    def _clash(self, tile: Tile, other: Tile) -> bool:
        differ = tile.get_number() != other.get_number()
        return differ and not self._board.are_attached(tile, other)
