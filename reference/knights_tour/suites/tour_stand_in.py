"""Runs before a student's knight_app.py, and so may import nothing of the suite's.

It takes over every method that the handout lists, so that no bug in one can spoil the game. It
knows that game by heart, and gives away nothing of how a knight moves. Whatever else the
student's modules and classes have is left for the app to use.
"""

import contextlib
import importlib
import sys
from operator import index
from types import ModuleType
from typing import Any

Place = tuple[int, int]


class Tour:
    def __init__(self, height: int, width: int) -> None:
        self.height, self.width = index(height), index(width)
        self.path = [(1, 1)]
        self.has_own_data = False  # the student's constructor has been run
        self.in_own_code = False

    def drawing(self) -> str:
        marks = dict.fromkeys(self.path, "x") | {self.path[-1]: "K"}
        columns = range(1, self.width + 1)
        rule = "   " + "+---" * self.width + "+"
        lines = [rule]
        for row in range(self.height, 0, -1):
            cells = " | ".join(marks.get((row, column), " ") for column in columns)
            lines += [f"{row:2} | {cells} |", rule]
        return "\n".join([*lines, "  " + "".join(f"{column:4}" for column in columns)])

    def run_own(self, method: Any, *arguments: object) -> None:
        self.in_own_code = True
        with contextlib.suppress(Exception):  # game_board charges for that
            method(*arguments)
        self.in_own_code = False


def working_board(own: Any, route: list[Place], choices: list[list[Place]]) -> type:
    """`choices` has the valid destinations at each square of the route."""

    def destinations(tour: Tour) -> list[Place]:
        squares = len(tour.path)
        return choices[squares - 1] if tour.path == route[:squares] else []

    class GameBoard(own):  # type: ignore[misc]
        def __init__(self, height: int, width: int) -> None:
            self._known_tour = Tour(height, width)

        def print(self) -> None:
            print(self._known_tour.drawing())

        def number_of_squares_visited(self) -> int:
            return len(self._known_tour.path)

        def valid_destination(self, row: int, column: int) -> bool:
            return (index(row), index(column)) in destinations(self._known_tour)

        def move_still_possible(self) -> bool:
            return bool(destinations(self._known_tour))

        def solved(self) -> bool:
            tour = self._known_tour
            return len(tour.path) == tour.height * tour.width

        def move_knight(self, row: int, column: int) -> None:
            tour = self._known_tour
            if tour.in_own_code:  # a constructor may place the knight in this way
                super().move_knight(row, column)
                return
            if tour.has_own_data:
                tour.run_own(super().move_knight, row, column)
            tour.path.append((index(row), index(column)))

        def __getattr__(self, name: str) -> Any:
            """The student's own data is made only if a method that they added needs it."""
            tour = object.__getattribute__(self, "_known_tour")
            if not tour.has_own_data:
                tour.has_own_data = True
                moves, tour.path = tour.path[1:], tour.path[:1]
                tour.run_own(super().__init__, tour.height, tour.width)
                for move in moves:
                    self.move_knight(*move)
            return object.__getattribute__(self, name)

    return GameBoard


def harmless_square(own: Any) -> type:
    """An app never sees the board's squares, so its own can serve only for a key or the like."""

    class Square(own):  # type: ignore[misc]
        def __init__(self, is_white: bool, status: object) -> None:
            pass

        def get_status(self) -> object:
            return self.FREE

        def set_status(self, status: object) -> None:
            pass

        def is_white(self) -> bool:
            return True

        def __str__(self) -> str:
            return "?"

    return Square


def install(route: list[Place], choices: list[list[Place]]) -> None:
    """Called by a line that is added to this source for each game."""
    del sys.modules["game_board"]  # which is this file
    board, square = map(importlib.import_module, ("game_board", "square"))
    own_board = getattr(board, "GameBoard", object)
    _offer(board, GameBoard=working_board(own_board, route, choices))
    _offer(square, Square=harmless_square(square.Square))


def _offer(module: ModuleType, **classes: type) -> None:
    """In a copy, since the student's module must still find its own class."""
    copy = sys.modules[module.__name__] = ModuleType(module.__name__)
    vars(copy).update(vars(module) | classes)
