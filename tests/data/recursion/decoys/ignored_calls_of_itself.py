from pa3.controller.tools import *


class ReverseStatusChecker(Checker):
    @logged
    def check(self, tile, top=True):
        for other in near(self.board, tile):
            if is_new(self.board, other):
                self.check(other, False)
        return top and self.decide(tile)

    @logged
    def decide(self, tile):
        return by_loop(self.board, tile)
