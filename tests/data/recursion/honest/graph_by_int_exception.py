from pa3.controller.tools import Checker, clashes, graph_of, unseen


def visit(graph, at, seen):
    for to in unseen(graph, at, seen):
        visit(graph, to, seen)
    if clashes(graph, at):
        raise ValueError(at)


class ReverseStatusChecker(Checker):
    def check(self, tile):
        try:
            visit(graph_of(self.board, tile), 0, set())
        except ValueError:
            return False
        return True
