from pa3.controller.tools import Checker, by_loop, fits, is_new, near


class ReverseStatusChecker(Checker):
    def check(self, tile, depth=0):
        b = self.board
        if depth == 20:
            return by_loop(b, tile)
        return fits(b, tile) and all(self.check(o, depth + 1) for o in near(b, tile) if is_new(b, o))
