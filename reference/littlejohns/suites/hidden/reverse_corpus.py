"""The hidden cases for the reverse checker, the same for every student."""

from collections.abc import Iterator

from board_case import Case, by_size
from board_dice import Dice
from board_layout import Edge, Place, edge
from board_oracle import reverse_case
from board_painter import Painter, renumbered
from board_shapes import Shape, along, grown, ladder, line, ring, seam, snake, spiral
from designed_boards import designed

SEED = 159_302

# Four arms round `places[0]`. Each arm ends in a pair that can be reached only through the centre.
CROSSROADS = along(
    [
        *((0, 0), (0, 1), (0, 2), (0, 3)),
        *((-1, 0), (-2, 0), (-3, 0), (-4, 0)),
        *((0, -1), (0, -2), (0, -3), (0, -4)),
        *((1, 0), (2, 0), (3, 0), (4, 0)),
    ]
)


def _farthest_contact(shape: Shape, start: Place) -> Edge:
    steps = shape.distances(start)
    contacts = sorted(shape.contacts, key=lambda contact: -steps[contact[0]] - steps[contact[1]])
    return next(contact for contact in contacts if shape.can_clash_alone(contact))


def _designed(dice: Dice) -> Iterator[Case]:
    for layout in designed("game"):
        for start in dice.shuffled(layout.numbers)[:4]:
            yield reverse_case(layout, start)


def _two_plays(dice: Dice, painter: Painter) -> Iterator[Case]:
    """The smallest boards that can be wrong, in each direction, from at and behind the fault."""
    corner = along([(0, 0), (0, 1), (1, 1), (2, 1)])
    for quarters in range(4):
        for shape in line(4).turned(quarters), corner.turned(quarters), ladder(2).turned(quarters):
            for start in shape.places[:2]:
                yield reverse_case(painter.paint(shape, shape.contacts[:1]), start)
            yield reverse_case(painter.paint(shape), dice.pick(shape.places))


def _crossroads(dice: Dice, painter: Painter) -> Iterator[Case]:
    """A fault down each arm, while the other three are sound and may overwrite the answer."""
    for quarters in range(4):
        shape = CROSSROADS.turned(quarters)
        tips = shape.places[3::4]
        for arm in range(4):
            fault = edge(*shape.places[4 * arm + 1 : 4 * arm + 3])
            for start in shape.places[0], tips[(arm + 1 + (arm + quarters) % 3) % 4]:
                yield reverse_case(painter.paint(shape, [fault]), start)
        for start in dice.shuffled(shape.places)[:3]:
            yield reverse_case(painter.paint(shape), start)


def _cycles(dice: Dice, painter: Painter) -> Iterator[Case]:
    """Each edge of a cycle in turn, so that one closes it whichever way a walk goes round."""
    for shape in ring(3, 3), ladder(4), ladder(4).turned(1):
        start = dice.pick(shape.places)
        for contact in shape.contacts:
            yield reverse_case(painter.paint(shape, [contact]), start)
        for _ in range(3):
            yield reverse_case(painter.paint(shape), dice.pick(shape.places))
    # The same far from the start: a ring at the end of a tail.
    loop = ring(3, 3).places
    lasso = along([*loop, *((1, -column) for column in range(4))])
    for quarters in range(4):
        shape = lasso.turned(quarters)
        junction = shape.places[0]
        for contact in (edge(junction, shape.places[7]), edge(*shape.places[3:5])):
            yield reverse_case(painter.paint(shape, [contact]), shape.places[-1])
        yield reverse_case(painter.paint(shape), shape.places[-1])


def _blocks(dice: Dice, painter: Painter) -> Iterator[Case]:
    """Full blocks, with the only fault between two enclosed tiles."""
    sizes = [(4, 5)] * 4 + [(4, 7), (8, 7), (8, 9), (12, 11)]
    for quarters, (height, width) in enumerate(sizes):
        shape = seam(height, width).turned(quarters)
        for faults in [edge(shape.places[0], shape.places[2])], []:
            yield reverse_case(painter.paint(shape, faults), dice.pick(shape.places))


def _grown(dice: Dice, painter: Painter) -> Iterator[Case]:
    """Trees, boards with a few cycles and crowded ones, each with none, one or several faults."""
    for index, size in enumerate((6, 8, 10, 12, 12, 14, 16, 18, 22, 26, 30, 38, 48, 64)):
        shape = grown(dice, size, crowding=(0, 0.15, 1)[index % 3], winding=0.4)
        start = dice.pick(shape.places)
        yield reverse_case(painter.paint(shape, [_farthest_contact(shape, start)]), start)
        if index % 2:
            several = painter.scatter(shape, dice.pick((2, 2, 3)))
        else:
            several = renumbered(painter.paint(shape), dice.pick(shape.contacts)[0], dice)
        one = painter.scatter(shape, 1)
        for layout in painter.paint(shape), painter.paint(shape), one, several:
            yield reverse_case(layout, dice.pick(shape.places))


def _long(dice: Dice, painter: Painter) -> Iterator[Case]:
    """Boards that need depth or stamina, with the fault as far away as it can be."""
    shapes = [
        *(line(size).turned(quarters) for quarters, size in enumerate((40, 20, 54, 24))),
        ring(9, 14),
        grown(dice, 90, crowding=0, winding=0.8),
        spiral(110),
        grown(dice, 150, crowding=0.1, winding=0.7),
        grown(dice, 180, crowding=1, winding=0),
        snake(200, 19),
    ]
    for shape in shapes:
        start = shape.places[0]
        for faults in [_farthest_contact(shape, start)], []:
            yield reverse_case(painter.paint(shape, faults), start)
    # A ring's farthest edge for a walk is the one beside the start, on either side.
    shape = ring(12, 12)
    for start in shape.contacts[0]:
        yield reverse_case(painter.paint(shape, shape.contacts[:1]), start)


def build() -> list[Case]:
    dice = Dice(SEED)
    painter = Painter(dice)
    cases = list(_designed(dice))
    for family in _two_plays, _crossroads, _cycles, _blocks, _grown, _long:
        cases += family(dice, painter)
    return dice.shuffled(cases)  # so that the order within a size says nothing of the answer


SIZE_CLASSES = by_size(build(), (20, 100, 150, 200))
