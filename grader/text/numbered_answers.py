"""Split a text into numbered answers, telling their numbers from lists and output inside them."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from grader.text.header_fields import is_blank, tidy

_MARKER = re.compile(
    r"(?P<indent>[ \t]{0,40})(?P<open>(?:#{1,6} |[*_=>\u2022-]{1,20} ?)?[(\[]?"
    r"(?P<word>(?:answer to question|question|answer|problem|ans|no|q|a)\.? {0,3}#?|# ?)?)"
    r"(?P<number>\d{1,2})(?P<close> ?(?:\.\)|\.(?!\d)|[)\]]\.?:?|:(?!\d))"
    r"| ?[-\u2013\u2014](?= |$)|(?=[\s*]|$))",
    re.IGNORECASE,
)
_LABEL = re.compile(
    r"\A[\s*_?.)]*(?:my |your )?(?:(?:answer|ans|a)[ *]*:|answer[ *]*$)", re.IGNORECASE | re.M
)
_MOST_MARKERS = 2000
_SHARE_OF_A_QUESTION = 0.6  # an answer may well repeat less of it than this


class Answer(NamedTuple):
    text: str  # empty unless it says something
    line: int


class _Marker(NamedTuple):
    number: int
    style: tuple[int, str, str]  # indentation, and what comes before and after the number
    named: bool  # "Q1" or "Question 1", which lists and programs do not write
    line: int
    start: int
    end: int


def read_answers(text: str, count: int, starter: str = "") -> dict[int, Answer]:
    """The answers that are there, without what `starter` already has under each number."""
    questions = {number: one.text for number, one in _split(tidy(starter), count, {}).items()}
    return _split(tidy(text), count, questions)


def _split(text: str, count: int, questions: dict[int, str]) -> dict[int, Answer]:
    # Boards and typed input are full of bare numbers, so those count only where nothing else does.
    markers = _markers(text, bare=False)
    if len({marker.number for marker in markers}) * 2 < count:
        bare = _markers(text, bare=True)
        markers = markers if any(marker.number == 1 for marker in markers) else bare
    chosen = _headings(markers, count)
    answers = _cut(text, chosen, questions)
    # All the questions first, and the answers below them, numbered again.
    if questions and len(chosen) > 1 and not any(a.text for n, a in answers.items() if n < count):
        below = _headings([marker for marker in markers if marker.start > chosen[-1].start], count)
        if len(below) > 1:
            return _cut(text, [*chosen, *below], questions)
    return answers


def _markers(text: str, *, bare: bool) -> list[_Marker]:
    markers, start = [], 0
    for number, line in enumerate(text.split("\n"), 1):
        match = _MARKER.match(line)
        is_marked = match and (match["word"] or match["close"] or match["open"].startswith("#"))
        if match and (is_marked or (bare and re.match(r"\s*$|\s+[^\W\d]", line[match.end() :]))):
            opening = match["open"].replace(" ", "").lower()
            style = (len(match["indent"].expandtabs(4)), opening, match["close"].strip())
            named = (match["word"] or "")[:1].lower() in ("q", "a", "p")
            end = start + match.end()
            markers.append(_Marker(int(match["number"]), style, named, number, start, end))
        start += len(line) + 1
    return markers[:_MOST_MARKERS]


def _headings(markers: Sequence[_Marker], count: int) -> list[_Marker]:
    chosen: list[_Marker] = []
    item: _Marker | None = None  # the latest of a list inside an answer
    for index, marker in enumerate(markers):
        later = markers[index + 1 :]
        if not chosen:
            is_heading = marker.number == 1 or not _comes_again(
                marker._replace(number=1), later[:1]
            )
        elif marker.named:
            is_heading = True
        elif item and marker.style == item.style and marker.number == item.number + 1:
            is_heading = marker.style == chosen[-1].style and _ends_list(marker, chosen[-1], later)
        else:
            is_heading = _is_next(marker, chosen, later)
        if is_heading and 1 <= marker.number <= count:
            chosen.append(marker)
            item = None
        elif marker.number == 1 or (item and marker.style == item.style):
            item = marker
    return chosen


def _is_next(marker: _Marker, chosen: list[_Marker], later: Sequence[_Marker]) -> bool:
    last = chosen[-1]
    if any(marker.number == one.number for one in chosen):
        return False
    if marker.style == last.style:
        return marker.number > 1 or not _comes_again(marker._replace(number=2), later[:1])
    return marker.number == last.number + 1 and not _comes_again(
        marker._replace(style=last.style), later
    )


def _comes_again(marker: _Marker, later: Sequence[_Marker]) -> bool:
    return any((one.number, one.style) == (marker.number, marker.style) for one in later)


def _ends_list(marker: _Marker, last: _Marker, later: Sequence[_Marker]) -> bool:
    """A 3 after a list's 2, in answer 2, is answer 3 unless the count later falls back to 3."""
    if marker.number != last.number + 1:
        return False
    alike = (one.number for one in later if one.style == marker.style)
    breaks = (number for step, number in enumerate(alike, 1) if number != marker.number + step)
    return next(breaks, 0) != marker.number


def _cut(text: str, chosen: list[_Marker], questions: dict[int, str]) -> dict[int, Answer]:
    answers: dict[int, Answer] = {}
    ends = [*(marker.start for marker in chosen[1:]), len(text)]
    for marker, end in zip(chosen, ends, strict=False):
        said = _without(questions.get(marker.number, ""), text[marker.end : end])
        said = _LABEL.sub("", said).rstrip()
        # A drawing that begins on a line of its own keeps its indentation.
        said = "" if is_blank(said) else re.sub(r"\A(?:\s*\n|[ \t]+)", "", said)
        earlier = answers.get(marker.number, Answer("", marker.line))
        answers[marker.number] = Answer("\n".join(filter(None, [earlier.text, said])), earlier.line)
    return answers


def _without(question: str, text: str) -> str:
    """Take the question out, however it was wrapped again."""
    asked = re.findall(r"[^\W_]+", question.casefold())
    words = list(re.finditer(r"([^\W_]+)[^\w\s]*", text[: 4 * len(question) + 2000]))
    matcher = SequenceMatcher(None, asked, [word[1].casefold() for word in words], autojunk=False)
    runs = [run for run in matcher.get_matching_blocks() if run.size >= min(2, len(asked) or 1)]
    if sum(run.size for run in runs) < _SHARE_OF_A_QUESTION * len(asked):
        return text
    for run in reversed(runs):
        text = text[: words[run.b].start()] + text[words[run.b + run.size - 1].end() :]
    return text
