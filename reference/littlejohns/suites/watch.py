"""What `selftest.py watch` shows."""

from pathlib import Path
from typing import Any

from board_advice import tile_name
from board_case import Case, of_play
from board_layout import Layout, Place, around, edge
from board_replay import narrate
from board_trials import WATCHED
from pa3.controller.forward_status_checker import ForwardStatusChecker
from pa3.controller.reverse_status_checker import ReverseStatusChecker
from pa3.game import Board, BoardFormatError
from pa3.trial import trial

from grader.testing import Picture, Recording, fail, read_input, record_calls, replay_of, watchable

CHECKERS = {
    "forward": (ForwardStatusChecker, "check_play"),
    "reverse": (ReverseStatusChecker, "check"),
}
USAGE = """watch game03.txt            a board file, from its last tile
watch game03.txt 4 3        from the tile at row 4, column 3
watch game03.txt forward    with the forward checker, or with reverse
"""
MOST_TILES = 200


@watchable(usage=USAGE)
def watch_a_board(file: str, *words: str) -> Picture:
    name = Path(file).name
    layout = _layout(name, read_input(file))
    chosen = [word.lower() for word in words if word.lower() in CHECKERS]
    kind = chosen[0] if chosen else "forward" if name.lower().startswith("play") else "reverse"
    start = _start(layout, [word.strip(",") for word in words if word.lower() not in CHECKERS])
    faults = _clashes(layout)
    case = Case(layout, start, of_play(layout, start, faults) if kind == "forward" else faults)
    checker, method = CHECKERS[kind]
    recording = record_calls(
        lambda: trial(checker, method, layout.text, *start), watch=WATCHED, stop=True
    )
    caption = f"{name}, from {tile_name(case, start)}. {_outcome(method, recording, case)}"
    replay = replay_of(recording, narrate=lambda recorded: narrate(case, recorded))
    return Picture(replay.svg, "", caption, replay)


def _layout(name: str, text: str) -> Layout:
    try:
        board: Any = Board.from_text(text)
    except BoardFormatError as error:
        fail(f"{name} is not a board: {error}", cause="files")
    if len(places := board.get_places()) > MOST_TILES:
        fail(f"{name} has more than {MOST_TILES} tiles. Name a smaller board.", cause="files")
    tiles = {place: board.get_tile(*place) for place in places}
    where = {id(tile): place for place, tile in tiles.items()}
    return Layout(
        {place: tile.get_number() for place, tile in tiles.items()},
        frozenset(edge(at, where[id(board.get_attached(tile))]) for at, tile in tiles.items()),
        where[id(board.get_last())],
    )


def _start(layout: Layout, words: list[str]) -> Place:
    if not words:
        return layout.last
    if len(words) != 2 or not all(word.isdecimal() and len(word) < 5 for word in words):
        fail(
            f"{' '.join(words)} is neither a row and a column, nor a checker.",
            hint=USAGE,
            cause="files",
        )
    if (start := (int(words[0]), int(words[1]))) not in layout.numbers:
        hint = "The top left place is row 1, column 1."
        fail(f"There is no tile at row {start[0]}, column {start[1]}.", hint=hint, cause="files")
    return start


def _clashes(layout: Layout) -> tuple[tuple[Place, Place], ...]:
    numbers = layout.numbers
    differing = {
        edge(place, other)
        for place, number in numbers.items()
        for other in around(place)
        if numbers.get(other, number) != number
    }
    return tuple(sorted(differing - layout.pairs))


def _outcome(method: str, recording: Recording, case: Case) -> str:
    if recording.cut_short:
        return f"Your {method} was stopped, since it did not finish."
    if isinstance(recording.error, RecursionError):
        return f"Your {method} kept calling itself until Python ran out of room."
    if error := recording.error:
        return f"Your {method} raised {type(error).__name__}: {str(error)[:200]}"
    if recording.value is case.expected:
        return f"Your {method} returned {case.expected}, which is right."
    gave = recording.value if isinstance(recording.value, int | None) else "something else"
    return f"Your {method} returned {gave}, and the right answer is {case.expected}."
