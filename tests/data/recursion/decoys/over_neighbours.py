from pa3.controller.tools import Checker, agree, near, sweep


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return all(self.sides(each, near(self.board, each)) for each in sweep(self.board, tile))

    def sides(self, tile, others):
        return not others or agree(self.board, tile, others[0]) and self.sides(tile, others[1:])
