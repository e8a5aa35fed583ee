from pa3.controller.tools import Checker, fits, near


class ReverseStatusChecker(Checker):
    def check(self, tile):
        seen, ok = set(), True

        def visit(here):
            nonlocal ok
            seen.add(here)
            ok = ok and fits(self.board, here)
            for other in near(self.board, here):
                if other not in seen:
                    visit(other)
        visit(tile)
        return ok
