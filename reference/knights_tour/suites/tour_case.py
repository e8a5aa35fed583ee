"""What a test expects, as plain data. Nothing here knows how a knight moves."""

from dataclasses import dataclass
from typing import Literal

Place = tuple[int, int]  # a row and a column
Cells = list[list[str]]  # the symbols of a drawing, stripped, from row 1 upwards


@dataclass(frozen=True)
class Symbols:
    free: str = ""
    occupied: str = "K"
    visited: str = "x"


@dataclass(frozen=True)
class Position:
    height: int
    width: int
    path: tuple[Place, ...] = ((1, 1),)  # the knight is on the last

    @property
    def knight(self) -> Place:
        return self.path[-1]

    def holds(self, place: Place) -> bool:
        return 1 <= place[0] <= self.height and 1 <= place[1] <= self.width

    def after(self, place: Place) -> "Position":
        return Position(self.height, self.width, (*self.path, place))

    def cells(self, symbols: Symbols) -> Cells:
        cells = [[symbols.free] * self.width for _ in range(self.height)]
        for row, column in self.path:
            cells[row - 1][column - 1] = symbols.visited
        cells[self.knight[0] - 1][self.knight[1] - 1] = symbols.occupied
        return cells


@dataclass(frozen=True)
class Stop:
    """A position at which a board is questioned, and the right answers."""

    position: Position
    destinations: tuple[Place, ...]
    solved: bool
    probes: tuple[Place, ...]  # what valid_destination is asked about


Walk = tuple[Stop, ...]  # of one board, in order; there may be many moves between two


@dataclass(frozen=True)
class Attempt:
    place: Place
    valid: bool


@dataclass(frozen=True)
class Game:
    """What a player types, up to the end of the game."""

    height: int
    width: int
    attempts: tuple[Attempt, ...]
    ending: Literal["solved", "stuck"]
    file: str = ""

    @property
    def lines(self) -> list[int]:
        return [self.height, self.width, *(n for one in self.attempts for n in one.place)]

    @property
    def positions(self) -> list[Position]:
        """At the start, and after each attempt."""
        positions = [Position(self.height, self.width)]
        for attempt in self.attempts:
            last = positions[-1]
            positions.append(last.after(attempt.place) if attempt.valid else last)
        return positions


def around(place: Place, reach: int) -> tuple[Place, ...]:
    """The block of squares centred on `place`, on the board or not."""
    steps = range(-reach, reach + 1)
    return tuple((place[0] + up, place[1] + right) for up in steps for right in steps)
