from pa3.controller.tools import Checker, fits, is_new
from pa3.game import Direction


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return not is_new(self.board, tile) or self.around(tile, list(Direction))

    def around(self, tile, ways):
        if not ways:
            return fits(self.board, tile)
        return self.check(self.board.get_adjacent(tile, ways[0])) and self.around(tile, ways[1:])
