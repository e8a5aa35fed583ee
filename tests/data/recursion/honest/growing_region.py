from pa3.controller.tools import Checker, fits, near


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return all(fits(self.board, each) for each in self.grow({tile}))

    def grow(self, region):
        larger = region | {o for t in region for o in near(self.board, t)}
        return region if larger == region else self.grow(larger)
