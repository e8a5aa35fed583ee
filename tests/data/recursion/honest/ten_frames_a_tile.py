from pa3.controller.tools import Checker, fits, is_new, near


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return not is_new(self.board, tile) or self.relay(tile, 7)

    def relay(self, tile, left):
        if left:
            return self.relay(tile, left - 1)
        return fits(self.board, tile) and all(self.check(o) for o in near(self.board, tile))
