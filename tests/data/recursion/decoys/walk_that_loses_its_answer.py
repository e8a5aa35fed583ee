from pa3.controller.tools import *


class ReverseStatusChecker(Checker):
    def check(self, tile):
        print("walked:", walked := self.walk(tile))
        return walked and by_loop(self.board, tile)

    def walk(self, tile):
        for other in near(self.board, tile):
            if is_new(self.board, other):
                self.walk(other)
        return fits(self.board, tile)
