from pa3.controller.tools import Checker, fits, sweep


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return all(self.down(each, n // 4) for n, each in enumerate(sweep(self.board, tile)))

    def down(self, tile, n):
        return self.down(tile, n - 1) if n else fits(self.board, tile)
