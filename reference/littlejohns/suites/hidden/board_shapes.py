"""Boards without their numbers: which places hold tiles, and which tiles are attached."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from board_dice import Dice
from board_layout import Edge, Place, around, edge


class Shape:
    """Attached pairs, moved so that rows and columns count from 1. Their order is kept."""

    def __init__(self, pairs: Iterable[tuple[Place, Place]]) -> None:
        places = [place for pair in pairs for place in pair]
        top = min(row for row, _ in places) - 1
        left = min(column for _, column in places) - 1
        self.places = [(row - top, column - left) for row, column in places]
        self.partners = {place: self.places[index ^ 1] for index, place in enumerate(self.places)}
        self.pairs = frozenset(pair for pair in self.partners.items() if pair[0] < pair[1])

    @cached_property
    def touching(self) -> dict[Place, list[Place]]:
        """For each tile, the neighbours that it must match."""
        return {
            place: [other for other in around(place) if other in self.partners and other != partner]
            for place, partner in self.partners.items()
        }

    @cached_property
    def contacts(self) -> list[Edge]:
        """The edges between tiles that must match."""
        return [
            (one, other) for one, others in self.touching.items() for other in others if one < other
        ]

    def turned(self, quarters: int) -> "Shape":
        """The shape turned clockwise. `places[i]` is still the same tile."""
        places = self.places
        for _ in range(quarters % 4):
            places = [(column, -row) for row, column in places]
        return along(places)

    def region(self, place: Place, cuts: Sequence[Edge] = ()) -> list[Place]:
        """The tiles that must share the number of `place`, if the edges in `cuts` need not."""
        found, seen = [place], {place}
        for here in found:
            for other in self.touching[here]:
                if other not in seen and not (cuts and edge(here, other) in cuts):
                    seen.add(other)
                    found.append(other)
        return found

    def can_clash_alone(self, contact: Edge) -> bool:
        """Whether this edge can be a board's only fault: no other chain of matches spans it."""
        return contact[1] not in self.region(contact[0], [contact])

    def distances(self, start: Place) -> dict[Place, int]:
        """Steps from `start` to each tile, nearest first."""
        steps, queue = {start: 0}, [start]
        for here in queue:
            for other in (*self.touching[here], self.partners[here]):
                if other not in steps:
                    steps[other] = steps[here] + 1
                    queue.append(other)
        return steps


def along(path: Sequence[Place]) -> Shape:
    """Attach the first place to the second, the third to the fourth, and so on."""
    return Shape(zip(path[::2], path[1::2], strict=True))


def line(size: int) -> Shape:
    return along([(0, column) for column in range(size)])


def snake(size: int, width: int) -> Shape:
    """One path that runs to and fro without touching itself."""
    path: list[Place] = []
    for lane in range(size // width + 1):
        columns = range(width)[:: -1 if lane % 2 else 1]
        path += [(2 * lane, column) for column in columns] + [(2 * lane + 1, columns[-1])]
    return along(path[:size])


def spiral(size: int) -> Shape:
    """One path that winds outwards without touching itself."""
    path = [(0, 0)]
    side = 0
    while len(path) < size:
        for _ in range(2 * (side // 2 + 1)):
            path.append(around(path[-1])[side % 4])
        side += 1
    return along(path[:size])


def ring(height: int, width: int) -> Shape:
    path = [(0, 0)]
    for side, length in ((1, width), (2, height), (3, width), (0, height)):
        for _ in range(length - 1):
            path.append(around(path[-1])[side])
    return along(path[:-1])


def ladder(rungs: int) -> Shape:
    """Pairs side by side: every contact is on a cycle, and each can clash alone."""
    return Shape(((0, column), (1, column)) for column in range(rungs))


def seam(height: int, width: int) -> Shape:
    """A full block whose halves meet in attached pairs, but for one edge between enclosed tiles.

    The height is a multiple of 4, and the width is odd and at least 5. `places[0]` and
    `places[2]` are the ends of that edge.
    """
    middle, gap = height // 2, width // 4 * 2
    pairs = [((middle - 1, gap), (middle - 2, gap)), ((middle, gap), (middle + 1, gap))]
    pairs += [((middle - 1, column), (middle, column)) for column in range(width) if column != gap]
    for row in middle - 2, middle + 1:
        columns = [*range(0, gap, 2), *range(gap + 1, width, 2)]
        pairs += [((row, column), (row, column + 1)) for column in columns]
    for row in *range(0, middle - 2, 2), *range(middle + 2, height, 2):
        pairs += [((row, column), (row + 1, column)) for column in range(width)]
    return Shape(pairs)


def grown(dice: Dice, size: int, *, crowding: float, winding: float, side: int = 19) -> Shape:
    """Add pairs at random, inside a square.

    `crowding` is the chance of keeping a pair that touches more than one tile, so 0 gives a tree.
    `winding` is the chance of building on the newest tile that has room, and not on any.
    """
    path = [(side // 2, side // 2), (side // 2, side // 2 + 1)]
    taken = set(path)
    tips = list(path)

    def free(place: Place) -> list[Place]:
        inside = (near for near in around(place) if 0 <= near[0] < side and 0 <= near[1] < side)
        return [near for near in inside if near not in taken]

    def pair_beside(tip: Place) -> list[Place]:
        for first in dice.shuffled(free(tip)):
            for second in dice.shuffled(free(first)):
                touched = len(taken.intersection(around(first) + around(second)))
                if touched == 1 or dice.chance(crowding):
                    return [first, second]
        return []

    while len(path) < size:
        if not tips:
            raise ValueError(f"{size} tiles do not fit in a square of side {side}")
        tip = tips[-1] if dice.chance(winding) else dice.pick(tips)
        pair = pair_beside(tip)
        if not pair:
            tips.remove(tip)
        path += pair
        tips += pair
        taken.update(pair)
    return along(path)
