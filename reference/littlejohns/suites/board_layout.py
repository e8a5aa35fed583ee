"""The suites' own model of a board. It owes nothing to `pa3.game`, which runs as untrusted code."""

from dataclasses import dataclass, field
from pathlib import Path

Place = tuple[int, int]  # row and column, counted from 1
Edge = tuple[Place, Place]  # two adjacent places, in reading order


def edge(one: Place, other: Place) -> Edge:
    return (one, other) if one < other else (other, one)


def around(place: Place) -> tuple[Place, Place, Place, Place]:
    """The places to the north, east, south and west."""
    row, column = place
    return (row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)


@dataclass
class Layout:
    numbers: dict[Place, int]
    pairs: frozenset[Edge]
    last: Place
    width: int = field(init=False)
    text: str = field(init=False)  # the board in the file format, with nothing else

    def __post_init__(self) -> None:
        # Not left until first use, which would be once for every submission.
        self.width = max(column for _, column in self.numbers)
        self.text = self._written()

    def __len__(self) -> int:
        return len(self.numbers)

    def play_of(self, place: Place) -> Edge:
        """The attached pair that a tile belongs to."""
        return next(pair for other in around(place) if (pair := edge(place, other)) in self.pairs)

    def _written(self) -> str:
        height = max(self.numbers)[0]
        rows = [list(".   " * self.width) for _ in range(height)]
        bars = [list("    " * self.width) for _ in range(height)]
        for (row, column), number in self.numbers.items():
            rows[row - 1][4 * column - 4] = str(number)
        for (row, column), (other_row, _) in self.pairs:
            if row == other_row:
                rows[row - 1][4 * column - 2] = "-"
            else:
                bars[row - 1][4 * column - 4] = "|"
        rows[self.last[0] - 1][4 * self.last[1] - 3] = "*"
        lines = ("".join(line).rstrip() for both in zip(rows, bars, strict=True) for line in both)
        return "\n".join(lines)


def load(path: Path) -> Layout:
    """Read one of the assignment's own board files: well formed, UTF-8 and not indented."""
    numbers: dict[Place, int] = {}
    pairs: set[Edge] = set()
    last = None
    row = 0
    for line in path.read_text("utf-8-sig").splitlines():
        line = line.partition("#")[0]
        row += bool(line.strip("| "))
        for offset, sign in enumerate(line):
            place = _, column = row, offset // 4 + 1
            if sign.isdigit():
                numbers[place] = int(sign)
            elif sign == "-":
                pairs.add((place, (row, column + 1)))
            elif sign == "|":
                pairs.add((place, (row + 1, column)))
            elif sign == "*":
                last = place
    # Otherwise the sandbox would refuse the board, and students would be blamed for it.
    if not numbers or sorted(place for pair in pairs for place in pair) != sorted(numbers):
        raise ValueError(f"{path.name} is not a board of attached pairs; try Board({path.name!r})")
    return Layout(numbers, frozenset(pairs), last or max(numbers))
