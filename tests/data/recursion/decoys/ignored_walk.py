from pa3.controller.tools import *


class ReverseStatusChecker(Checker):
    def check(self, tile):
        self.walk(tile)
        return by_loop(self.board, tile)

    def walk(self, tile):
        return not is_new(self.board, tile) or fits(self.board, tile) and all(map(self.walk, near(self.board, tile)))
