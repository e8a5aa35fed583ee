from pa3.controller.tools import Checker, clashes, graph_of, unseen


def visit(graph, at, seen, errors):
    if clashes(graph, at):
        errors.append(at)
    for to in unseen(graph, at, seen):
        visit(graph, to, seen, errors)


class ReverseStatusChecker(Checker):
    def check(self, tile):
        places, errors = {self.board.get_tile(*p): p for p in self.board.get_places()}, []
        visit(graph_of(self.board, tile, places.get), places[tile], set(), errors)
        return not errors
