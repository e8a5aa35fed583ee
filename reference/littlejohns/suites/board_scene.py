"""What a picture of a failed case shows, whether it is drawn in SVG or in text."""

from dataclasses import dataclass

from board_layout import Edge, Layout, Place

WIDEST = 19  # columns that fit a phone, and a terminal of 80 characters


@dataclass(frozen=True)
class Strip:
    """A part of the board that is narrow enough to read."""

    rows: range
    columns: range

    def holds(self, *places: Place) -> bool:
        return all(row in self.rows and column in self.columns for row, column in places)


@dataclass(frozen=True)
class Scene:
    layout: Layout
    start: Place
    faults: tuple[Edge, ...]
    checked: frozenset[Place]

    def strips(self) -> list[Strip]:
        """Cut a wide board into strips. They overlap by a column, so that no edge is lost."""
        width = self.layout.width
        count = max(1, -(-(width - 1) // (WIDEST - 1)))
        step = max(1, -(-(width - 1) // count))
        strips = []
        for first in range(1, max(2, width), step):
            columns = range(first, min(first + step, width) + 1)
            rows = [row for row, column in self.layout.numbers if column in columns]
            strips.append(Strip(range(min(rows), max(rows) + 1), columns))
        return strips
