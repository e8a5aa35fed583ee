"""Numbers as gradebooks write them."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction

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


def written(value: Fraction, full: Fraction | None = None, mark: str = ".") -> str:
    """Rounded once, half up, to two decimals. Less than `full` never rounds up to it."""
    hundredths = math.floor(value * 100 + Fraction(1, 2))
    if full is not None and value <= full:
        # Moodle skips a grade above the maximum, so a full score is never rounded up either.
        most = math.floor(full * 100) if value == full else math.ceil(full * 100) - 1
        hundredths = min(hundredths, most)
    whole, part = divmod(abs(hundredths), 100)
    return f"{'-' * (hundredths < 0)}{whole}{mark}{part:02}".rstrip("0").rstrip(mark)
