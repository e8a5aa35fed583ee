"""Which submissions a name and a login, as a student typed them, may stand for."""

from collections.abc import Iterable, Mapping

from grader.lms.people import Key, PeopleIndex, name_forms, sorted_name, squashed
from grader.results import Identity, Person


class Directory:
    def __init__(
        self, students: Iterable[str], people: Iterable[Person], identities: Mapping[str, Identity]
    ) -> None:
        # A student's id may be a login or a name, so the keys are all of one kind.
        known = {student: [_login_key(student), sorted_name(student)] for student in students}
        for student, who in identities.items():
            spellings = [sorted_name(who.name), _login_key(who.login), _login_key(who.email)]
            known.setdefault(student, []).extend(spellings)
        self._students = PeopleIndex((one, _any(keys)) for one, keys in known.items())
        # One file may give the login that goes with a name, where another has only the name.
        self._typed = PeopleIndex((person, _any(keys_of(person))) for person in people)

    def find(self, person: Person) -> set[str]:
        if found := self._directly(person):
            return found
        alike = self._typed.find(*_any(keys_of(person)))
        return {student for other in alike for student in self._directly(other)}

    def _directly(self, person: Person) -> set[str]:
        by_login = set(self._students.find(*_any([_login_key(person.login)])))
        by_name = set(self._students.find(*_any(name_forms(person.name))))
        return by_login & by_name or by_login | by_name


def _any(values: Iterable[str]) -> list[Key]:
    return [("any", value) for value in values]


def keys_of(person: Person) -> list[str]:
    """Equal for the same login or name in any case, spacing and order. The surest is first."""
    keys = {"login": _login_key(person.login), "name": sorted_name(person.name)}
    return [f"{kind} {key}" for kind, key in keys.items() if key]


def _login_key(login: str) -> str:
    return squashed(login.partition("@")[0])
