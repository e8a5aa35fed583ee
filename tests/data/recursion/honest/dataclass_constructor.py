from dataclasses import dataclass
from pa3.controller.tools import Checker, fits, is_new, near


@dataclass
class Visit:
    board: object
    tile: object

    def __post_init__(self):
        b = self.board
        self.ok = fits(b, self.tile) and all([Visit(b, o).ok for o in near(b, self.tile) if is_new(b, o)])


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return Visit(self.board, tile).ok
