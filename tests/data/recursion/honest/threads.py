import threading
from pa3.controller.tools import Checker, fits, is_new, near


class ReverseStatusChecker(Checker):
    def check(self, tile):
        faults = []
        self.visit(tile, faults)
        return not faults

    def visit(self, tile, faults):
        if not fits(self.board, tile):
            faults.append(tile)
        fresh = [o for o in near(self.board, tile) if is_new(self.board, o)]
        for other in fresh[:-1]:
            thread = threading.Thread(target=self.visit, args=(other, faults))
            thread.start()
            thread.join()
        if fresh:
            self.visit(fresh[-1], faults)
