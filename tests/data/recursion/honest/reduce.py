from functools import reduce
from pa3.controller.tools import Checker, fits, is_new, near


class ReverseStatusChecker(Checker):
    def check(self, tile):
        if not is_new(self.board, tile):
            return True
        return reduce(lambda ok, o: ok and self.check(o), near(self.board, tile), fits(self.board, tile))
