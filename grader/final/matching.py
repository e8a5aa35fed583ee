"""Decide who is whose partner, and say why wherever that is not certain."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from grader.final.directory import Directory, keys_of
from grader.results import Declaration, Identity, Person
from grader.text.wording import listed

BY_FILES_ALONE = (
    "Paired because two files, and no others, name the same two people. "
    "Neither name is a submission's id, so check that they are these students."
)


class Match(NamedTuple):
    partner: str = ""
    remark: str = ""  # for the instructor


def match_pairs(
    students: Mapping[str, Declaration | None], identities: Mapping[str, Identity] | None = None
) -> dict[str, Match]:
    """A match for each student who has a partner, or about whom there is something to say."""
    declared = {student: one for student, one in students.items() if one}
    people = (person for one in declared.values() for person in one.people)
    directory = Directory(students, people, identities or {})
    claims = {student: _claim(student, one, directory) for student, one in declared.items()}
    claims |= _claims_without_ids(declared, directory)
    matches = {student: _confirmed(student, claims, declared) for student in declared}
    return {student: match for student, match in matches.items() if any(match)}


def _claim(student: str, declared: Declaration, directory: Directory) -> Match:
    """Whom this one file names as the partner."""
    file, people = declared.file, declared.people
    if declared.fault:
        return Match(remark=declared.fault)
    if len(people) > 2:
        return Match(remark=f"{file} names more than two people: {listed(map(_shown, people))}.")
    others = set()
    for person in people:
        found = directory.find(person)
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


def _claims_without_ids(declared: dict[str, Declaration], directory: Directory) -> dict[str, Match]:
    """Where ids are numbers or the like, the files' agreement is all that there is."""
    groups: dict[frozenset[str], list[str]] = defaultdict(list)
    for student, one in declared.items():
        if len(one.people) == 2 and not any(map(directory.find, one.people)):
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
