from pa3.controller.tools import Checker, by_loop, sweep


class ReverseStatusChecker(Checker):
    def check(self, tile):
        self.burn(tuple(sweep(self.board, tile)))
        return by_loop(self.board, tile)

    def burn(self, tiles):
        if tiles:
            self.board.set_checked(tiles[0])
            self.burn(tiles[1:])
