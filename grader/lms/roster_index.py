"""Find the rows of a roster that a student in a download may be."""

import re
from typing import NamedTuple

from grader.lms.people import (
    ID_FIELDS,
    Key,
    PeopleIndex,
    id_key,
    identity_keys,
    mailbox,
    name_words,
    squashed,
)
from grader.lms.roster import Enrolled
from grader.results import Identity
from grader.submission import Student


class Fit(NamedTuple):
    people: list[Enrolled]
    by_id: bool  # and not by name alone


class RosterIndex:
    def __init__(self, people: list[Enrolled], students: list[Student]) -> None:
        self._index = PeopleIndex((person, _keys(person)) for person in people)
        # The kinds of id that mean the same on both sides, so that a difference counts.
        self._shared = [
            field
            for field in ID_FIELDS
            if any(self._with(field, id_key(getattr(one.identity, field))) for one in students)
        ]

    def group(self, name: str) -> list[Enrolled]:
        return self._with("group", _group_key(name))

    def named(self, name: str) -> list[Enrolled]:
        return self._with("name", squashed(name))

    def repository(self, name: str) -> list[Enrolled]:
        return self._with("repository", id_key(name))

    def find(self, student: Student) -> Fit:
        who = student.identity
        by_ids = [self._with(field, id_key(getattr(who, field))) for field in ID_FIELDS]
        by_ids += [self._with_any_id(id_) for id_ in (who.login, who.number)]
        by_ids.append(self._with("login", mailbox(who.email)))
        if not (who.name or who.lms_id):  # a folder may be named after anything
            by_ids.append(self._with_any_id(student.id))
        named = self.named(who.name or who.login or student.id)
        found = next(filter(None, by_ids), [])
        if not found:
            return Fit([one for one in named if not self._differs(who, one.identity)], False)
        for others in (*by_ids, named):
            lines = {one.line for one in others} if len(found) > 1 else set()
            found = [one for one in found if one.line in lines] or found
        return Fit(found, True)

    def _with(self, field: str, key: str) -> list[Enrolled]:
        return self._index.find((field, key))

    def _with_any_id(self, text: str) -> list[Enrolled]:
        key = id_key(text)
        return self._index.find(*((field, key) for field in (*ID_FIELDS, "mailbox", "github")))

    def _differs(self, one: Identity, other: Identity) -> bool:
        pairs = ((getattr(one, field), getattr(other, field)) for field in self._shared)
        return any(ours and theirs and id_key(ours) != id_key(theirs) for ours, theirs in pairs)


def names_agree(download: str, roster: str) -> bool:
    """Loosely, since the ids already agree: enough to tell a person from a group."""
    ours, words = squashed(download), name_words(roster)
    if not ours or not words:
        return True
    return any(word in ours for word in [word for word in words if len(word) > 2] or words)


def _keys(person: Enrolled) -> set[Key]:
    return identity_keys(person.identity) | {
        ("github", id_key(person.github)),
        ("group", _group_key(person.group)),
        ("repository", id_key(person.repository)),
    }


def _group_key(name: str) -> str:
    """The same for "Team 3", "team3" and "3"."""
    return re.sub(r"^(?:group|team)(?=.)", "", squashed(name))
