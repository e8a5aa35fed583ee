"""Scores as they are shown, and numbers as gradebooks write them."""

import functools
import math
import re
from collections.abc import Iterable
from fractions import Fraction

from grader.results import Points, exact

_WITH_DECIMALS = re.compile(r"\d[\d.,]*([.,])(?:\d{1,2}|\d{4,})")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


def is_ambiguous(text: str) -> bool:
    """1,000 is one in some countries and a thousand in others."""
    return bool(_GROUPED.fullmatch(text.strip()))


def read_number(text: str) -> Fraction | None:
    """The last point or comma is the decimal mark; any others group thousands."""
    found = re.fullmatch(r"([+-]?\d[\d.,]{0,20}?)(?:[.,](\d{1,20}))?", re.sub(r"\s", "", text))
    return Fraction(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found else None


def decimal_mark(cells: Iterable[str]) -> str:
    """That of the first number which shows one."""
    return next((found[1] for cell in cells if (found := _WITH_DECIMALS.fullmatch(cell))), ".")


def written(
    value: Fraction, full: Fraction | None = None, mark: str = ".", *, is_limit: bool = True
) -> str:
    """A score for a gradebook: as `points` shows it, with that file's decimal mark.

    With `is_limit`, `full` is the column's own maximum, which rounding must not pass.
    """
    hundredths = _hundredths(value, full)
    if is_limit and full is not None and value <= full:  # Moodle skips a grade above the maximum
        hundredths = min(hundredths, math.floor(full * 100))
    return _decimal(hundredths, mark)


@functools.lru_cache(maxsize=1024, typed=True)  # a page repeats a few of them for each test
def points(score: Points, full: Points | None = None) -> str:
    """At most two decimals; a score short of `full` never rounds up to it."""
    if isinstance(score, int) and not isinstance(full, float):
        return str(score)
    return _decimal(_hundredths(exact(score), None if full is None else exact(full)), ".")


def _hundredths(value: Fraction, full: Fraction | None = None) -> int:
    """Rounded once, with a half going away from zero."""
    size = math.floor(abs(value) * 100 + Fraction(1, 2))
    rounded = -size if value < 0 else size
    if full is not None and value < full:
        return min(rounded, max(_hundredths(full) - 1, 0))
    return rounded


def _decimal(hundredths: int, mark: str) -> str:
    whole, part = divmod(abs(hundredths), 100)
    sign = "-" if hundredths < 0 else ""
    return f"{sign}{whole}{mark}{part:02}".rstrip("0").rstrip(mark)


def out_of(score: Points, full: Points) -> str:
    return f"{points(score, full)} / {points(full)}"


def share(part: int, whole: int) -> str:
    """A percentage that is 0 only for none, and 100 only for all."""
    percent = round(100 * part / whole)
    return f"{min(max(percent, 1), 99) if 0 < part < whole else percent}%"
