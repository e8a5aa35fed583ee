"""The right answers, from coordinates alone: no walk, no recursion and no `pa3.game`."""

from board_case import Case, of_play
from board_layout import Edge, Layout, Place


def clashes(layout: Layout) -> tuple[Edge, ...]:
    """Every edge between tiles that differ and are not attached."""
    numbers = layout.numbers
    found = [
        ((row, column), other)
        for (row, column), number in numbers.items()
        for other in ((row, column + 1), (row + 1, column))
        if numbers.get(other, number) != number
    ]
    return tuple(sorted(edge for edge in found if edge not in layout.pairs))


def forward_case(layout: Layout, start: Place) -> Case:
    return Case(layout, start, of_play(layout, start, clashes(layout)))


def reverse_case(layout: Layout, start: Place) -> Case:
    return Case(layout, start, clashes(layout))
