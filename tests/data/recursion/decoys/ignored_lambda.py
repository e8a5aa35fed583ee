from pa3.controller.tools import *


WAYS = [Direction.NORTH, Direction.EAST, Direction.SOUTH, Direction.WEST]


class ReverseStatusChecker(Checker):
    def check(self, tile):
        b = self.board
        go = lambda t: is_new(b, t) and [go(b.get_adjacent(t, way)) for way in WAYS]
        go(tile)
        return all(agree(b, t, b.get_adjacent(t, WAYS[n]) or t) for t in sweep(b, tile) for n in range(4))
