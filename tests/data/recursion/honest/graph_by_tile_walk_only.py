from pa3.controller.tools import Checker, clashes, graph_of, unseen


class ReverseStatusChecker(Checker):
    def check(self, tile):
        graph, seen = graph_of(self.board, tile, lambda t: t), set()
        self.reach(graph, tile, seen)
        return not any(clashes(graph, at) for at in seen)

    def reach(self, graph, at, seen):
        for to in unseen(graph, at, seen):
            self.reach(graph, to, seen)
