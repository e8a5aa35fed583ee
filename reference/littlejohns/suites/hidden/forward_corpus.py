"""The hidden cases for the forward checker, the same for every student."""

from collections.abc import Iterator
from itertools import combinations

from board_case import Case, by_size
from board_dice import Dice
from board_layout import Edge, Place, edge
from board_oracle import clashes, forward_case
from board_painter import Painter
from board_shapes import Shape, grown, line, seam
from designed_boards import designed

SEED = 159_301

# A play, and a neighbouring pair for each of its six open edges. The first place of each
# neighbour touches the play.
PLAY = ((0, 0), (0, 1))
LONE_NEIGHBOURS = (
    ((-1, 0), (-2, 0)),
    ((0, -1), (0, -2)),
    ((1, 0), (2, 0)),
    ((-1, 1), (-2, 1)),
    ((0, 2), (0, 3)),
    ((1, 1), (2, 1)),
)
ALL_ROUND = (((-1, 0), (-1, 1)), ((0, -1), (0, -2)), ((1, 0), (1, 1)), ((0, 2), (0, 3)))


def _open_edges(shape: Shape) -> list[Edge]:
    """The contacts of a shape's first play."""
    return [edge(place, other) for place in shape.places[:2] for other in shape.touching[place]]


def _one_neighbour(dice: Dice, painter: Painter) -> Iterator[Case]:
    """Each open edge alone, with the attached tile in each direction."""
    for neighbour in LONE_NEIGHBOURS:
        for quarters in range(4):
            shape = Shape([PLAY, neighbour]).turned(quarters)
            yield forward_case(painter.paint(shape, _open_edges(shape)), shape.places[0])
            if dice.chance(0.7):
                yield forward_case(painter.paint(shape), shape.places[0])


def _surrounded(dice: Dice, painter: Painter) -> Iterator[Case]:
    """One clash among five matches, at each open edge in each direction; then two clashes."""
    for quarters in range(4):
        shape = Shape([PLAY, *ALL_ROUND]).turned(quarters)
        edges = _open_edges(shape)
        doubles = dice.shuffled(combinations(edges, 2))[:2]
        for faults in [*([fault] for fault in edges), *doubles, [], [], [], []]:
            yield forward_case(painter.paint(shape, faults), shape.places[0])


def _fault_next_door(painter: Painter) -> Iterator[Case]:
    """A legal play whose neighbour, or whose neighbour's partner, clashes with a third play."""
    branch = Shape([PLAY, ((0, 2), (0, 3)), ((1, 2), (2, 2))])
    for quarters in range(4):
        for shape in line(6).turned(quarters), branch.turned(quarters):
            elsewhere = [fault for fault in shape.contacts if fault not in _open_edges(shape)]
            yield forward_case(painter.paint(shape, elsewhere), shape.places[quarters % 2])


def _every_play(dice: Dice, painter: Painter) -> Iterator[Case]:
    """A legal play of each two numbers, doubles among them."""
    shape = line(6)
    play = shape.places[2:4]
    seen: set[frozenset[int]] = set()
    while len(seen) < 21:
        layout = painter.paint(shape)
        numbers = frozenset(layout.numbers[place] for place in play)
        if numbers not in seen:
            seen.add(numbers)
            yield forward_case(layout, dice.pick(play))


def _in_a_game(dice: Dice, painter: Painter) -> Iterator[Case]:
    """Plays at a fault, attached to one and away from it, on larger boards."""
    shapes = [
        grown(dice, size, crowding=crowding, winding=0.3)
        for size, crowding in ((14, 0.5), (18, 1), (24, 0.2), (36, 0.6), (60, 0.1), (200, 0.3))
    ]
    for shape in *shapes, seam(4, 5):
        layout = painter.scatter(shape, 3)
        tile = dice.pick(dice.pick(clashes(layout)))
        starts: list[Place] = [tile, shape.partners[tile], *dice.shuffled(shape.places)[:2]]
        for start in starts:
            yield forward_case(layout, start)


def build() -> list[Case]:
    dice = Dice(SEED)
    painter = Painter(dice)
    cases = [
        *(forward_case(layout, start) for layout in designed("play") for start in layout.numbers),
        *_one_neighbour(dice, painter),
        *_surrounded(dice, painter),
        *_fault_next_door(painter),
        *_every_play(dice, painter),
        *_in_a_game(dice, painter),
    ]
    return dice.shuffled(cases)  # so that the order within a size says nothing of the answer


SIZE_CLASSES = by_size(build(), (10, 200))
