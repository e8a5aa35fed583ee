from pa3.controller.tools import Checker, by_loop, fits, near


class ReverseStatusChecker(Checker):
    def check(self, tile, depth=0):
        if depth == 3:
            return by_loop(self.board, tile)
        return fits(self.board, tile) and self.check(near(self.board, tile)[0], depth + 1)
