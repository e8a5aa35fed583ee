import sys
from pa3.controller.tools import Checker, by_loop, sweep


class ReverseStatusChecker(Checker):
    def check(self, tile):
        tracing = sys.gettrace()
        for _ in sweep(self.board, tile):
            self.blink()
            sys.settrace(tracing)
        return by_loop(self.board, tile)

    def blink(self):
        sys.settrace(None)
