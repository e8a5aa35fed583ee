from pa3.controller.tools import Checker, by_loop, sweep


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return self.down(tile, len(sweep(self.board, tile)))

    def down(self, tile, n):
        return self.down(tile, n - 1) if n else by_loop(self.board, tile)
