from pa3.controller.tools import Checker, fits, is_new
from pa3.game import Direction


class ReverseStatusChecker(Checker):
    def check(self, t):
        return fits(self.board, t) and self.north(t) and self.east(t) and self.south(t) and self.west(t)

    def north(self, t):
        t = self.board.get_adjacent(t, Direction.NORTH)
        return not is_new(self.board, t) or fits(self.board, t) and self.north(t) and self.east(t) and self.west(t)

    def south(self, t):
        t = self.board.get_adjacent(t, Direction.SOUTH)
        return not is_new(self.board, t) or fits(self.board, t) and self.south(t) and self.east(t) and self.west(t)

    def east(self, t):
        t = self.board.get_adjacent(t, Direction.EAST)
        return not is_new(self.board, t) or fits(self.board, t) and self.north(t) and self.east(t) and self.south(t)

    def west(self, t):
        t = self.board.get_adjacent(t, Direction.WEST)
        return not is_new(self.board, t) or fits(self.board, t) and self.north(t) and self.west(t) and self.south(t)
