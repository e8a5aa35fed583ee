"""Square: values next to the valid ones, and squares that are changed after they are made."""

from itertools import product

from square import Square
from square_trials import NAMES, expect_reset, expect_status, statuses

from grader.testing import Picture, fail, illustrate


def test_near_misses() -> None:
    known = statuses(Square)
    near = [n + step for n in known.values() if type(n) is int for step in (-1, 1)]
    with illustrate(lambda: Picture("", listing(known), "Your constants."), reveal=True):
        expect_reset(Square, [*near, *range(-1, 5)], ["", "?", "free?"])


def test_squares_change_alone() -> None:
    known = statuses(Square)
    with illustrate(lambda: Picture("", listing(known), "Your constants."), reveal=True):
        for old, new in product(NAMES, NAMES):
            square, other = Square(True, known[old]), Square(False, known[old])
            colour = square.is_white()
            square.set_status(known[new])
            when = f"After set_status(Square.{new}) on a different square"
            expect_status(other, known, old, when, "Keep the status in `self`, not in the class.")
            if square.is_white() != colour:
                fail(f"set_status(Square.{new}) changed the square's colour.")
            if str(square) != str(Square(True, known[new])):
                fail(
                    f"After set_status(Square.{new}), str() is not that of a new {new} square.",
                    hint="Work out the symbol in `__str__`, from the status that it has now.",
                )


def listing(known: dict[str, object]) -> str:
    return "\n".join(f"Square.{name} = {value!r}" for name, value in known.items())
