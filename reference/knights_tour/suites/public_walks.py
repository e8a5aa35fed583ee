"""The public walks: each square that the knight stands on, and where it may go from there."""

from tour_case import Place, Position, Stop, Walk, around


def walk(height: int, width: int, *, solved: bool, steps: dict[Place, list[Place]]) -> Walk:
    path = tuple(steps)
    return tuple(
        Stop(
            Position(height, width, path[:number]),
            tuple(steps[place]),
            solved and number == len(path),
            around(place, 3 if number == 2 else 2),  # once, far enough to try 3 in a line
        )
        for number, place in enumerate(path, 1)
    )


WALKS = [
    walk(
        5,
        5,
        solved=False,
        steps={
            (1, 1): [(2, 3), (3, 2)],
            (2, 3): [(1, 5), (3, 1), (3, 5), (4, 2), (4, 4)],
            (3, 1): [(1, 2), (4, 3), (5, 2)],
            (5, 2): [(3, 3), (4, 4)],
            (3, 3): [(1, 2), (1, 4), (2, 1), (2, 5), (4, 1), (4, 5), (5, 4)],
            (4, 5): [(2, 4), (5, 3)],
            (2, 4): [(1, 2), (3, 2), (4, 3)],
            (1, 2): [],
        },
    ),
    walk(
        3,
        4,
        solved=True,
        steps={
            (1, 1): [(2, 3), (3, 2)],
            (2, 3): [(3, 1)],
            (3, 1): [(1, 2)],
            (1, 2): [(2, 4), (3, 3)],
            (2, 4): [(3, 2)],
            (3, 2): [(1, 3)],
            (1, 3): [(2, 1), (3, 4)],
            (3, 4): [(2, 2)],
            (2, 2): [(1, 4)],
            (1, 4): [(3, 3)],
            (3, 3): [(2, 1)],
            (2, 1): [],
        },
    ),
    walk(
        3,
        3,
        solved=False,
        steps={
            (1, 1): [(2, 3), (3, 2)],
            (3, 2): [(1, 3)],
            (1, 3): [(2, 1)],
            (2, 1): [(3, 3)],
            (3, 3): [(1, 2)],
            (1, 2): [(3, 1)],
            (3, 1): [(2, 3)],
            (2, 3): [],
        },
    ),
    walk(
        2,
        2,
        solved=False,
        steps={
            (1, 1): [],
        },
    ),
    walk(
        1,
        1,
        solved=True,
        steps={
            (1, 1): [],
        },
    ),
]
