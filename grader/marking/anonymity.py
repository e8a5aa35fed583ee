"""Hide who a student is, in the lists and in their own text."""

import re
from collections.abc import Callable, Iterable, Iterator

from grader.results import SubmissionResult
from grader.submission import Student
from grader.text.header_fields import fields_in

HIDDEN = "[hidden]"
_LABELS = ("Name", "Login", "Email", "Author", "Partner", "Student", "Student ID", "NetID")
_HEADER_LINES = 40
_SHORTEST_ID = 4  # a shorter one is as likely to be a variable


def hider_for(result: SubmissionResult, sharers: Iterable[Student]) -> Callable[[str], str]:
    words = sorted({one for one in _identifying(result, sharers) if one}, key=len, reverse=True)
    if not words:
        return str
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})(?!\w)")
    return lambda text: pattern.sub(HIDDEN, text)


def _identifying(result: SubmissionResult, sharers: Iterable[Student]) -> Iterator[str]:
    names, ids = [], []
    for student in sharers:
        who = student.identity
        names.append(who.name)
        ids += [student.id, who.login, who.email, who.number]
    for person in result.declaration.people if result.declaration else ():
        names.append(person.name)
        ids.append(person.login)
    for text in result.sources.values():
        header = "\n".join(text.split("\n", _HEADER_LINES)[:_HEADER_LINES])
        values = (field.value for field in fields_in(header, _LABELS))
        names += [value for value in values if not _is_code(value)]
    yield from (id for id in (*ids, *names) if len(id) >= _SHORTEST_ID)
    yield from (word for name in names for word in re.findall(r"\w{2,}", name) if word.istitle())


def _is_code(value: str) -> bool:
    """As after `name = ` or `name: `, in a program."""
    return bool(re.search(r"[\[\]{}=]|\w\(|^(str|int|None)\b", value))
