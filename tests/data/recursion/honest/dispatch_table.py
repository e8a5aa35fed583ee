from pa3.controller.tools import Checker, fits, is_new, near


def done(board, tile):
    return True


def fresh(board, tile):
    return fits(board, tile) and all(STEPS[is_new(board, o)](board, o) for o in near(board, tile))


STEPS = {False: done, True: fresh}


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return fresh(self.board, tile)
