from pa3.controller.tools import Checker, by_loop, sweep


def echo(answer, n):
    return echo(answer, n - 1) if n else answer


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return echo(by_loop(self.board, tile), len(sweep(self.board, tile)))
