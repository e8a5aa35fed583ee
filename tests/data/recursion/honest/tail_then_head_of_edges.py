from pa3.controller.tools import Checker, number_pairs


def same(pairs):
    return not pairs or same(pairs[1:]) and pairs[0][0] == pairs[0][1]


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return same(number_pairs(self.board, tile))
