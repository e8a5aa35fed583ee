"""Questions for a student's Square, whose statuses may be any three distinct values."""

from typing import Any

from grader.testing import fail

NAMES = ("FREE", "OCCUPIED", "VISITED")


def statuses(square_class: Any) -> dict[str, Any]:
    """The three constants by name. Every test needs them to differ."""
    found = {}
    for name in NAMES:
        if not hasattr(square_class, name):
            fail(f"There is no Square.{name}.", hint="Define it in the class, above the methods.")
        value = getattr(square_class, name)
        for other in found:
            if found[other] == value:
                fail(
                    f"Square.{other} and Square.{name} are equal.",
                    hint="Give the three constants three different values.",
                )
        found[name] = value
    return found


def expect_status(square: Any, known: dict[str, Any], name: str, when: str, hint: str) -> None:
    answer = square.get_status()
    if answer != known[name]:
        gave = next((f"Square.{one}" for one in known if known[one] == answer), repr(answer))
        fail(f"{when}, get_status() should be Square.{name}, and it is {gave}.", hint=hint)


def expect_reset(square_class: Any, numbers: list[int], words: list[str]) -> None:
    """Try invalid statuses of the student's own sort, so that `0 <= status <= 2` is fair."""
    known = statuses(square_class)
    candidates = words if isinstance(known["FREE"], str) else numbers
    for value in candidates:
        if any(value == status for status in known.values()):
            continue
        for name in ("OCCUPIED", "VISITED"):
            square = square_class(True, known[name])
            square.set_status(value)
            when = f"After set_status({value!r}) on a square that was {name}"
            hint = "A value that is none of the three constants makes the square free."
            expect_status(square, known, "FREE", when, hint)
