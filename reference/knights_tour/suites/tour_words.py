"""Says in a student's terms why an answer is what it is."""

from tour_case import Cells, Place, Position, Symbols

MOST_MOVES_LISTED = 12


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def size_of(height: int, width: int) -> str:
    return f"{counted(height, 'row')} and {counted(width, 'column')}"


def listed(places: tuple[Place, ...]) -> str:
    return ", ".join(map(str, places))


def story(position: Position) -> str:
    """How to get to this position."""
    board = f"GameBoard({position.height}, {position.width})"
    moves = position.path[1:]
    if not moves:
        return f"{board}, before any move"
    if len(moves) <= MOST_MOVES_LISTED:
        return f"{board}, after moving to {listed(moves)}"
    return f"{board}, after {len(moves)} moves that end with {listed(moves[-4:])}"


def why_invalid(position: Position, place: Place) -> tuple[str, str]:
    """The reason and a hint, for a place that is known to be no destination."""
    if not position.holds(place):
        return (
            f"{place} is off the board",
            "Rows go from 1 to the height, and columns from 1 to the width. Check all four edges.",
        )
    if place == position.knight:
        return f"the knight is already on {place}", "Staying still is not a move."
    if place in position.path:
        return (
            f"the knight has already been on {place}",
            "A destination must be `Square.FREE`. Is every square that the knight leaves marked, "
            "the first one too?",
        )
    return (
        f"{place} is not one jump from {position.knight}",
        "A jump changes one of the row and the column by exactly 2, and the other by exactly 1.",
    )


def difference(shown: Cells, position: Position, symbols: Symbols) -> str:
    """The first way in which a drawing is wrong, or nothing if it is right."""
    right = position.cells(symbols)
    if shown == right:
        return ""
    if len(shown) != position.height or any(len(row) != position.width for row in shown):
        wanted = size_of(position.height, position.width)
        return f"it has {size_of(len(shown), len(shown[0]))}, and should have {wanted}"
    everywhere = [(r + 1, c + 1) for r in range(position.height) for c in range(position.width)]
    for row, column in (*reversed(position.path), *everywhere):
        have, want = shown[row - 1][column - 1], right[row - 1][column - 1]
        if have != want:
            break
    have, want = (f'"{symbol[:20]}"' if symbol else "nothing" for symbol in (have, want))
    return f"square ({row}, {column}) shows {have}, and should show {want}"
