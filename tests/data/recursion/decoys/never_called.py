from pa3.controller.walker import walk
from pa3.controller.tools import Checker, by_loop


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return walk(self.board, tile) if tile is None else by_loop(self.board, tile)
