from pa3.controller.tools import Checker, by_loop, sweep


def down(n):
    return n and down(n - 1)


class ReverseStatusChecker(Checker):
    def check(self, tile):
        down(len(sweep(self.board, tile)))
        return by_loop(self.board, tile)
