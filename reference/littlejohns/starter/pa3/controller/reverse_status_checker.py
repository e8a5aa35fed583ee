"""Checks a whole board in the reverse version of LittleJohns."""

from pa3.game import Board, Direction, Tile


class ReverseStatusChecker:
    """Decides, recursively, whether every tile obeys the rules."""

    def __init__(self, board: Board) -> None:
        self.board = board

    def check(self, tile: Tile) -> bool:
        """Return whether every tile on the board fits.

        So far this looks at one tile only, and is not recursive.
        """
        self.board.set_checked(tile)
        for direction in Direction:
            other = self.board.get_adjacent(tile, direction)
            if other is None or self.board.are_attached(tile, other):
                continue
            if other.get_number() != tile.get_number():
                return False
        return True
