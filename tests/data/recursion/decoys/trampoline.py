from pa3.controller.tools import Checker, fits, is_new, near


class ReverseStatusChecker(Checker):
    def check(self, tile):
        steps = [lambda: self.visit(tile)]
        self.ok = True
        while steps:
            steps += steps.pop()()
        return self.ok

    def visit(self, tile):
        self.ok &= fits(self.board, tile)
        return [lambda o=o: self.visit(o) for o in near(self.board, tile) if is_new(self.board, o)]
