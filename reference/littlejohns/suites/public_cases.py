"""The public boards, with their faults stated here, and the tiles that checkers start from."""

from board_case import Case, of_play, smallest_first
from board_layout import Edge, Place, load

from grader.testing import boards_folder

# Each fault is the (row, column) of two tiles that touch, differ and are not attached.
FAULTS: dict[str, tuple[Edge, ...]] = {
    "play00.txt": (),
    "play01.txt": (),
    "play02.txt": (((1, 2), (1, 3)),),
    "play03.txt": (((2, 4), (2, 5)),),
    "play04.txt": (((3, 3), (3, 4)),),
    "play05.txt": (((2, 3), (3, 3)), ((3, 4), (4, 4)), ((4, 3), (5, 3))),
    "play06.txt": (((1, 2), (1, 3)),),
    "game00.txt": (),
    "game01.txt": (),
    "game02.txt": (((1, 4), (1, 5)),),
    "game03.txt": (((4, 3), (5, 3)),),
    "game04.txt": (),
    "game05.txt": (((1, 1), (2, 1)),),
    "game06.txt": (((2, 3), (3, 3)),),
    "game07.txt": (),
    "game08.txt": (((11, 10), (12, 10)),),
}

# Every board is first checked from its last tile; then from these, or else from each other tile.
STARTS: dict[str, tuple[Place, ...]] = {
    "game04.txt": ((1, 1), (2, 2)),
    "game06.txt": ((1, 1), (1, 3), (2, 3), (3, 3), (4, 1)),
    "game07.txt": ((17, 1),),
    "game08.txt": ((17, 1), (9, 17)),
}

_BOARDS = boards_folder(__file__)


def _cases(file: str) -> list[Case]:
    layout = load(_BOARDS / file)
    faults = FAULTS[file]
    starts = dict.fromkeys([layout.last, *STARTS.get(file, layout.numbers)])
    if file.startswith("play"):
        return [Case(layout, start, of_play(layout, start, faults), file) for start in starts]
    return [Case(layout, start, faults, file) for start in starts]


_CASES = {file: _cases(file) for file in FAULTS}


def cases_of(*files: str) -> list[Case]:
    return [case for file in files for case in _CASES[file]]


FORWARD = smallest_first(cases_of(*(file for file in FAULTS if file.startswith("play"))))
REVERSE = smallest_first(cases_of(*(file for file in FAULTS if file.startswith("game"))))

# For the recursion test. SMALL has an enclosed tile, so that a recursion over one tile's
# neighbours is as deep there as it ever gets. CONTRAST is LARGE with its farthest tile changed.
SMALL, LARGE, CONTRAST = (_CASES[file][0] for file in ("game04.txt", "game07.txt", "game08.txt"))
