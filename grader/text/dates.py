"""Read a date and time as an LMS writes it for people, where it can mean only one thing."""

import re
import unicodedata
from datetime import datetime

# How each month begins in English, French, Spanish, Portuguese, German and Dutch.
_MONTHS = (
    "jan|ene feb|fev mar|mrt|maa|mrz apr|avr|abr may|mai|mei jun|juin jul|juil aug|aou|ago "
    "sep|set oct|okt|out nov dec|dic|dez"
).split()
_WEEKDAY = re.compile(r"^(?:mardi|martes|maandag)\b")  # those that begin like a month
_CLOCK = re.compile(
    # Without a colon the last two digits are the minutes: "110 PM" is ten past one.
    r"(?<![\d:])(?P<hour>\d\d?)(?: ?[:.h_] ?)?(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)?"
    r" ?(?:(?P<utc>z|utc|gmt)|(?P<hours>[+-]\d\d):?(?P<minutes>\d\d))?\Z"
)


def parse_time(text: str) -> str:
    """ISO 8601, with an offset only if the text has one; "" if it is unclear."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    plain = _WEEKDAY.sub("", " ".join(plain.lower().split()))
    clock = _CLOCK.search(plain)
    if not clock or not (date := _date(plain[: clock.start()])):
        return ""
    hour = int(clock["hour"])
    if clock["half"]:
        if hour > 12:
            return ""
        hour = hour % 12 + 12 * (clock["half"] == "p")
    offset = f"{clock['hours']}:{clock['minutes']}" if clock["hours"] else ""
    time = f"{hour:02}:{clock['minute']}:{clock['second'] or '00'}"
    try:
        return datetime.fromisoformat(
            f"{date}T{time}{'+00:00' if clock['utc'] else offset}"
        ).isoformat()
    except ValueError:
        return ""


def _date(text: str) -> str:
    numbers = re.findall("[0-9]+", text)
    if [len(number) for number in numbers[:1]] == [4] and len(numbers) == 3:
        return "{}-{:0>2}-{:0>2}".format(*numbers)
    months = [at for at, starts in enumerate(_MONTHS, 1) if re.search(rf"\b(?:{starts})", text)]
    if len(months) != 1 or len(numbers) != 2:  # 03/04/2031 is either of two days
        return ""
    day, year = sorted(numbers, key=len)
    return f"{year}-{months[0]:02}-{day:0>2}"
