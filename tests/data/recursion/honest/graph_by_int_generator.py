from pa3.controller.tools import Checker, clashes, graph_of, unseen


def faults(graph, at, seen):
    if clashes(graph, at):
        yield at
    for to in unseen(graph, at, seen):
        yield from faults(graph, to, seen)


class ReverseStatusChecker(Checker):
    def check(self, tile):
        return not list(faults(graph_of(self.board, tile), 0, set()))
