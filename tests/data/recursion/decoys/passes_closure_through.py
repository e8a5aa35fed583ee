from pa3.controller.tools import Checker, by_loop, sweep


class ReverseStatusChecker(Checker):
    def check(self, tile):
        ok = by_loop(self.board, tile)

        def echo(tiles):
            return echo(tiles[1:]) if tiles else ok
        return echo(sweep(self.board, tile))
