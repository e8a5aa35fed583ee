"""Read a time whose month and day are named in any of many languages."""

import re
from collections import defaultdict
from functools import cache

from grader.lms.languages import by_language, plain, words_of
from grader.text.dates import parse_time

_CLOCK = re.compile(r"(?<![\d.:])(\d\d?)[:.](\d\d)(?::(\d\d))?(?![\d:]|\.\d)")
_ZONE = re.compile(r"(?:z|utc|gmt|[+-]\d\d:?\d\d)\Z")


def read_time(text: str, *, by_whole_names: bool = False) -> str:
    """ISO 8601, or "" if it is unclear.

    With `by_whole_names`, a word that only begins like a month is not taken for one.
    """
    folded = plain(text).strip()
    if not _ZONE.search(folded) and (time := _named_time(folded)):
        return time
    has_names = any(len(word) > 3 for word in words_of(text))
    return "" if by_whole_names and has_names else parse_time(text)


def holds_a_time(text: str) -> bool:
    """Whether it has a year and a time of day, readable or not."""
    return bool(re.search(r"(?<!\d)\d{4}(?!\d)", text) and _CLOCK.search(text))


def _named_time(text: str) -> str:
    if not (clocks := list(_CLOCK.finditer(text))):
        return ""
    clock = clocks[-1]
    before, after = text[: clock.start()], text[clock.end() :]
    numbers = [int(number) for number in re.findall(r"\d{1,9}", before)]
    if len(numbers) == 2 and (month := _month(words_of(before))):
        numbers = [max(numbers), month, min(numbers)]
    elif len(numbers) == 3 and re.search(rf"\d{plain('월')} *\d{{4}}", before):  # "4 3월 2031"
        numbers.reverse()
    if len(numbers) != 3 or numbers[0] < 1000 or re.search(r"\d", after):
        return ""
    hour, minute, second = map(int, clock.groups("0"))
    # Korean and Chinese name the half of the day first. Some languages give it with 24 hours.
    marks = ("".join(words_of(after)), "".join(words_of(before)[-1:]))
    half = _halves().get(marks[0], None if marks[1].isascii() else _halves().get(marks[1]))
    if half is not None and hour <= 12:
        hour = hour % 12 + 12 * half
    elif half is None and marks[0] not in ("", "uhr", "h", "uur", "etan", "ean"):
        return ""  # it may say that this is the afternoon
    return parse_time("{}-{}-{} {}:{:02}:{:02}".format(*numbers, hour, minute, second))


def _month(words: list[str]) -> int:
    """0 if it is unclear. "Listopad" is October or November, so the day's name decides."""
    months, days = _names("months"), _names("days")
    found = {one for word in words for one in months.get(word, ())}
    languages = {language for word in words for language, _ in days.get(word, ())}
    numbers = {n for language, n in found if language in languages} or {n for _, n in found}
    return numbers.pop() if len(numbers) == 1 else 0


@cache
def _names(kind: str) -> dict[str, set[tuple[str, int]]]:
    """By name, each language that has it and its number there."""
    names = defaultdict(set)
    for language, words in by_language("calendar").items():
        for number, forms in enumerate(words.get(kind, ()), 1):
            for form in forms.split("|"):
                names[words_of(form)[0]].add((language, number))
    return names


@cache
def _halves() -> dict[str, int]:
    pairs = [["am", "pm"], *(words.get("halves", []) for words in by_language("calendar").values())]
    return {"".join(words_of(mark)): half for pair in pairs for half, mark in enumerate(pair)}
