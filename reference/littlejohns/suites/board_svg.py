"""Draws a scene in SVG. Every mark has a shape of its own, so none depends on colour."""

from collections.abc import Iterator
from html import escape

from board_layout import Edge, Place
from board_scene import Scene, Strip

STEP = 48  # from one tile to the next
HALF = 17  # half a tile's side
GUTTER = 32  # room for the row and column numbers
LEGEND_WIDTH = 350  # the legend grows with the board, so that a phone shows it at this width
LEGEND_LINE = 34
WIDEST_PIXELS = 620

RED = "#e5383b"
BLUE = "#3d8bfd"


def draw_svg(scene: Scene, title: str, *, explain_checked: bool = False) -> str:
    strips = scene.strips()
    width, left = _width_and_margin(strips)
    parts = []
    top = 0
    for strip in strips:
        parts.append(_moved(left, top, "".join(_strip(scene, strip))))
        top += _height(strip)
    legend, legend_height = _legend(scene, explain_checked or bool(scene.checked))
    zoom = max(1, 0.85 * width / LEGEND_WIDTH)
    parts.append(_moved((width - LEGEND_WIDTH * zoom) / 2, top, legend, zoom))
    height = round(top + legend_height * zoom)
    shrink = min(1, WIDEST_PIXELS / width)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{round(width * shrink)}" height="{round(height * shrink)}">'
        f'<title>{escape(title)}</title><g font-family="sans-serif" fill="currentColor">'
        f"{''.join(parts)}</g></svg>"
    )


def spot_of(scene: Scene, place: Place) -> tuple[float, float, float, float]:
    """The square round a tile in the drawing: x, y, width and height."""
    strips = scene.strips()
    index, strip = next((n, strip) for n, strip in enumerate(strips) if strip.holds(place))
    x = _width_and_margin(strips)[1] + GUTTER + STEP * (place[1] - strip.columns.start)
    y = sum(map(_height, strips[:index])) + GUTTER + STEP * (place[0] - strip.rows.start)
    return x + 2, y + 2, STEP - 4, STEP - 4


def _width_and_margin(strips: list[Strip]) -> tuple[int, float]:
    board_width = GUTTER + STEP * max(len(strip.columns) for strip in strips) + 4
    width = max(LEGEND_WIDTH, board_width)
    return width, (width - board_width) / 2


def _height(strip: Strip) -> int:
    return GUTTER + STEP * len(strip.rows) + 12


def _strip(scene: Scene, strip: Strip) -> Iterator[str]:
    def centre(place: Place) -> tuple[int, int]:
        x = GUTTER + STEP * (place[1] - strip.columns.start) + STEP // 2
        y = GUTTER + STEP * (place[0] - strip.rows.start) + STEP // 2
        return x, y

    def middle(between: Edge) -> tuple[int, int]:
        (x1, y1), (x2, y2) = map(centre, between)
        return (x1 + x2) // 2, (y1 + y2) // 2

    size = 14 if len(strip.columns) <= 10 else 22  # a wide board is shown smaller
    for column in strip.columns:
        yield _axis_label(centre((0, column))[0], GUTTER - 7, column, size)
    for row in strip.rows:
        yield _axis_label(GUTTER // 2, centre((row, 0))[1] + size // 3, row, size)
    for pair in sorted(scene.layout.pairs):
        if strip.holds(*pair):
            yield _pair(*centre(pair[0]), *centre(pair[1]))
    for place, number in sorted(scene.layout.numbers.items()):
        if strip.holds(place):
            yield _tile(*centre(place), str(number), checked=place in scene.checked)
    if strip.holds(scene.start):
        yield _start(*centre(scene.start))
    for fault in scene.faults:
        if strip.holds(*fault):
            yield _fault(*middle(fault))


def _legend(scene: Scene, explain_checked: bool) -> tuple[str, int]:
    """The legend and its height. It lists only the marks that are in the picture."""
    blank = _tile(0, 0, "")
    entries = [
        (_pair(-24, 0, 24, 0) + _tile(-24, 0, "") + _tile(24, 0, ""), 0.45, "attached pair"),
        (blank + _start(0, 0), 0.6, "starting tile"),
    ]
    if explain_checked:
        entries.append((_tile(0, 0, "", checked=True), 0.7, "checked"))
    if scene.faults:
        entries.append((_fault(0, 0), 1, "numbers clash"))
    parts = []
    for index, (mark, zoom, words) in enumerate(entries):
        x, y = 30 + 168 * (index % 2), 16 + LEGEND_LINE * (index // 2)
        parts.append(_moved(x, y, mark, zoom))
        parts.append(f'<text x="{x + 28}" y="{y + 5}" font-size="15">{words}</text>')
    return "".join(parts), LEGEND_LINE * ((len(entries) + 1) // 2)


def _tile(x: int, y: int, label: str, checked: bool = False) -> str:
    paint = f'fill="{BLUE}" fill-opacity="0.35"' if checked else 'fill-opacity="0.06"'
    square = (
        f'<rect x="{x - HALF}" y="{y - HALF}" width="{2 * HALF}" height="{2 * HALF}" rx="4" '
        f'{paint} stroke="currentColor" stroke-opacity="0.45"/>'
    )
    corner = f'<path d="M{x + HALF} {y + HALF}h-12l12 -12z"/>' if checked else ""
    text = f'<text x="{x}" y="{y + 9}" font-size="25" text-anchor="middle">{label}</text>'
    return square + corner + (text if label else "")


def _pair(x1: int, y1: int, x2: int, y2: int) -> str:
    """An outline round both tiles, and a bar between them as in a board file."""
    reach = HALF + 4
    bar = f"M{x1 + HALF} {y1}H{x2 - HALF}" if y1 == y2 else f"M{x1} {y1 + HALF}V{y2 - HALF}"
    return (
        f'<rect x="{x1 - reach}" y="{y1 - reach}" width="{x2 - x1 + 2 * reach}" '
        f'height="{y2 - y1 + 2 * reach}" rx="7" fill="none" stroke="currentColor" '
        'stroke-opacity="0.7" stroke-width="1.5" stroke-dasharray="3 3"/>'
        f'<path d="{bar}" stroke="currentColor" stroke-width="6"/>'
    )


def _start(x: int, y: int) -> str:
    return (
        f'<circle cx="{x}" cy="{y}" r="{HALF}" fill="none" stroke="currentColor" '
        'stroke-width="4.5"/>'
    )


def _fault(x: int, y: int) -> str:
    return (
        f'<circle cx="{x}" cy="{y}" r="13" fill="{RED}" stroke="currentColor" stroke-width="1.5"/>'
        f'<path d="M{x - 6} {y - 6}l12 12m0 -12l-12 12" stroke="white" stroke-width="3.5" '
        'stroke-linecap="round"/>'
    )


def _axis_label(x: int, y: int, number: int, size: int) -> str:
    return (
        f'<text x="{x}" y="{y}" font-size="{size}" text-anchor="middle" fill-opacity="0.7">'
        f"{number}</text>"
    )


def _moved(x: float, y: float, content: str, zoom: float = 1) -> str:
    return f'<g transform="translate({x:g} {y:g}) scale({zoom:.3g})">{content}</g>'
