from pa3.controller.tools import Checker, fits, is_new, near


class Spot:
    def __init__(self, board, tile):
        self.board, self.tile = board, tile

    def __bool__(self):
        b, t = self.board, self.tile
        return not is_new(b, t) or fits(b, t) and all([Spot(b, o) for o in near(b, t)])


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return bool(Spot(self.board, tile))
