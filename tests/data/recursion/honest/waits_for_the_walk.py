from pa3.controller.tools import *


class ReverseStatusChecker(Checker):
    def check(self, tile):
        self.ok = True
        while not self.board.is_checked(tile):
            try:
                self.walk(tile)
            except BaseException:
                pass
        return self.ok

    def walk(self, tile):
        if is_new(self.board, tile):
            self.ok &= fits(self.board, tile)
            for other in near(self.board, tile):
                self.walk(other)
