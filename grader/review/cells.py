"""Numbers, times and ticks, as people type them and as spreadsheets rewrite them."""

import re
import unicodedata
from datetime import date, datetime, time
from fractions import Fraction

from grader.errors import InputError
from grader.results import Points, as_points

_DIGITS = r"(?:\d{1,9}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:e[-+]?0?\d)?"
_NUMBER = re.compile(rf"([-+]?) ?({_DIGITS}) ?(?:pts?\.?|points?)?")
_LENGTH = re.compile(r"\+?(\d{1,3}(?:[.,]\d{1,2})?) ?(d|days?|h|hours?|weeks?)")
_HOURS = {"h": 1, "d": 24, "w": 168}
_CLOCK = re.compile(
    r"[ ,t]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)? ?(z|utc|[-+]\d\d:?\d\d)?\Z"
)
_NUMERIC_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d\d|\d{4})")
_DATE_FORMATS = (
    "%Y %m %d",
    *(f"{order} {year}" for order in ("%d %b", "%d %B", "%b %d", "%B %d") for year in ("%Y", "%y")),
)
_TICKS = dict.fromkeys(("yes", "y", "x", "true", "1"), True) | dict.fromkeys(
    ("", "no", "n", "false", "0"), False
)


def read_number(cell: str, column: str, most: Points) -> Points:
    found = _NUMBER.fullmatch(_tidy(cell))
    if not found:
        shown = repr(cell) if cell else "empty"
        raise InputError(f"`{column}` is {shown}. Write a plain number, such as 5 or 2.5.")
    sign, digits = found.groups()
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits) and int(re.sub(r"\D", "", digits)) <= most:
        raise InputError(
            f"`{column}` is {cell!r}, which may be thousands or decimals. "
            "Write it with no thousands mark, and at most two decimals."
        )
    return as_points(Fraction(sign + digits.replace(",", ".")))


def read_tick(cell: str, column: str) -> bool:
    if _tidy(cell) not in _TICKS:
        raise InputError(f"`{column}` is {cell!r}. Write yes, or leave it empty.")
    return _TICKS[_tidy(cell)]


def read_hours(cell: str) -> float:
    """The hours in a length such as "2 days"; 0 if the cell is no length."""
    found = _LENGTH.fullmatch(_tidy(cell))
    return float(found[1].replace(",", ".")) * _HOURS[found[2][0]] if found else 0


def read_time(cell: str, *, needs_clock: bool) -> datetime:
    """A date alone means the end of that day."""
    text = _tidy(cell)
    clock = _CLOCK.search(text)
    try:
        day = _date(text[: clock.start()] if clock else text)
        if 1971 <= day.year <= 2999 and (clock or not needs_clock):
            return datetime.combine(day, _clock(clock) if clock else time(23, 59, 59))
    except ValueError:
        pass
    shown = repr(cell) if cell else "empty"
    other = "" if needs_clock else ", or a length such as 2 days"
    raise InputError(f"`when` is {shown}. Write a time such as 2026-03-08 17:00{other}.")


def _date(text: str) -> date:
    if found := _NUMERIC_DATE.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        if found[2] != "." and first != second and max(first, second) <= 12:
            raise InputError(
                f"`when` has {text!r}, where either number may be the month. "
                "Write the month's name, as in 8 March 2026, or a length such as 2 days."
            )
        day, month = (second, first) if second > 12 else (first, second)
        return date(year + 2000 * (year < 100), month, day)
    words = re.sub(r"[-/., ]+", " ", text)
    for form in _DATE_FORMATS:
        try:
            return datetime.strptime(words, form).date()
        except ValueError:
            continue
    raise ValueError(text)


def _clock(found: re.Match[str]) -> time:
    hour, minute, second, half, offset = found.groups()
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    zone = datetime.strptime(offset.replace("utc", "z").upper(), "%z").tzinfo if offset else None
    return time(hours, int(minute), int(second or 0), tzinfo=zone)


def _tidy(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell).casefold().removeprefix("'")
    return " ".join(re.sub("[\u2212\u2013]", "-", text).split())
