from pa3.controller.tools import Checker, fits, logged, sweep


@logged
def down(n):
    return n and down(n - 1)


class ReverseStatusChecker(Checker):
    @logged
    def check(self, tile):
        tiles = sweep(self.board, tile)
        down(len(tiles))
        return all(logged(fits)(self.board, each) for each in tiles)
