from pa3.controller.tools import Checker, clashes, graph_of, unseen


class ReverseStatusChecker(Checker):
    def check(self, tile):
        ReverseStatusChecker.ok = True
        self.visit(graph_of(self.board, tile), 0, set())
        return self.ok

    def visit(self, graph, at, seen):
        if clashes(graph, at):
            ReverseStatusChecker.ok = False
        for to in unseen(graph, at, seen):
            self.visit(graph, to, seen)
