from pa3.controller.tools import Checker, clashes, graph_of, unseen


def visit(graph, at, seen):
    return not clashes(graph, at) and all(visit(graph, to, seen) for to in unseen(graph, at, seen))


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return visit(graph_of(self.board, tile), 0, set())
