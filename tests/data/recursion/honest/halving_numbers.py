from pa3.controller.tools import Checker, number_pairs


def halve(pairs):
    if len(pairs) < 2:
        return all(a == b for a, b in pairs)
    return halve(pairs[:len(pairs) // 2]) & halve(pairs[len(pairs) // 2:])


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return halve(number_pairs(self.board, tile))
