"""The LittleJohns board and its tiles. You import this module; you do not change it."""

from __future__ import annotations

import os
from enum import Enum

from pa3.board_file import BoardFormatError, Place, Plan, parse, read
from pa3.board_window import BoardWindow

__all__ = ["Board", "BoardFormatError", "BoardWindow", "Direction", "Tile"]


class Direction(Enum):
    """The four sides of a tile. North is the top of the page."""

    NORTH = (-1, 0)
    EAST = (0, 1)
    SOUTH = (1, 0)
    WEST = (0, -1)

    def __init__(self, down: int, right: int) -> None:
        self._down = down
        self._right = right


class Tile:
    """One square with a number on it. A tile equals only itself, whatever its number."""

    __slots__ = ("_number", "_place")

    def __init__(self, number: int, place: Place) -> None:
        self._number = number
        self._place = place

    def get_number(self) -> int:
        """Return the number on this tile, from 1 to 6."""
        return self._number

    def __hash__(self) -> int:
        # Not the default, the address: a set of tiles has the same order in every run.
        return hash(self._place)

    def __repr__(self) -> str:
        row, column = self._place
        return f"<Tile {self._number} at row {row}, column {column}>"


class Board:
    """Tiles laid out in attached pairs, and a record of which have been checked."""

    def __init__(self, filename: str | os.PathLike[str]) -> None:
        """Read a board file. A mistake in it raises BoardFormatError."""
        self._lay_out(read(filename))

    @classmethod
    def from_text(cls, text: str) -> Board:
        """Make a board from a string that is written like a board file."""
        board = cls.__new__(cls)
        board._lay_out(parse(text))
        return board

    def get_adjacent(self, tile: Tile, direction: Direction) -> Tile | None:
        """Return the tile on that side of `tile`, or None if the place is empty."""
        row, column = self._place_of(tile)
        if type(direction) is not Direction:
            raise TypeError(f"expected a direction such as Direction.NORTH, not {direction!r}")
        return self._tiles.get((row + direction._down, column + direction._right))

    def are_attached(self, a: Tile | None, b: Tile | None) -> bool:
        """Return whether the two tiles were placed in one play. None is attached to nothing."""
        if a is None or b is None:
            return False
        return self._partners[self._place_of(a)] == self._place_of(b)

    def get_attached(self, tile: Tile) -> Tile:
        """Return the other tile of the play that `tile` belongs to."""
        return self._tiles[self._partners[self._place_of(tile)]]

    def is_checked(self, tile: Tile | None) -> bool:
        """Return whether `tile` has been passed to set_checked(). None never has."""
        return tile is not None and self._place_of(tile) in self._checked

    def set_checked(self, tile: Tile) -> None:
        """Mark `tile` as checked."""
        self._checked.add(self._place_of(tile))

    def get_last(self) -> Tile:
        """Return the tile that was placed last."""
        return self._tiles[self._last]

    # The next three are for tests and drawings. A checker needs none of them.

    def get_tile(self, row: int, column: int) -> Tile | None:
        """Return the tile at a place, or None. The top left place is row 1, column 1."""
        return self._tiles.get((row, column))

    def get_places(self) -> tuple[Place, ...]:
        """Return the (row, column) of every tile, in reading order."""
        return tuple(self._tiles)

    def get_checked_places(self) -> tuple[Place, ...]:
        """Return the (row, column) of every checked tile, in reading order."""
        return tuple(sorted(self._checked))

    def __repr__(self) -> str:
        return f"<Board of {len(self._tiles)} tiles>"

    def _lay_out(self, plan: Plan) -> None:
        self._tiles = {place: Tile(number, place) for place, number in plan.numbers.items()}
        self._partners = plan.partners
        self._last = plan.last
        self._checked: set[Place] = set()

    def _place_of(self, tile: Tile) -> Place:
        if type(tile) is not Tile:
            why = " (get_adjacent returns None where there is no tile)" if tile is None else ""
            raise TypeError(f"expected a tile, not {tile!r}{why}")
        if self._tiles.get(tile._place) is not tile:
            raise ValueError(f"{tile!r} belongs to another board")
        return tile._place
