"""Puts walks to a student's GameBoard. Each trial judges one method, so a mistake costs once."""

import io
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, redirect_stdout
from functools import partial
from typing import Any

from tour_case import Place, Position, Stop, Symbols, Walk
from tour_picture import Scene, draw
from tour_screen import boards_in
from tour_words import counted, difference, listed, why_invalid

from grader.testing import Picture, fail, illustrate

Trial = Callable[[Any, Stop], None]
LONGEST_DRAWING_SHOWN = 2500  # characters


def try_walks(board_class: Any, walks: Iterable[Walk], trial: Trial) -> None:
    for walk in walks:
        position = Position(walk[0].position.height, walk[0].position.width)
        with _showing(Scene(position)):
            board = board_class(position.height, position.width)
            move_knight = board.move_knight  # each look-up is a trip to the sandbox
        for stop in walk:
            for place in stop.position.path[len(position.path) :]:
                with _showing(Scene(position, asked=place)):
                    move_knight(*place)
                position = position.after(place)
            trial(board, stop)


def valid_destination(board: Any, stop: Stop) -> None:
    position = stop.position
    place: Place | None = None
    with illustrate(lambda: draw(Scene(position, place, stop.destinations)), reveal=True):
        method = board.valid_destination
        for place in stop.probes:
            valid = place in stop.destinations
            if (answer := method(*place)) is valid:
                continue
            if valid:
                reason = f"{place} is a free square, one jump from {position.knight}"
                hint = "A knight has eight jumps, and the outer rows and columns are on the board."
            else:
                reason, hint = why_invalid(position, place)
            _wrong(f"valid_destination{place}", valid, answer, reason, hint)


def move_still_possible(board: Any, stop: Stop) -> None:
    possible = bool(stop.destinations)
    with _showing(Scene(stop.position, destinations=stop.destinations)):
        if (answer := board.move_still_possible()) is possible:
            return
        if possible:
            reason = f"the knight can go to {listed(stop.destinations)}"
            hint = "Try all eight jumps with `valid_destination` before you answer `False`."
        else:
            reason = f"each jump from {stop.position.knight} is off the board or already visited"
            hint = "Free squares may be left that the knight cannot reach."
        _wrong("move_still_possible()", possible, answer, reason, hint)


def solved(board: Any, stop: Stop) -> None:
    position = stop.position
    with _showing(Scene(position)):
        if (answer := board.solved()) is not stop.solved:
            squares = counted(position.height * position.width, "square")
            reason = f"the knight has been on {len(position.path)} of {squares}"
            hint = "The knight's own square counts as visited. Stuck is not the same as solved."
            _wrong("solved()", stop.solved, answer, reason, hint)


def number_of_squares_visited(board: Any, stop: Stop) -> None:
    visited = len(stop.position.path)
    with _showing(Scene(stop.position)):
        answer = board.number_of_squares_visited()
        if type(answer) is not int or answer != visited:
            reason = f"the knight has been on {counted(visited, 'square')}, counting its own"
            hint = "The count is 1 on a new board, and each move adds 1."
            _wrong("number_of_squares_visited()", visited, answer, reason, hint)


def drawing(symbols: Symbols, board: Any, stop: Stop) -> None:
    with _showing(Scene(stop.position)):
        text = printed_by(board)
        if len(boards := boards_in(text)) != 1:
            fail(
                f"print() should show one board, and it showed {len(boards)}.",
                hint="Call `print_grid()` on the board's grid, once.",
            )
        if fault := difference(boards[0], stop.position, symbols):
            with illustrate(partial(_as_printed, text)):
                fail(
                    f"print() shows the wrong board: {fault}.",
                    hint="The knight's square is `Square.OCCUPIED` from the very start, and each "
                    "square that it leaves becomes `Square.VISITED`. Row comes before column.",
                )


def printed_by(board: Any) -> str:
    with redirect_stdout(io.StringIO()) as screen:
        board.print()
    return screen.getvalue()


def _as_printed(text: str) -> Picture:
    if len(text) > LONGEST_DRAWING_SHOWN:
        text = "(too large to show here)"
    return Picture("", text.rstrip(), "What your print() showed.", shows_output=True)


def _showing(scene: Scene) -> AbstractContextManager[None]:
    return illustrate(partial(draw, scene), reveal=True)


def _wrong(call: str, expected: object, answer: object, reason: str, hint: str) -> None:
    if answer is None:
        hint = "It returned `None`, so some path through the method has no `return` with a value."
    elif type(answer) is not type(expected):
        hint = f"The answer must be of type `{type(expected).__name__}`."
    fail(f"{call} should be {expected}: {reason}.", expected=expected, actual=answer, hint=hint)
