from pa3.controller.tools import Checker, fits, near


KNOWN = {}


class ReverseStatusChecker(Checker):
    def check(self, tile):
        if tile not in KNOWN:
            KNOWN[tile] = True
            KNOWN[tile] = fits(self.board, tile) and all(map(self.check, near(self.board, tile)))
        return KNOWN[tile]
