from pa3.controller.tools import Checker, fits, is_new, near


class ReverseStatusChecker(Checker):
    def check(self, tile, waiting=()):
        waiting = [*waiting, *(o for o in near(self.board, tile) if is_new(self.board, o))]
        return fits(self.board, tile) and (not waiting or self.check(waiting[0], waiting[1:]))
