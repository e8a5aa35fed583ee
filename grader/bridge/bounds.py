"""Rebuild values from parts that are not trusted, and refuse those that could do harm."""

import datetime as dt
from decimal import Decimal
from fractions import Fraction

from grader.bridge.channel import TooLarge

# A few bytes must not buy minutes of the judge's time.
MOST_BITS = 1 << 22
MOST_FRACTION_BITS = 1 << 17
LONGEST_RANGE = 10**7
LARGEST_EXPONENT = 10**5


def join_int(digits: str) -> int:
    if len(digits) * 4 > MOST_BITS:
        raise TooLarge("it is a number of more than a million digits")
    return int(digits, 16)


def join_range(start: int, stop: int, step: int) -> range:
    numbers = range(start, stop, step)
    if numbers[LONGEST_RANGE:]:
        raise TooLarge(f"it is a range of more than {LONGEST_RANGE:,} numbers")
    return numbers


def join_decimal(text: str) -> Decimal:
    number = Decimal(str.strip(text))
    if len(text) > LARGEST_EXPONENT or abs(number.adjusted()) > LARGEST_EXPONENT:
        raise TooLarge(f"it is a decimal of more than {LARGEST_EXPONENT:,} digits")
    return number


def join_fraction(numerator: int, denominator: int) -> Fraction:
    if max(int.bit_length(numerator), int.bit_length(denominator)) > MOST_FRACTION_BITS:
        raise TooLarge("it is a fraction of more than 39,000 digits")
    return Fraction(numerator, denominator)


def join_zone(key: str) -> dt.tzinfo:
    from zoneinfo import ZoneInfo

    return ZoneInfo(key)


def plain_dtype(name: str) -> str:
    """Refuse arrays of objects, whose bytes are pointers."""
    if name[1] not in "biufcSUMm" or "," in name or len(name) > 16:
        raise ValueError(name)
    return name
