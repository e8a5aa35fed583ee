"""Put the first difference in a program's output into words, and mark it in the dialogue."""

import re

from grader.judge.criteria.io.matching import WITHIN, Mismatch, Token, first_mismatch
from grader.judge.criteria.io.screen import Screen
from grader.judge.runner.assertions import around_difference
from grader.results import Problem
from grader.text.wording import shorten

LONGEST_QUOTE = 200
_NO_FIT = "has nothing that fits the pattern that is shown as expected"


def described(mismatch: Mismatch, expected: str, screen: Screen, match: str, what: str) -> Problem:
    """`what` names the text that was compared, such as "The output"."""
    wanted, found = mismatch
    actual = screen.compared
    if wanted and match in WITHIN:
        lack = "does not contain the expected text" if match == "contains" else _NO_FIT
        problem = Problem(cause="wrong_answer", message=f"{what} {lack}.", is_within=True)
        problem.expected = shorten(wanted.text, LONGEST_QUOTE)
        problem.actual = shorten(actual.strip(), LONGEST_QUOTE)
        problem.dialogue = screen.passages()
        return problem
    if found is None:
        assert wanted
        return _ended_early(wanted, expected, screen, match, what)
    if wanted is None:
        # Blank lines at the end would not have counted.
        start = len(actual) - len(actual[found.start :].lstrip())
        line = _rest_of_line(actual, start)
        message = f"{what} should have ended before the marked text."
        return _problem(message, screen, line.start, line.end)
    if match == "trimmed" and wanted.text.rstrip() == found.text.rstrip():
        message = f"{what} has other spaces at the end of the marked line than it should."
        problem = _problem(message, screen, *_span(found))
        problem.expected, problem.actual = around_difference(repr(wanted.text), repr(found.text))
        return problem
    if match in ("exact", "trimmed"):
        return _of_lines(wanted, found, expected, screen, what)
    if match == "pattern":
        problem = _problem(f"{what} has a line of the wrong form.", screen, *_span(found))
        problem.message += " It must fit the pattern that is shown as expected."
        problem.is_within = True
    elif whole := _of_a_whole_line(wanted, found, expected, screen, match, what):
        return whole
    else:
        problem = _problem(f"{what} differs at the marked place.", screen, *_span(found))
        lines = _line_around(expected, wanted.start), _line_around(actual, found.start)
        if all(len(line.text) <= LONGEST_QUOTE for line in lines):
            wanted, found = lines
    problem.expected, problem.actual = (shorten(one.text, LONGEST_QUOTE) for one in (wanted, found))
    return problem


def _of_a_whole_line(
    wanted: Token, found: Token, expected: str, screen: Screen, match: str, what: str
) -> Problem | None:
    """Where a line too many or too few is all that is wrong."""
    actual = screen.compared
    ours, theirs = _line_around(expected, wanted.start), _line_around(actual, found.start)
    if not first_mismatch(expected, actual[: theirs.start] + actual[theirs.end :], match):
        return _problem(f"{what} has a line too many.", screen, *_span(theirs))
    if not first_mismatch(expected[: ours.start] + expected[ours.end :], actual, match):
        passages = screen.passages(theirs.start, theirs.start, ours.text)
        return Problem(cause="wrong_answer", message=f"{what} lacks a line.", dialogue=passages)
    return None


def _line_around(text: str, position: int) -> Token:
    return _rest_of_line(text, text.rfind("\n", 0, position) + 1)


def _ended_early(wanted: Token, expected: str, screen: Screen, match: str, what: str) -> Problem:
    start = len(expected) - len(expected[wanted.start :].lstrip())
    line = _rest_of_line(expected, start).text
    if not screen.compared.strip():
        message = f"{what} is empty."
    elif match == "pattern":
        message = f"{what} lacks a line that fits the pattern shown."
    else:
        message = f"{what} ends too early."
    return Problem(cause="wrong_answer", message=message, dialogue=screen.passages(missing=line))


def _of_lines(wanted: Token, found: Token, expected: str, screen: Screen, what: str) -> Problem:
    actual = screen.compared
    next_wanted, next_found = _next_line(expected, wanted), _next_line(actual, found)
    if next_wanted == found.text and next_found != wanted.text and next_found != found.text:
        message = f"{what} lacks {'a' if wanted.text else 'an empty'} line."
        passages = screen.passages(found.start, found.start, wanted.text)
        return Problem(cause="wrong_answer", message=message, dialogue=passages)
    if next_found == wanted.text and next_wanted != found.text and next_wanted != wanted.text:
        message = f"{what} has {'a' if found.text else 'an empty'} line too many."
        return _problem(message, screen, *_span(found))
    same = _shared_start(wanted.text, actual[found.start : found.start + len(wanted.text)])
    # What came before the last typed line is on another row of the screen.
    row = max(0, screen.last_typed_before(found.start + same) - found.start)
    if row and not found.text[row:]:
        passages = screen.passages(found.start + row, found.start + row, wanted.text[row:])
        return Problem(cause="wrong_answer", message=f"{what} lacks a line.", dialogue=passages)
    start = max(row, same - _word_at_start(found.text[:same][::-1]))
    tail = _shared_start(wanted.text[same:][::-1], found.text[same:][::-1])
    end = len(found.text) - tail
    end += _word_at_start(found.text[end:])
    marked = (found.start + start, found.start + end) if start < end else _span(found, row)
    problem = _problem(f"{what} differs at the marked place.", screen, *marked)
    problem.expected, problem.actual = around_difference(wanted.text[row:], found.text[row:])
    return problem


def _shared_start(left: str, right: str) -> int:
    unequal = (n for n, (a, b) in enumerate(zip(left, right, strict=False)) if a != b)
    return next(unequal, min(len(left), len(right)))


def _word_at_start(text: str) -> int:
    """How far a mark must grow into this text, so as not to cut a short word."""
    word = re.match(r"\w{1,12}\b", text)
    return word.end() if word else 0


def _span(token: Token, skipped: int = 0) -> tuple[int, int]:
    """An empty line is marked by its line end."""
    return token.start + skipped, max(token.end, token.start + skipped + 1)


def _problem(message: str, screen: Screen, start: int, end: int) -> Problem:
    return Problem(cause="wrong_answer", message=message, dialogue=screen.passages(start, end))


def _rest_of_line(text: str, start: int) -> Token:
    end = text.find("\n", start)
    return Token(text[start : end if end >= 0 else None].rstrip(), start)


def _next_line(text: str, line: Token) -> str | None:
    start = text.find("\n", line.start) + 1
    return _rest_of_line(text, start).text if start and text[start:].strip() else None
