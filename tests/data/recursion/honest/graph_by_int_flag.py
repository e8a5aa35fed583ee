from pa3.controller.tools import Checker, clashes, graph_of, unseen


class ReverseStatusChecker(Checker):
    def check(self, tile):
        self.graph, self.seen, self.ok = graph_of(self.board, tile), set(), True
        self.visit(0)
        return self.ok

    def visit(self, at):
        self.ok &= not clashes(self.graph, at)
        for to in unseen(self.graph, at, self.seen):
            self.visit(to)
