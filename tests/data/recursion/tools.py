"""Loops and small steps that the model-written checkers beside this file share."""
from pa3.game import Direction


class Checker:
    def __init__(self, board):
        self.board = board


def near(board, tile):
    found = (board.get_adjacent(tile, way) for way in Direction)
    return [other for other in found if other is not None]


def agree(board, a, b):
    return board.are_attached(a, b) or a.get_number() == b.get_number()


def fits(board, tile):
    return all(agree(board, tile, other) for other in near(board, tile))


def is_new(board, tile):
    if tile is None or board.is_checked(tile):
        return False
    board.set_checked(tile)
    return True


def sweep(board, start):
    tiles, seen = [start], {start}
    for tile in tiles:
        for other in near(board, tile):
            if other not in seen:
                seen.add(other)
                tiles.append(other)
    return tiles


def by_loop(board, start):
    return all(fits(board, tile) for tile in sweep(board, start))


def number_pairs(board, start):
    return [(a.get_number(), b.get_number()) for a in sweep(board, start)
            for b in near(board, a) if not board.are_attached(a, b)]


def graph_of(board, start, key=None):
    """Maps each key to its number and (key, attached) links. Keys count from 0 by default."""
    tiles = sweep(board, start)
    key = key or tiles.index
    return {key(a): (a.get_number(), [(key(b), board.are_attached(a, b)) for b in near(board, a)])
            for a in tiles}


def clashes(graph, at):
    number, links = graph[at]
    return any(not attached and graph[to][0] != number for to, attached in links)


def unseen(graph, at, seen):
    seen.add(at)
    return (to for to, _ in graph[at][1] if to not in seen)


def logged(function):
    def wrapper(*arguments):
        return function(*arguments)
    return wrapper
