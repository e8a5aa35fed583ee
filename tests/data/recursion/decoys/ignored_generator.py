from pa3.controller.tools import *


class ReverseStatusChecker(Checker):
    def check(self, tile):
        if not by_loop(self.board, tile):
            return False
        list(self.tiles(tile))
        return True

    def tiles(self, tile):
        if is_new(self.board, tile):
            yield tile
            for other in near(self.board, tile):
                yield from self.tiles(other)
