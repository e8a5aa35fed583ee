from pa3.controller.tools import Checker, by_loop, sweep


def burn(tiles):
    return not tiles or burn(tiles[1:])


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return burn(sweep(self.board, tile)) and by_loop(self.board, tile)
