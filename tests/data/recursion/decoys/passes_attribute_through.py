from pa3.controller.tools import Checker, by_loop, sweep


class ReverseStatusChecker(Checker):
    def check(self, tile):
        self.ok = by_loop(self.board, tile)
        return self.echo(len(sweep(self.board, tile)))

    def echo(self, n):
        if n == 0:
            return self.ok
        if not self.echo(n - 1):
            return False
        return True
