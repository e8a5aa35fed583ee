"""Square, one method at a time."""

from itertools import product

from square import Square
from square_trials import NAMES, expect_reset, expect_status, statuses

from grader.testing import fail

SYMBOLS = {"FREE": " ", "OCCUPIED": "K", "VISITED": "x"}


def test_constructor() -> None:
    """A new square has the status that it was given"""
    known = statuses(Square)
    for white, name in product((True, False), NAMES):
        when = f"On a new Square({white}, Square.{name})"
        expect_status(Square(white, known[name]), known, name, when, "Keep both arguments.")


def test_is_white() -> None:
    """is_white() gives the colour"""
    known = statuses(Square)
    for white, name in product((True, False), NAMES):
        if (answer := Square(white, known[name]).is_white()) is not white:
            message = f"Square({white}, Square.{name}).is_white() should be {white}."
            fail(message, expected=white, actual=answer, hint="Return the colour that was kept.")


def test_set_status() -> None:
    """set_status() changes the status"""
    known = statuses(Square)
    for old, new in product(NAMES, NAMES):
        square = Square(False, known[old])
        square.set_status(known[new])
        when = f"After set_status(Square.{new}) on a square that was {old}"
        expect_status(square, known, new, when, "Any status may follow any other.")


def test_invalid_status() -> None:
    """An invalid status makes the square free"""
    expect_reset(Square, [99, 3, -7], ["nonsense"])


def test_str() -> None:
    """str() gives the symbol"""
    known = statuses(Square)
    for white, name in product((True, False), NAMES):
        if (answer := str(Square(white, known[name]))) != SYMBOLS[name]:
            fail(
                f"str(Square({white}, Square.{name})) is the wrong symbol.",
                expected=SYMBOLS[name],
                actual=answer,
                hint="`__str__` returns a capital K, a small x or one space, whatever the colour.",
            )
