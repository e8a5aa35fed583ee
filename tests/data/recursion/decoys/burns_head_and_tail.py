from pa3.controller.tools import Checker, by_loop, sweep


def burn(head, *tail):
    return not tail or burn(*tail)


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return burn(*sweep(self.board, tile)) and by_loop(self.board, tile)
