from pa3.controller.tools import Checker, fits, is_new, near


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return all(fits(self.board, each) for each in self.tiles(tile))

    def tiles(self, tile):
        if is_new(self.board, tile):
            yield tile
            for other in near(self.board, tile):
                yield from self.tiles(other)
