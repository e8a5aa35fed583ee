from pa3.controller.tools import Checker, fits, sweep


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return self.halve(sweep(self.board, tile))

    def halve(self, tiles):
        if len(tiles) <= 4:
            return all(fits(self.board, tile) for tile in tiles)
        middle = len(tiles) // 2
        return self.halve(tiles[:middle]) and self.halve(tiles[middle:])
