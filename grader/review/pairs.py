"""Decide who is whose partner, and say why wherever that is not certain."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from grader.lms.people import Key, PeopleIndex, name_forms, sorted_name, squashed
from grader.results import Declaration, Identity, Person
from grader.text.wording import listed

BY_FILES_ALONE = (
    "Paired because two files, and no others, name the same two people. "
    "Neither name is a submission's id, so check that they are these students."
)


class Match(NamedTuple):
    partner: str = ""
    remark: str = ""  # for the instructor
    note: str = ""  # for the student


class PartnerFinder:
    """Finds the students that a name and a login, as someone typed them, may stand for."""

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


def match_pairs(
    students: Mapping[str, Declaration | None], identities: Mapping[str, Identity] | None = None
) -> dict[str, Match]:
    """A match for each student who has a partner, or about whom there is something to say."""
    declared = {student: one for student, one in students.items() if one}
    people = (person for one in declared.values() for person in one.people)
    finder = PartnerFinder(students, people, identities or {})
    claims = {student: _claim(student, one, finder) for student, one in declared.items()}
    claims |= _claims_without_ids(declared, finder)
    matches = {student: _confirmed(student, claims, declared) for student in declared}
    for student, match in matches.items():
        if declared[student].has_work and not match.partner:
            matches[student] = match._replace(note=_note(student, declared[student], match, finder))
    return {student: match for student, match in matches.items() if any(match)}


def _note(student: str, declared: Declaration, match: Match, finder: PartnerFinder) -> str:
    """The same whatever the cause, which would tell who is in the class and who handed in what."""
    if not match.remark and all(student in finder.find(person) for person in declared.people):
        return ""
    file = declared.file
    named = declared.fault or f"Your {file} names {listed(map(_shown, declared.people))}."
    return (
        f"{named} You were not matched with a partner, so this score is yours alone. In a pair, "
        f"one of you hands in the code, and you each hand in a {file} with both names and logins. "
        "If you worked in a pair, check their spelling and tell your instructor."
    )


def _claim(student: str, declared: Declaration, finder: PartnerFinder) -> Match:
    """Whom this one file names as the partner."""
    file, people = declared.file, declared.people
    if declared.fault:
        return Match(remark=declared.fault)
    if len(people) > 2:
        return Match(remark=f"{file} names more than two people: {listed(map(_shown, people))}.")
    others = set()
    for person in people:
        found = finder.find(person)
        if len(found) > 1:
            who = listed(sorted(found))
            return Match(remark=f"{file} names {_shown(person)}, which fits each of {who}.")
        if not found and (len(people) > 1 or not declared.has_work):
            return Match(remark=f"{file} names {_shown(person)}, who matches no submission.")
        others |= found - {student}
    if len(others) > 1:
        return Match(remark=f"{file} names {listed(sorted(others))}, but not this student.")
    if not others and not declared.has_work:
        return Match(remark=f"{file} names no partner, and no code came with it.")
    return Match(*others)


def _claims_without_ids(
    declared: dict[str, Declaration], finder: PartnerFinder
) -> dict[str, Match]:
    """Where ids are numbers or the like, the files' agreement is all that there is."""
    groups: dict[frozenset[str], list[str]] = defaultdict(list)
    for student, one in declared.items():
        if len(one.people) == 2 and not any(map(finder.find, one.people)):
            groups[frozenset(key for p in one.people for key in keys_of(p)[:1])].append(student)
    claims = {}
    for people, group in groups.items():
        if len(people) == len(group) == 2:
            claims[group[0]] = Match(group[1], BY_FILES_ALONE)
            claims[group[1]] = Match(group[0], BY_FILES_ALONE)
        elif len(group) > 2:
            remark = f"The files of {listed(group)} all name the same two people."
            claims |= dict.fromkeys(group, Match(remark=remark))
    return claims


def _confirmed(student: str, claims: dict[str, Match], declared: dict[str, Declaration]) -> Match:
    partner, ours = claims[student].partner, declared[student]
    if not partner:
        return claims[student]
    if partner not in declared:
        return Match(remark=f"{ours.file} names {partner}, who handed in no {ours.file}.")
    if claims[partner].partner != student:
        return Match(remark=f"{ours.file} names {partner}, whose own file does not confirm it.")
    both = listed(sorted([student, partner]))
    if ours.has_work and declared[partner].has_work:
        return Match(remark=f"The partners {both} both handed in code. Each keeps their own score.")
    if not ours.has_work and not declared[partner].has_work:
        return Match(remark=f"{both} name each other, but neither handed in code.")
    return claims[student]


def _shown(person: Person) -> str:
    return (
        f"{person.name} ({person.login})"
        if person.name and person.login
        else person.name or person.login
    )


def _any(values: Iterable[str]) -> list[Key]:
    return [("any", value) for value in values]


def keys_of(person: Person) -> list[str]:
    """Equal for the same login or name in any case, spacing and order. The surest is first."""
    keys = {"login": _login_key(person.login), "name": sorted_name(person.name)}
    return [f"{kind} {key}" for kind, key in keys.items() if key]


def _login_key(login: str) -> str:
    return squashed(login.partition("@")[0])
