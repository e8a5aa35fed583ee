from pa3.controller.tools import Checker, agree, sweep
from pa3.game import Direction


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return all(self.sides(each, list(Direction)) for each in sweep(self.board, tile))

    def sides(self, tile, ways):
        if not ways:
            return True
        other = self.board.get_adjacent(tile, ways[0])
        return (other is None or agree(self.board, tile, other)) and self.sides(tile, ways[1:])
