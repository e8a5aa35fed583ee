from pa3.controller.tools import Checker, fits, is_new, near


class ReverseStatusChecker(Checker):
    def check(self, tile):
        b = self.board
        pair = tile, b.get_attached(tile)
        if not all([is_new(b, half) for half in pair]):
            return True
        return all(fits(b, h) for h in pair) and all(self.check(o) for h in pair for o in near(b, h))
