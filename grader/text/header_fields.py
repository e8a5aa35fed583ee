"""Header fields, such as "Name: Ann Lee", however they are spaced and decorated."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

_LONGEST_LINE = 400
_GAP = r"[\s_#.'\u2019-]{0,8}"
# "Student name" and "Partner 2 name" are a name. "File name" is not.
_WHOSE = rf"(?:(?:partner|student|author|your|my|full|cs)(?:.?s)?{_GAP}(?P<number>\d)?\W{{0,4}})?"
_SEPARATOR = r"(?:\(?s\)?)?[ *_#]*(?:\([^()]*\) *)?(?:\t*[:=]|\t|[-\u2013\u2014]+(?=\s|$))"
_NEXT_FIELD = re.compile(r"(?:[,;|\t]| {2})(?=[^\W\d][\w '\u2019]{0,40}:)|[,;|] (?=[\w ]{1,30}:)")
_INVISIBLE = re.compile(r"[\u200b-\u200f\u2060\ufeff\xad]|\x1b\[[\d;]*m")
_PLACEHOLDER = re.compile(
    r"[\W_]*(?:todo|tbd|fixme|xxx+|(?:(?:put|type|write|enter|insert) )?your [\w ]{1,30} here"
    r"|your (?:full )?(?:name|login|answer)|fill (?:\w+ )?in)?[\W_]*|<[^<>@]*>",
    re.IGNORECASE,
)


class Field(NamedTuple):
    label: str  # as the assignment spells it
    value: str  # empty unless it was filled in
    line: int
    number: str  # the 2 of "Partner 2 name", where the label is only "Name"


def tidy(text: str) -> str:
    """Undo what editors, keyboards and terminals put in: odd spaces, wide colons, colours."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))


def is_blank(text: str) -> bool:
    """Whether it says nothing, as "____", "TODO" and "<your name>" do."""
    text = " ".join(text.split())
    if len(text) > _LONGEST_LINE:
        return not any(map(str.isalnum, text))
    return bool(_PLACEHOLDER.fullmatch(text))


def fields_in(text: str, labels: Sequence[str]) -> Iterator[Field]:
    lines = [line[:_LONGEST_LINE] for line in tidy(text).split("\n")]
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        whole = list(_fields_on(line, labels))
        parts = [one for part in _NEXT_FIELD.split(line) for one in _fields_on(part, labels)]
        found = parts if len(parts) >= len(whole) else whole
        for label, value, whose in found:
            if not value and len(found) == 1 and _is_a_value(below, labels):
                value = below.strip(" \t#")
            yield Field(label, "" if is_blank(value) else value, number, whose)


def lacking(text: str, labels: Sequence[str]) -> tuple[list[str], list[Field]]:
    """The labels that are absent, and the fields that are there but not filled in."""
    best: dict[str, Field] = {}
    for field in fields_in(text, labels):
        if field.label not in best or (field.value and not best[field.label].value):
            best[field.label] = field
    absent = [label for label in labels if label not in best]
    return absent, [field for field in best.values() if not field.value]


def _fields_on(line: str, labels: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    line = re.sub(r"^[\W_]+", "", line)
    for label in labels:
        if match := _pattern(label).match(line):
            rest, others = line[match.end() :], [other for other in labels if other != label]
            starts = (_pattern(other).search(rest) for other in others)
            end = min((s.start() for s in starts if s and s[0].endswith(":")), default=len(rest))
            yield label, rest[:end].strip(" \t*#_,;|"), match["number"] or ""
            yield from _fields_on(rest[end:], others)
            return


@cache
def _pattern(label: str) -> re.Pattern[str]:
    words = re.findall(r"['\u2019]s\b|[^\W\d_]+|\d+", tidy(label))
    spelt = _GAP.join("s?" if word[0] in "'\u2019" else word for word in words)
    return re.compile(rf"\b{_WHOSE}{spelt}{_SEPARATOR}", re.IGNORECASE)


def _is_a_value(line: str, labels: Sequence[str]) -> bool:
    """Whether the line under an empty field is its value, and not whatever comes next."""
    begins_a_part = re.match(
        r"\W*(?:\d+[.)](?!\d)|(?:q|question|partner|answer)s?\W*(\d|$))", line, re.I
    )
    is_prose = len(line.split()) > 4 or line.rstrip().endswith((".", "?"))
    return not (":" in line or begins_a_part or is_prose or any(_fields_on(line, labels)))
