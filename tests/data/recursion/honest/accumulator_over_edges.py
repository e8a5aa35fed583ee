from pa3.controller.tools import Checker, number_pairs


def same(pairs, at=0, ok=True):
    if at == len(pairs):
        return ok
    return same(pairs, at + 1, ok and pairs[at][0] == pairs[at][1])


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return same(number_pairs(self.board, tile))
