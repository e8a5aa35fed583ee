"""Find the first place at which a program's output is not what was expected."""

import contextlib
import re
import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import pairwise, zip_longest
from typing import NamedTuple

from grader.errors import InputError

TOLERANCE = 1e-6
ROUNDING = Decimal("1e-9")  # the share by which two ways to compute a large float may differ
ANY_LINES = "..."
PATTERN_SECONDS = 2
WITHIN = ("contains", "search")  # the output may hold more than is expected
_LINE = re.compile(r"^.*$", re.MULTILINE)
# A sign or a bare point belongs to a number only where it follows no word: not in 3-2.
_NUMBER = re.compile(r"(?:(?<![\w.)])[-+])?(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)(?:[eE][-+]?\d+)?")
_WORD = re.compile(rf"{_NUMBER.pattern}|[^\W\d]+|\S")


class Token(NamedTuple):
    """A line, a word or a number."""

    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Mismatch(NamedTuple):
    wanted: Token | None  # None: the output should have ended
    found: Token | None  # None: it has ended


class TooSlow(Exception):
    """A pattern takes too long on this output."""


def first_mismatch(
    expected: str, actual: str, match: str = "exact", tolerance: float | None = None
) -> Mismatch | None:
    if match == "pattern":
        with _limited(PATTERN_SECONDS):
            return _against_patterns(list(lines_of(expected)), actual)
    if match == "exact":
        return _first(lines_of(expected), lines_of(actual), str.__eq__)
    if match == "trimmed":
        return _first(_trimmed_lines(expected), _trimmed_lines(actual), str.__eq__)
    if match in WITHIN:
        return _sought(expected, actual, match)
    margin = Decimal(repr(TOLERANCE if tolerance is None else tolerance))

    def agree(wanted: str, found: str) -> bool:
        if wanted.casefold() == found.casefold():
            return True
        return match == "numeric" and _are_close(wanted, found, margin)

    return _first(_words_of(expected), _words_of(actual), agree)


def lines_of(text: str) -> Iterator[Token]:
    found = _LINE.finditer(text.rstrip()) if text.strip() else iter(())
    return (Token(line[0].rstrip(), line.start()) for line in found)


def _trimmed_lines(text: str) -> Iterator[Token]:
    start = len(text) - len(text.lstrip())
    found = _LINE.finditer(text.strip()) if text.strip() else iter(())
    return (Token(line[0], start + line.start()) for line in found)


def _sought(expected: str, actual: str, match: str) -> Mismatch | None:
    if match == "contains":
        wanted = expected.strip()
        return None if wanted in actual else Mismatch(Token(wanted, 0), None)
    wanted = expected.removesuffix("\n")
    with _limited(PATTERN_SECONDS):
        is_found = _compiled(wanted).search(actual.strip())
    return None if is_found else Mismatch(Token(wanted, 0), None)


def _words_of(text: str) -> Iterator[Token]:
    return (Token(word[0], word.start()) for word in _WORD.finditer(text))


def _first(
    wanted: Iterator[Token], found: Iterator[Token], agree: Callable[[str, str], bool]
) -> Mismatch | None:
    for ours, theirs in zip_longest(wanted, found):
        if not (ours and theirs and agree(ours.text, theirs.text)):
            return Mismatch(ours, theirs)
    return None


def _are_close(wanted: str, found: str, margin: Decimal) -> bool:
    if not (_NUMBER.fullmatch(wanted) and _NUMBER.fullmatch(found)):
        return False
    try:
        ours = Decimal(wanted)
        is_whole = wanted.lstrip("+-").isdecimal()
        return abs(ours - Decimal(found)) <= max(margin, 0 if is_whole else ROUNDING * abs(ours))
    except ArithmeticError:  # an exponent of many digits
        return False


def check_patterns(text: str, path: str) -> None:
    for number, line in enumerate(lines_of(text), 1):
        check_pattern(line.text, f"{path}, line {number},")


def check_pattern(pattern: str, place: str) -> None:
    try:
        _compiled(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(
            f"{place} is not a regular expression: {error}. Put a backslash "
            "before each of ( ) [ ] { } + * ? . ^ $ | that stands for itself."
        ) from None


def as_patterns(text: str) -> str:
    """Patterns that match this text and no other."""
    return re.sub(r"[\\()[\]{}+*?.^$|]", r"\\\g<0>", text)


def _compiled(pattern: str) -> re.Pattern[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)
        return re.compile(pattern)


def _against_patterns(patterns: list[Token], actual: str) -> Mismatch | None:
    """Each run of patterns takes the first lines that fit it, and the last run takes the last."""
    gaps = [n for n, one in enumerate(patterns) if one.text == ANY_LINES]
    runs = [patterns[a + 1 : b] for a, b in pairwise([-1, *gaps, len(patterns)])]
    compiled = {one.text: _compiled(one.text) for one in patterns}

    def agree(pattern: str, line: str) -> bool:
        # The line has lost its final blank, which a pattern such as "Name: .*" may ask for.
        return any(compiled[pattern].fullmatch(text) for text in (line, f"{line} "))

    if not gaps:
        return _first(iter(patterns), lines_of(actual), agree)
    lines, position = list(lines_of(actual)), 0
    for number, run in enumerate(runs):
        last = max(position, len(lines) - len(run))
        starts = [0] if number == 0 else range(last if number == len(gaps) else position, last + 1)
        best: Mismatch | None = None
        for start in starts:
            missed = _first(iter(run), iter(lines[start : start + len(run)]), agree)
            if missed is None:
                position = start + len(run)
                break
            if best is None or _progress(missed) > _progress(best):
                best = missed
        else:
            # Where not even its first line fits anywhere, no one line is at fault.
            is_lost = len(starts) > 1 and best and best.wanted == run[0]
            return Mismatch(run[0], None) if is_lost else best
    return None


def _progress(mismatch: Mismatch) -> int:
    return mismatch.wanted.start if mismatch.wanted else 0


@contextlib.contextmanager
def _limited(seconds: float) -> Iterator[None]:
    """A program chooses the text, and some patterns take for ever on a well-chosen one."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return

    def give_up(*_: object) -> None:
        raise TooSlow

    before = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
