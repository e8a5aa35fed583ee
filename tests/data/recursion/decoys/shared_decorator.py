from pa3.controller.tools import Checker, fits, logged, sweep


class ReverseStatusChecker(Checker):
    @logged
    def check(self, tile):
        return self.everything(tile)

    @logged
    def everything(self, tile):
        return all(self.one(each) for each in sweep(self.board, tile))

    @logged
    def one(self, tile):
        return fits(self.board, tile)
