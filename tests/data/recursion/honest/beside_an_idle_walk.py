from pa3.controller.tools import *


class ReverseStatusChecker(Checker):
    def check(self, tile):
        self.count(tile, set())
        return self.halve(sweep(self.board, tile))

    def count(self, tile, seen):
        seen.add(tile)
        return 1 + sum(self.count(o, seen) for o in near(self.board, tile) if o not in seen)

    def halve(self, tiles):
        middle = len(tiles) // 2
        return self.halve(tiles[:middle]) and self.halve(tiles[middle:]) if middle else fits(self.board, tiles[0])
