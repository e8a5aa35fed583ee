from pa3.controller.tools import Checker, fits, sweep


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return self.rest(sweep(self.board, tile))

    def rest(self, tiles):
        return not tiles or fits(self.board, tiles[0]) and self.rest(tiles[1:])
