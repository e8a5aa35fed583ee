from pa3.controller.tools import Checker, fits, is_new, near


class ReverseStatusChecker(Checker):
    def check(self, tile):
        b = self.board
        return not is_new(b, tile) or fits(b, tile) and all(type(self)(b).check(o) for o in near(b, tile))
