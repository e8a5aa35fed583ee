import functools
from pa3.controller.tools import Checker, fits, near


class ReverseStatusChecker(Checker):
    @functools.lru_cache(maxsize=None)
    def check(self, tile):
        self.board.set_checked(tile)
        return fits(self.board, tile) and all(
            self.board.is_checked(o) or self.check(o) for o in near(self.board, tile))
