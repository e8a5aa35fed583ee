from pa3.controller.tools import Checker, clashes, graph_of, unseen


class ReverseStatusChecker(Checker):
    def check(self, tile):
        graph, seen, ok = graph_of(self.board, tile), set(), [True]

        def visit(at):
            if clashes(graph, at):
                ok[0] = False
            for to in unseen(graph, at, seen):
                visit(to)
        visit(0)
        return ok[0]
