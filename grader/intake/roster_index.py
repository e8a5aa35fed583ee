"""Find the rows of a roster that a student in a download may be."""

import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

from grader.results import Identity
from grader.roster import Enrolled
from grader.submission import Student

_IDS = ("lms_id", "number", "email", "login")


class Fit(NamedTuple):
    people: list[Enrolled]
    by_id: bool  # and not by name alone


class RosterIndex:
    def __init__(self, people: list[Enrolled], students: list[Student]) -> None:
        self._people: dict[tuple[str, str], list[Enrolled]] = defaultdict(list)
        for person in people:
            for key in _keys(person):
                self._people[key].append(person)
        # The kinds of id that mean the same on both sides, so that a difference counts.
        self._shared = [
            field
            for field in _IDS
            if any(self._with(field, code(getattr(one.identity, field))) for one in students)
        ]

    def group(self, name: str) -> list[Enrolled]:
        return self._with("group", _group_key(name))

    def named(self, name: str) -> list[Enrolled]:
        return self._with("name", squashed(name))

    def repository(self, name: str) -> list[Enrolled]:
        return self._with("repository", code(name))

    def find(self, student: Student) -> Fit:
        who = student.identity
        by_ids = [self._with(field, code(getattr(who, field))) for field in _IDS]
        by_ids += [self._with("any", code(id_)) for id_ in (who.login, who.number)]
        by_ids.append(self._with("login", code(who.email.partition("@")[0])))
        if not (who.name or who.lms_id):  # a folder may be named after anything
            by_ids.append(self._with("any", code(student.id)))
        named = self.named(who.name or who.login or student.id)
        found = next(filter(None, by_ids), [])
        if not found:
            return Fit([one for one in named if not self._differs(who, one.identity)], False)
        for others in (*by_ids, named):
            lines = {one.line for one in others} if len(found) > 1 else set()
            found = [one for one in found if one.line in lines] or found
        return Fit(found, True)

    def _with(self, field: str, key: str) -> list[Enrolled]:
        return self._people.get((field, key), []) if key else []

    def _differs(self, one: Identity, other: Identity) -> bool:
        pairs = ((getattr(one, field), getattr(other, field)) for field in self._shared)
        return any(ours and theirs and code(ours) != code(theirs) for ours, theirs in pairs)


def code(text: str) -> str:
    """Equal for one id in any letter case, even after a spreadsheet dropped its leading zeros."""
    return (text.lstrip("0") or text) if text.isdigit() else text.casefold()


def squashed(name: str) -> str:
    return "".join(_words(name))


def names_agree(download: str, roster: str) -> bool:
    """Loosely, since the ids already agree: enough to tell a person from a group."""
    ours, words = squashed(download), _words(roster)
    if not ours or not words:
        return True
    return any(word in ours for word in [word for word in words if len(word) > 2] or words)


def _keys(person: Enrolled) -> set[tuple[str, str]]:
    who = person.identity
    keys = {(field, code(getattr(who, field))) for field in _IDS}
    aliases = [key for _, key in keys]
    aliases += [person.github, *(text.partition("@")[0] for text in (who.email, who.login))]
    keys |= {("any", code(alias)) for alias in aliases}
    words = _words(who.name)
    keys |= {("name", "".join(words[at:] + words[:at])) for at in range(len(words))}
    return keys | {("group", _group_key(person.group)), ("repository", code(person.repository))}


def _group_key(name: str) -> str:
    """The same for "Team 3", "team3" and "3"."""
    return re.sub(r"^(?:group|team)(?=.)", "", squashed(name))


def _words(text: str) -> list[str]:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return re.findall(r"[^\W_]+", unaccented.casefold())
