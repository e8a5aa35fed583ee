from pa3.controller.tools import Checker, fits, is_new, near


class ReverseStatusChecker(Checker):
    def check(self, tile):
        b = self.board
        go = lambda me, t: not is_new(b, t) or fits(b, t) and all(me(me, o) for o in near(b, t))
        return go(go, tile)
