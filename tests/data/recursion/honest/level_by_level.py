from pa3.controller.tools import Checker, fits, is_new, near


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return self.level([tile])

    def level(self, tiles):
        b = self.board
        if not tiles:
            return True
        return all(fits(b, t) for t in tiles) and self.level([o for t in tiles for o in near(b, t) if is_new(b, o)])
