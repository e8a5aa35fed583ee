from pa3.controller.tools import Checker, fits, is_new, near


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return self.visit(self.board, tile)

    @classmethod
    def visit(cls, board, tile):
        return not is_new(board, tile) or cls.spread(board, tile)

    @staticmethod
    def spread(board, tile):
        return fits(board, tile) and all(ReverseStatusChecker.visit(board, o) for o in near(board, tile))
