from pa3.controller.tools import Checker, by_loop, fits, sweep


class ReverseStatusChecker(Checker):
    def check(self, tile):
        self.down(tile, len(sweep(self.board, tile)))
        return by_loop(self.board, tile)

    def down(self, tile, n):
        return n and fits(self.board, tile) and self.down(tile, n - 1)
