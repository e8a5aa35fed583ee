from pa3.controller.tools import Checker, fits, sweep


class ReverseStatusChecker(Checker):
    def check(self, tile, alone=False):
        if alone:
            return fits(self.board, tile)
        return all(self.check(each, True) for each in sweep(self.board, tile))
