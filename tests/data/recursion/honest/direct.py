from pa3.controller.tools import Checker, agree, is_new, near


class ReverseStatusChecker(Checker):
    def check(self, tile):
        if not is_new(self.board, tile):
            return True
        for other in near(self.board, tile):
            if not agree(self.board, tile, other) or not self.check(other):
                return False
        return True
