"""The hidden walks and games, smallest first so that the first failure is the plainest."""

import random

from tour_case import Game, Place, Position, Walk, around
from tour_model import destinations, landings, play, stop_at, tour, towards, wander

# Only random() is used, since it alone is the same in every version of Python.
dice = random.Random(1)

NO_MOVE = [(1, 1), (1, 2), (2, 1), (1, 5), (5, 1), (2, 2), (1, 99), (99, 1)]
SMALL = [(2, 3), (3, 2), (2, 7), (7, 2), (3, 3), (4, 4), (4, 6), (6, 4), (5, 5)]
# From (1, 1), this is stuck on any board of at least 5 by 5.
TRAP = ((2, 3), (3, 1), (5, 2), (3, 3), (4, 5), (2, 4), (1, 2))


def full_tour(height: int, width: int) -> Position:
    found = tour(Position(height, width))
    assert found, (height, width)
    return found


def cut(end: Position, squares: int) -> Position:
    return Position(end.height, end.width, end.path[:squares])


def every_step(end: Position) -> Walk:
    steps = [cut(end, squares) for squares in range(1, len(end.path) + 1)]
    return tuple(stop_at(step, landings(step.knight)) for step in steps)


def last_steps(end: Position, count: int = 2) -> Walk:
    """The first position and the last few, since each question costs time."""
    steps = [cut(end, n) for n in sorted({1, *range(len(end.path), 0, -1)[:count]})]
    return tuple(stop_at(step, landings(step.knight)) for step in steps)


def wide_look(position: Position) -> Walk:
    """Squares that a loose rule takes for jumps: (3, 0), (2, 2), (1, 4), (2, 4) and the like."""
    return (stop_at(position, around(position.knight, 4)),)


def only_way_out() -> list[Walk]:
    """For each of the eight jumps, a position in which it is the one move left."""
    found: dict[Place, Walk] = {}
    while len(found) < 8:
        end = wander(4, 4, dice)
        for step in (cut(end, squares) for squares in range(1, len(end.path))):
            (row, column), *others = destinations(step)
            if not others:
                jump = row - step.knight[0], column - step.knight[1]
                found.setdefault(jump, (stop_at(step, landings(step.knight)),))
    return sorted(found.values(), key=lambda walk: len(walk[0].position.path))


def with_slips(end: Position) -> Game:
    """The same game, with a run of invalid moves before each real one."""
    typed: list[Place] = []
    for squares in range(1, len(end.path)):
        step = cut(end, squares)
        slips = [place for place in around(step.knight, 2) if place not in destinations(step)]
        typed += [slips[int(dice.random() * len(slips))] for _ in range(squares % 3)]
        typed.append(end.path[squares])
    return play(end.height, end.width, typed)


def as_game(end: Position) -> Game:
    return play(end.height, end.width, end.path[1:])


WALKS: list[Walk] = [
    *(every_step(Position(*size)) for size in NO_MOVE),
    *(every_step(wander(*size, dice)) for size in SMALL),
    *only_way_out(),
    wide_look(Position(9, 9, ((1, 1), (2, 3), (3, 5), (4, 3), (5, 5)))),
    wide_look(Position(6, 7)),
    every_step(full_tour(4, 3)),
    *(last_steps(full_tour(*size)) for size in [(5, 4), (5, 5)]),
    last_steps(Position(12, 11, ((1, 1), *TRAP))),
    last_steps(towards(Position(99, 99), (99, 99))),
]
# More than 256 squares, beyond which `is` stops working on Python's numbers.
LONG_TOUR: Walk = last_steps(full_tour(16, 17))

NO_MOVE_GAMES = [play(*size, ()) for size in [(1, 2), (5, 1), (1, 99)]]
OBLONG_GAMES = [
    *(as_game(wander(*size, dice)) for size in [(2, 3), (7, 2), (2, 25)]),
    play(12, 11, TRAP),
]
TOUR_GAMES = [with_slips(full_tour(4, 3))]
STUBBORN_GAMES = [
    play(2, 3, [(0, 0), (-1, 2), (100, 1), (1, 100), (-1, -1), (1, 1), (3, 2), (2, 2), (2, 3)]),
    play(3, 2, [*around((1, 1), 1), *around((1, 1), 1), (3, 2)]),
    with_slips(wander(3, 3, dice)),
]
