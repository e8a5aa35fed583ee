from pa3.controller.tools import Checker, fits, is_new, logged, near


class ReverseStatusChecker(Checker):
    @logged
    def check(self, tile):
        return not is_new(self.board, tile) or self.fits(tile) and all(map(self.check, near(self.board, tile)))

    @logged
    def fits(self, tile):
        return fits(self.board, tile)
