"""What the words in a row of Moodle's worksheet say, in any of its languages."""

import html
from functools import cache

from grader.lms.languages import by_language, words_of
from grader.lms.times import holds_a_time, read_time


def is_draft(status: str) -> bool:
    said = _words(status)
    return any(said.startswith(words) for words in ("draft", *_wordings("submissionstatus_draft")))


def is_no(cell: str) -> bool:
    return _words(cell) in _wordings("no")


def extension_in(status: str) -> str:
    """Its end in ISO 8601, or Moodle's words where that cannot be read; "" if there is none."""
    for part in html.unescape(status).split(" - "):
        is_named = any(words in _words(part) for words in _wordings("userextensiondate"))
        if is_named or holds_a_time(part):  # no other part of a status has a date
            return read_time(_date_in(part), by_whole_names=True) or part
    return ""


def _date_in(part: str) -> str:
    """Without the words that follow it in some languages."""
    for words in by_language("moodle").values():
        for wording in words.get("userextensiondate", ()):
            part = part.removesuffix(wording.partition("{$a}")[2])
    return part


@cache
def _wordings(string: str) -> list[str]:
    """In every language. Of a string with a gap for a date, its longer side."""
    found = (one for words in by_language("moodle").values() for one in words.get(string, ()))
    return [_words(max(wording.split("{$a}"), key=len)) for wording in found]


def _words(text: str) -> str:
    return " ".join(words_of(text))
