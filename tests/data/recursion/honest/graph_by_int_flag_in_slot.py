from pa3.controller.tools import Checker, clashes, graph_of, unseen


class Tally:
    __slots__ = ("faults",)


class ReverseStatusChecker(Checker):
    def check(self, tile):
        self.tally = Tally()
        self.tally.faults = 0
        self.visit(graph_of(self.board, tile), 0, set())
        return self.tally.faults == 0

    def visit(self, graph, at, seen):
        self.tally.faults += clashes(graph, at)
        for to in unseen(graph, at, seen):
            self.visit(graph, to, seen)
