"""Put a failed assertion into words: what was expected, and what came."""

import linecache
import re
from collections.abc import Callable, Sequence
from traceback import walk_tb
from typing import Any, NamedTuple

from grader.judge.runner.sides import Side, operands_of, side_by_form, side_by_names
from grader.results import Problem
from grader.testing.failures import safe_repr
from grader.testing.long_values import LONGEST_REPR, pieces, take

LONGEST_VALUE = 2000
LONGEST_MESSAGE = 1000
ADDRESS = re.compile(r"<(?:[\w.<>]+\.)?(\w+) object at 0x[0-9a-fA-F]+>")
WRONG = "Your code gave a different answer from the one expected."
UNEQUAL = "The two sides of this check should be the same, but your code made them {} and {}."
GIVES_NONE = "A function gives None when it ends without reaching a return statement."
# unittest's methods that compare two values, and its names for them.
EQUALITIES = re.compile(r"assert(?:Is|\w*(?<!Not)(?<!NotAlmost)(?<!Greater)(?<!Less)Equal)")


class Comparison(NamedTuple):
    operator: str
    left: object
    right: object


def from_assertion(
    error: BaseException,
    compared: Comparison | None,
    answer: object,
    returned: Sequence[object] = (),
) -> Problem:
    """`answer` is the student's latest value, which tells the two sides apart.

    `returned` has what their latest call gave, where that is known.
    """
    text = tidy(str(error))
    if call := unittest_call(error):
        method, values, note = call
        operator = "==" if EQUALITIES.fullmatch(method) else "in" if method == "assertIn" else ""
        compared = Comparison(operator, *values[:2]) if operator else None
    elif isinstance(error, AssertionError) and re.search(r"^assert ", text, re.MULTILINE):
        note = re.split(r"^assert ", text, flags=re.MULTILINE)[0].strip()
        # Any other comparison on the line is only a part of what failed.
        if re.search(r"^assert (not |\()", text, re.MULTILINE) and not operands_of(error):
            compared = None
    else:
        note, compared = text, None
    if (
        compared
        and compared.operator == "in"
        and type(compared.left) is type(compared.right) is str
    ):
        return missing_text(str(compared.left), str(compared.right), note)
    if compared is None or compared.operator not in ("==", "is"):
        return Problem(
            cause="wrong_answer", message=(note or without_values(text))[:LONGEST_MESSAGE]
        )
    _, actual, expected = compared
    if (side := students_side(error, compared, answer)) == "both":
        both = (tidy(safe_repr(one))[: LONGEST_MESSAGE // 4] for one in (actual, expected))
        message = note[:LONGEST_MESSAGE] or UNEQUAL.format(*both)
        return Problem(cause="wrong_answer", message=message)
    if side == "right":
        actual, expected = expected, actual
    shown = around_difference(*where_they_part(expected, actual))
    found = Problem(cause="wrong_answer", message=note[:LONGEST_MESSAGE] or WRONG)
    found.expected, found.actual = shown
    found.is_after_call = any(actual is not one for one in returned)
    if actual is None:
        found.hint = GIVES_NONE
    return found


def wrong_type(value: object, wanted: str) -> Problem:
    got = "None" if value is None else f"one of type {type(value).__name__}"
    message = f"The test wants a value of type {wanted}, but your code gave {got}."
    return Problem(
        cause="wrong_answer",
        message=message[:LONGEST_MESSAGE],
        actual=tidy(safe_repr(value))[:LONGEST_VALUE],
        hint=GIVES_NONE if value is None else "",
    )


def students_side(error: BaseException, compared: Comparison, answer: object) -> Side:
    operands = operands_of(error)
    if operands and (side := side_by_form(*operands)):
        return side
    if (compared.left is answer) != (compared.right is answer):
        return "left" if compared.left is answer else "right"
    return side_by_names(*operands) if operands else ""


def missing_text(wanted: str, text: str, note: str) -> Problem:
    """Show the part of a long text that comes closest, or else its end, not the prompts before."""
    found = (text.rfind(wanted[:size]) for size in range(min(len(wanted), 200), 3, -1))
    nearest = next((place for place in found if place >= 0), len(text))
    start = max(0, nearest - LONGEST_VALUE // 10)
    end = nearest + LONGEST_VALUE // 4
    return Problem(
        cause="wrong_answer",
        message=note[:LONGEST_MESSAGE] or "The expected text appears nowhere in the actual text.",
        expected=repr(wanted[:LONGEST_VALUE]),
        actual=excerpt(text, start, end, repr),
        is_within=True,
    )


def without_values(text: str) -> str:
    first_line = text.partition("\n")[0].removeprefix("assert ")
    says_little = first_line in ("", "False", "None") or first_line.startswith(("(", "not "))
    return WRONG if says_little else f"A check on your answer failed: {first_line}"


def missing_exception(error: BaseException) -> Problem | None:
    text = str(error)
    found = re.match(r"DID NOT RAISE (?:<class ')?(?:[\w.]+\.)?(\w+)|(\w+) not raised", text)
    if not found:
        return None
    message = f"Your code should have raised {found[1] or found[2]} here, but it raised nothing."
    return Problem(cause="wrong_answer", message=message)


def unittest_call(error: BaseException) -> tuple[str, list[Any], str] | None:
    """The assert method that the suite called, its arguments, and the suite's own message."""
    for frame, _ in walk_tb(error.__traceback__):
        code = frame.f_code
        if frame.f_globals.get("__name__") == "unittest.case" and code.co_name[:6] == "assert":
            values = [frame.f_locals.get(name) for name in code.co_varnames[1 : code.co_argcount]]
            note = str(error).rpartition(" : ")[2] if frame.f_locals.get("msg") else ""
            return code.co_name, values, "" if note == str(error) else note
    return None


def tidy(text: str) -> str:
    """Addresses mean nothing to a student, and would differ between runs."""
    return ADDRESS.sub(r"<\1 object>", text)


def where_they_part(expected: object, actual: object) -> tuple[str, str]:
    """Their reprs, or for long ones the same stretch of each, which has the first difference."""
    streams = [map(tidy, pieces(value)) for value in (expected, actual)]
    first = second = ""
    try:
        while True:
            more = [take(stream, LONGEST_REPR) for stream in streams]
            first, second = first + more[0], second + more[1]
            shared = min(len(first), len(second)) - LONGEST_VALUE
            if min(map(len, more)) < LONGEST_REPR or first[:shared] != second[:shared]:
                return first, second
            first, second = first[shared - LONGEST_VALUE :], second[shared - LONGEST_VALUE :]
    except Exception:
        return tidy(safe_repr(expected)), tidy(safe_repr(actual))


def around_difference(first: str, second: str) -> tuple[str, str]:
    """Shorten both alike, keeping the place where they part."""
    if max(len(first), len(second)) <= LONGEST_VALUE:
        return first, second
    pairs = enumerate(zip(first, second, strict=False))
    parting = next((n for n, (a, b) in pairs if a != b), min(len(first), len(second)))
    start = max(0, parting - LONGEST_VALUE // 4)
    end = start + LONGEST_VALUE // 2
    return excerpt(first, start, end), excerpt(second, start, end)


def excerpt(text: str, start: int, end: int, show: Callable[[str], str] = str) -> str:
    """With "..." wherever some of the text is left out."""
    before, after = "..." if start else "", "..." if end < len(text) else ""
    return before + show(text[start:end]) + after


def suite_place(error: BaseException, root: str) -> tuple[str, int] | None:
    """The innermost line of the suite's own code on the way to an error."""
    places = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    own = [
        place
        for place in places
        if place[0].startswith(root) and "-packages" not in place[0][len(root) :]
    ]
    return own[-1] if own else None


def statement_at(file: str, line: int) -> str:
    """The text of a statement, over as many lines as its brackets stay open."""
    text = ""
    for number in range(line, line + 8):
        text += " " + linecache.getline(file, number).strip()
        if sum(map(text.count, "([{")) <= sum(map(text.count, ")]}")):
            break
    return text.strip()[:LONGEST_MESSAGE]
