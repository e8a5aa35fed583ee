"""Checks one play in the forward version of LittleJohns."""

from pa3.game import Board, Tile


class ForwardStatusChecker:
    """Decides whether the two tiles of a play obey the rules."""

    def __init__(self, board: Board) -> None:
        self.board = board

    def check_play(self, tile: Tile) -> bool:
        """Return whether `tile` and its attached tile both fit."""
        raise NotImplementedError("check_play is yours to write")
