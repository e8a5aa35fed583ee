"""Draws a scene in ASCII, for terminals and screen readers."""

from board_layout import Edge, Place
from board_scene import Scene, Strip


def draw_ascii(scene: Scene) -> str:
    parts = [_strip(scene, strip) for strip in scene.strips()]
    return "\n\n".join([*parts, _legend(scene)])


def _strip(scene: Scene, strip: Strip) -> str:
    heading = "".join(f"{f'c{column}':^3} " for column in strip.columns)
    lines = [f"    {heading}"]
    for row in strip.rows:
        tiles, below = f"{f'r{row}':<4}", "    "
        for column in strip.columns:
            place, east = (row, column), (row, column + 1)
            tiles += _tile(scene, place)
            tiles += _link(scene, (place, east), "-") if strip.holds(east) else ""
            below += f" {_link(scene, (place, (row + 1, column)), '|')}  "
        lines += [tiles, below]
    return "\n".join(line.rstrip() for line in lines).rstrip()


def _tile(scene: Scene, place: Place) -> str:
    if place == scene.start:
        left, right = "{}" if place in scene.checked else "[]"
    else:
        left, right = "()" if place in scene.checked else "  "
    return f"{left}{scene.layout.numbers.get(place, '.')}{right}"


def _link(scene: Scene, between: Edge, attached: str) -> str:
    if between in scene.faults:
        return "X"
    return attached if between in scene.layout.pairs else " "


def _legend(scene: Scene) -> str:
    start_checked = scene.start in scene.checked
    entries = [
        "- |  attached",
        "{n}  starting tile, checked" if start_checked else "[n]  starting tile",
    ]
    if scene.checked - {scene.start}:
        entries.append("(n)  checked by your code")
    if scene.faults:
        entries.append(" X   numbers clash")
    return "\n".join(entries)
