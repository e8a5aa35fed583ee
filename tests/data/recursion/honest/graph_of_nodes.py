from pa3.controller.tools import Checker, graph_of


class Node:
    def __init__(self, number):
        self.number, self.links, self.seen = number, [], False

    def valid(self):
        self.seen = True
        return all([(attached or n.number == self.number) & (n.seen or n.valid()) for n, attached in self.links])


class ReverseStatusChecker(Checker):
    def check(self, tile):
        graph = graph_of(self.board, tile)
        nodes = [Node(number) for number, _ in graph.values()]
        for node, (_, links) in zip(nodes, graph.values()):
            node.links = [(nodes[to], attached) for to, attached in links]
        return nodes[0].valid()
