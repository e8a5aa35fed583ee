"""Draws a position and the moves that led to it. No mark depends on colour alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

from tour_case import Place, Position
from tour_words import story

from grader.testing import Picture

SIDE = 44  # of a square
GUTTER = 30  # room for the row and column numbers
MOST_SQUARES = 10  # each way; a larger board is cut down to the part that matters
LEGEND_WIDTH = 270
LEGEND_LINE = 32

LIGHT, DARK, INK = "#f4ead5", "#d5bd96", "#22252a"
BLUE, GREEN, RED = "#2f63b8", "#1a7f45", "#e0282e"


@dataclass(frozen=True)
class Scene:
    position: Position
    asked: Place | None = None
    destinations: tuple[Place, ...] = ()

    def span(self, axis: int) -> range:
        """The rows or columns to draw: those near the knight, and as far as the asked square."""
        size = (self.position.height, self.position.width)[axis]
        knight = self.position.knight[axis]
        first = max(1, min(knight - MOST_SQUARES // 2, size - MOST_SQUARES + 1))
        last = min(size, first + MOST_SQUARES - 1)
        if self.asked:
            first, last = min(first, self.asked[axis]), max(last, self.asked[axis])
        return range(first, last + 1)

    def centre(self, place: Place) -> tuple[int, int]:
        x = GUTTER + SIDE * (place[1] - self.span(1).start) + SIDE // 2
        return x, 4 + SIDE * (self.span(0)[-1] - place[0]) + SIDE // 2


def draw(scene: Scene, lead: str = "") -> Picture:
    position = scene.position
    caption = lead + story(position) + "."
    if max(position.height, position.width) > MOST_SQUARES:
        caption += " Only the part near the knight is drawn."
    return Picture(_svg(scene), _text(scene), caption)


def empty_board(position: Position) -> str:
    """For a replay, which puts in the moves itself."""
    width, height = GUTTER + SIDE * position.width + 4, 4 + SIDE * position.height + GUTTER
    return _drawing(width, height, "".join(_squares(Scene(position))))


def spot_of(position: Position, place: Place) -> tuple[float, float, float, float]:
    """A square of `empty_board`: x, y, width and height."""
    x, y = Scene(position).centre(place)
    return x - SIDE // 2 + 2, y - SIDE // 2 + 2, SIDE - 4, SIDE - 4


def _text(scene: Scene) -> str:
    position, columns = scene.position, scene.span(1)
    marks = {place: str(number) for number, place in enumerate(position.path, 1)}
    marks |= dict.fromkeys(scene.destinations, "*") | {position.knight: "K"}

    def cell(place: Place) -> str:
        mark = marks.get(place, "." if position.holds(place) else " ")
        return f"[{mark}]".rjust(5) if place == scene.asked else f"{mark:>4} "

    lines = [
        f"{row:3} |" + "".join(cell((row, column)) for column in columns).rstrip()
        for row in reversed(scene.span(0))
    ]
    lines += ["    +" + "-" * 5 * len(columns), "    " + "".join(f"{n:5}" for n in columns)]
    lines.append("K the knight   . free")
    lines += ["1, 2, ... visited, in that order"] * (len(position.path) > 1)
    lines += ["* a valid destination"] * bool(scene.destinations)
    lines += ["[ ] the square asked about"] * bool(scene.asked)
    return "\n".join(lines)


def _svg(scene: Scene) -> str:
    board_width = GUTTER + SIDE * len(scene.span(1)) + 4
    width = max(board_width, LEGEND_WIDTH)
    top = 4 + SIDE * len(scene.span(0)) + GUTTER
    legend = [(_knight(), "the knight")]
    legend += [(_visited(1), "visited, numbered in order")] * (len(scene.position.path) > 1)
    legend += [(_destination(), "a valid destination")] * bool(scene.destinations)
    legend += [(_asked(), "the square asked about")] * bool(scene.asked)
    parts = [_at((width - board_width) // 2, 0, "".join(_board(scene)))]
    for line, (mark, words) in enumerate(legend):
        sample = f'<g transform="scale(0.62)">{_square(LIGHT)}{mark}</g>'
        label = f'<text x="24" y="5" font-size="14" text-anchor="start">{words}</text>'
        parts.append(
            _at((width - LEGEND_WIDTH) // 2 + 50, top + 20 + LEGEND_LINE * line, sample + label)
        )
    return _drawing(width, top + 8 + LEGEND_LINE * len(legend), "".join(parts))


def _drawing(width: int, height: int, content: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}"><g font-family="sans-serif" font-size="13" '
        f'fill="currentColor" text-anchor="middle">{content}</g></svg>'
    )


def _squares(scene: Scene) -> Iterator[str]:
    rows, columns, centre = scene.span(0), scene.span(1), scene.centre
    for row in rows:
        yield _at(GUTTER // 2, centre((row, 0))[1] + 5, f"<text>{row}</text>")
    for column in columns:
        yield _at(centre((0, column))[0], SIDE * len(rows) + 24, f"<text>{column}</text>")
    for place in filter(scene.position.holds, product(rows, columns)):
        yield _at(*centre(place), _square(LIGHT if sum(place) % 2 else DARK))


def _board(scene: Scene) -> Iterator[str]:
    position, centre = scene.position, scene.centre

    def in_view(place: Place) -> bool:
        return place[0] in scene.span(0) and place[1] in scene.span(1)

    yield from _squares(scene)
    for start, end in pairwise(position.path):
        if in_view(start) and in_view(end):
            (x1, y1), (x2, y2) = centre(start), centre(end)
            yield f'<path d="M{x1} {y1}L{x2} {y2}" stroke="{BLUE}" stroke-width="2" opacity="0.6"/>'
    marks = [(place, _visited(number)) for number, place in enumerate(position.path[:-1], 1)]
    marks += [(place, _destination()) for place in scene.destinations]
    marks += [(position.knight, _knight())] + ([(scene.asked, _asked())] if scene.asked else [])
    yield from (_at(*centre(place), mark) for place, mark in marks if in_view(place))


def _at(x: int, y: int, content: str) -> str:
    return f'<g transform="translate({x} {y})">{content}</g>'


def _square(colour: str) -> str:
    corner = -SIDE // 2
    return f'<rect x="{corner}" y="{corner}" width="{SIDE}" height="{SIDE}" fill="{colour}"/>'


def _knight() -> str:
    letter = '<text y="7" font-size="20" font-weight="bold" fill="#fff">K</text>'
    return f'<circle r="16" fill="{INK}"/>{letter}'


def _visited(number: int) -> str:
    disc = f'<circle r="14" fill="#fff" stroke="{BLUE}" stroke-width="2"/>'
    return f'{disc}<text y="5" fill="{INK}">{number}</text>'


def _destination() -> str:
    return f'<path d="M0 -10L10 0L0 10L-10 0Z" fill="{GREEN}"/>'


def _asked() -> str:
    return (
        f'<rect x="-20" y="-20" width="40" height="40" rx="4" fill="none" stroke="{RED}" '
        'stroke-width="4"/>'
    )
