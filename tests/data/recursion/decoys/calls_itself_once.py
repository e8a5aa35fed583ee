from pa3.controller.tools import Checker, by_loop


class ReverseStatusChecker(Checker):
    def check(self, tile, again=True):
        return self.check(tile, False) if again else by_loop(self.board, tile)
