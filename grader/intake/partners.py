"""Who a pair's file says that the partners are."""

import re
from collections import Counter, defaultdict

from grader.results import Declaration, Person
from grader.submission import Submission
from grader.text.decoding import decode
from grader.text.header_fields import fields_in

_NOBODY = re.compile(
    r"\W*(?:n/?a|none|nobody|no partner|(?:i )?(?:worked )?(?:alone|solo))\W*", re.I
)
_MOST_PEOPLE, _LONGEST_VALUE = 6, 80


def people_in(text: str) -> tuple[Person, ...]:
    """From "Partner 1 Name:" and "Partner 1 Login:", or from "Name:" and "Login:" repeated."""
    people: dict[str, dict[str, str]] = defaultdict(dict)
    seen: Counter[str] = Counter()
    for field in fields_in(text, ("name", "login")):
        seen[field.label] += not field.number
        if field.value and not _NOBODY.fullmatch(field.value):
            person = people[field.number or f"unnumbered {seen[field.label]}"]
            person.setdefault(field.label, " ".join(field.value.split())[:_LONGEST_VALUE])
    return tuple(dict.fromkeys(Person(**person) for person in people.values()))[:_MOST_PEOPLE]


def declaration(submission: Submission, file: str) -> Declaration | None:
    """None unless the assignment allows pairs and this student handed in their file."""
    if file in submission.files:
        return Declaration(
            file, people_in(decode(submission.files[file]).text), submission.has_work
        )
    if file in submission.unusable:
        return Declaration(file, (), submission.has_work, submission.unusable[file].message)
    return None
