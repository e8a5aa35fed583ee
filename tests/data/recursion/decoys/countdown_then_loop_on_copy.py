from pa3.controller.tools import Checker, clashes, graph_of


def down(graph, n):
    return down(graph, n - 1) if n else not any(clashes(graph, at) for at in graph)


class ReverseStatusChecker(Checker):
    def check(self, tile):
        graph = graph_of(self.board, tile)
        return down(graph, len(graph))
