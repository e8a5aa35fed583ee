"""Find where an actual value departs from the expected one, down to a single space."""

import ast
import re
import unicodedata
import warnings
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from grader.results import Problem

_TOKEN = re.compile(r"\w{1,20}|\W")
_WORD_START = re.compile(r"\w{1,12}\b")
# SequenceMatcher is slow on long, repetitive input. Past this it gives way to one wide span.
_MOST_TOKEN_PAIRS = 40_000
# The repr of a string, or its start, which may stop in the middle of an escape.
_STRING = re.compile(
    r"""(b?(['"]))((?:(?!\2)[^\\\n]|\\.)*?)(?:\2|(?:\\(?:[xuU][0-9a-f]*)?)?\.\.\.)"""
)
_BRACKETED_OR_CUT = re.compile(r"[\w.]*[\[({<]|\.\.\.")
_CHARACTER_NAMES = {"": "nothing more", " ": "a space", "\t": "a tab", "\n": "a new line"}


class Span(NamedTuple):
    kind: Literal["same", "differs", "left_out"]
    text: str  # empty where only the other value has something


class Difference(NamedTuple):
    expected: list[Span]
    actual: list[Span]
    note: str  # the first difference in words, where the eye could miss it


def compare(expected: str | None, actual: str | None, *, context: int) -> Difference:
    """Split both values into spans, keeping `context` characters on each side of a difference."""
    if expected is None or actual is None or expected == actual:
        return _unmarked(expected, actual)
    pairs = _align(expected, actual)
    shared = sum(len(left) for left, right in pairs if left == right)
    only_spacing = "".join(expected.split()) == "".join(actual.split())
    if not only_spacing and 2 * shared < min(len(expected), len(actual)) + 1:
        return _unmarked(expected, actual)  # marking nearly everything would say nothing
    difference = Difference([], [], _first_difference(expected, actual))
    for left, right in pairs:
        same = _fold(left, context) if left == right else None
        difference.expected.extend(same or [Span("differs", left)])
        difference.actual.extend(same or [Span("differs", right)])
    return difference


def difference_in(problem: Problem, *, context: int) -> Difference:
    if problem.is_within:
        return _unmarked(problem.expected, problem.actual)
    return compare(problem.expected, problem.actual, context=context)


def _unmarked(expected: str | None, actual: str | None) -> Difference:
    left, right = ([Span("same", value)] if value else [] for value in (expected, actual))
    return Difference(left, right, "")


def _align(expected: str, actual: str) -> list[tuple[str, str]]:
    """Cut both values into stretches that correspond."""
    head = _shared_start(expected, actual)
    tail = _shared_start(expected[head:][::-1], actual[head:][::-1])
    ending = expected[len(expected) - tail :]
    middle = _align_tokens(expected[head : len(expected) - tail], actual[head : len(actual) - tail])
    pairs = [(expected[:head], actual[:head]), *middle, (ending, ending)]
    return [pair for pair in pairs if any(pair)]


def _common_prefix(left: str, right: str) -> str:
    unequal = (index for index, (a, b) in enumerate(zip(left, right, strict=False)) if a != b)
    return left[: next(unequal, len(right))]


def _shared_start(left: str, right: str) -> int:
    """How far two texts agree, without cutting a short word: True and False share no `e`."""
    shared = _common_prefix(left, right)
    size = len(shared)
    inside_word = left[size : size + 1].isalnum() or right[size : size + 1].isalnum()
    word = _WORD_START.match(shared[::-1]) if inside_word else None
    return size - word.end() if word else size


def _align_tokens(expected: str, actual: str) -> list[tuple[str, str]]:
    left, right = _TOKEN.findall(expected), _TOKEN.findall(actual)
    if len(left) * len(right) > _MOST_TOKEN_PAIRS:
        return _align_lines(expected, actual)
    steps = SequenceMatcher(None, left, right, autojunk=False).get_opcodes()
    return [("".join(left[a:b]), "".join(right[c:d])) for _, a, b, c, d in steps]


def _align_lines(expected: str, actual: str) -> list[tuple[str, str]]:
    """Long values with as many lines as each other are compared line by line."""
    left, right = expected.split("\n"), actual.split("\n")
    if len(left) == 1 or len(left) != len(right):
        return [(expected, actual)]
    pairs: list[tuple[str, str]] = []
    for ours, theirs in zip(left, right, strict=True):
        for a, b in [*_align(ours, theirs), ("\n", "\n")]:
            if a == b and pairs and pairs[-1][0] == pairs[-1][1]:
                a = b = pairs.pop()[0] + a
            pairs.append((a, b))
    a, b = pairs.pop()
    return [*pairs, (a[:-1], b[:-1])]  # the last line had no line end


def _fold(same: str, context: int) -> list[Span]:
    hidden = len(same) - 2 * context
    if hidden < 40:
        return [Span("same", same)]
    gap = Span("left_out", f" [{hidden:,} matching characters] ")
    return [Span("same", same[:context]), gap, Span("same", same[-context:])]


def _string_in(shown: str) -> str | None:
    if not (found := _STRING.fullmatch(shown)):
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # an unknown escape, so this is no repr
            value = ast.literal_eval(found[1] + found[3] + found[2])
    except (SyntaxError, ValueError):
        return None
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)


def _first_difference(expected: str, actual: str) -> str:
    """A place is counted as the student would: in the string, without quotes or escapes."""
    left, right = _string_in(expected), _string_in(actual)
    if left is not None and right is not None and left != right:
        expected, actual, has_place = left, right, True
    else:
        has_place = left is None and right is None and not _BRACKETED_OR_CUT.match(expected)
    shared = _common_prefix(expected, actual)
    wanted, found = (value[len(shared) : len(shared) + 1] for value in (expected, actual))
    easy_to_see = all("!" <= character <= "~" for character in (wanted, found))
    if easy_to_see and max(len(expected), len(actual)) < 40:
        return ""
    lines = shared.split("\n")
    place = f"character {len(lines[-1]) + 1}"
    if "\n" in expected or "\n" in actual:
        place = f"line {len(lines)}, {place}"
    where = f" is at {place}" if has_place else ""
    return f"The first difference{where}: expected {_name(wanted)}, got {_name(found)}."


def _name(character: str) -> str:
    if character in _CHARACTER_NAMES:
        return _CHARACTER_NAMES[character]
    if character.isascii():
        return repr(character)
    return f"{character!r} ({unicodedata.name(character, 'unnamed').lower()})"
