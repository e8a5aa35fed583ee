"""Puts numbers on a shape, with clashes where they are asked for."""

from collections.abc import Sequence
from itertools import cycle, permutations

from board_dice import Dice
from board_layout import Edge, Layout, Place
from board_shapes import Shape

NUMBERS = range(1, 7)


class Painter:
    """It only aims at a verdict. What a painted board's answer is, the oracle decides."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        # Taken in turn, so that each pair of numbers is soon some board's only clash.
        self._clashing = cycle(dice.shuffled(permutations(NUMBERS, 2)))

    def paint(self, shape: Shape, faults: Sequence[Edge] = ()) -> Layout:
        numbers: dict[Place, int] = {}

        def fill(place: Place, number: int) -> None:
            numbers.update(dict.fromkeys(shape.region(place, faults), number))

        for fault in faults:
            if fault[0] not in numbers and fault[1] not in numbers:
                for place, number in zip(fault, next(self._clashing), strict=True):
                    fill(place, number)
            for place, other in fault, fault[::-1]:
                if place not in numbers:
                    fill(place, self._dice.pick([n for n in NUMBERS if n != numbers[other]]))
        for place in shape.places:
            if place not in numbers:
                fill(place, self._dice.pick(NUMBERS))
        return Layout(numbers, shape.pairs, last=self._dice.pick(shape.places))

    def scatter(self, shape: Shape, count: int) -> Layout:
        """Paint several faults, anywhere."""
        contacts = self._dice.shuffled(shape.contacts)
        alone = (contact for contact in contacts if shape.can_clash_alone(contact))
        return self.paint(shape, [contact for _, contact in zip(range(count), alone, strict=False)])


def renumbered(layout: Layout, place: Place, dice: Dice) -> Layout:
    """Change one tile, which then clashes with all that it touches."""
    number = dice.pick([n for n in NUMBERS if n != layout.numbers[place]])
    return Layout(layout.numbers | {place: number}, layout.pairs, layout.last)
