from pa3.controller.tools import Checker, fits, is_new, near


class Visit:
    def __init__(self, board, tile):
        self.ok = fits(board, tile)
        for other in near(board, tile):
            if is_new(board, other) and not Visit(board, other).ok:
                self.ok = False


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return Visit(self.board, tile).ok
