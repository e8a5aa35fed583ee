"""Which submissions a name and a login, as a student typed them, may stand for."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping

from grader.results import Identity, Person


class Directory:
    def __init__(
        self, students: Iterable[str], people: Iterable[Person], identities: Mapping[str, Identity]
    ) -> None:
        self._students: dict[str, set[str]] = defaultdict(set)
        for student in students:
            self._students["".join(_words(student.partition("@")[0]))].add(student)
            self._students[_name_key(student)].add(student)
        for student, known in identities.items():
            for key in (_name_key(known.name), _login_key(known.login), _login_key(known.email)):
                self._students[key].add(student)
        # One file may give the login that goes with a name, where another has only the name.
        self._same: dict[str, set[Person]] = defaultdict(set)
        for person in people:
            for key in keys_of(person):
                self._same[key].add(person)

    def find(self, person: Person) -> set[str]:
        if found := self._directly(person):
            return found
        alike = (other for key in keys_of(person) for other in self._same[key])
        return {student for other in alike for student in self._directly(other)}

    def _directly(self, person: Person) -> set[str]:
        words = _words(person.name)
        turns = ("".join(words[turn:] + words[:turn]) for turn in range(len(words)))
        by_login = self._with([_login_key(person.login)])
        by_name = self._with([_name_key(person.name), *turns])
        return by_login & by_name or by_login | by_name

    def _with(self, keys: Iterable[str]) -> set[str]:
        return {student for key in keys if key for student in self._students.get(key, ())}


def keys_of(person: Person) -> list[str]:
    """Equal for the same login or name in any case, spacing and order. The surest is first."""
    keys = {"login": _login_key(person.login), "name": _name_key(person.name)}
    return [f"{kind} {key}" for kind, key in keys.items() if key]


def _login_key(login: str) -> str:
    return "".join(_words(login.partition("@")[0]))


def _name_key(name: str) -> str:
    return " ".join(sorted(_words(name)))


def _words(text: str) -> list[str]:
    unaccented = re.sub("[\u0300-\u036f'\u2019]", "", unicodedata.normalize("NFKD", text))
    return re.findall(r"[^\W_]+", unaccented.casefold())
