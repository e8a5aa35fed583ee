"""Decide which rows of the roster each piece of work belongs to, or say why that is unclear."""

from collections import defaultdict
from typing import NamedTuple

from grader.lms.model import Lms
from grader.lms.roster import Enrolled
from grader.lms.roster_index import RosterIndex, names_agree
from grader.lms.systems import lms_named
from grader.submission import FoundClass, Student
from grader.text.wording import listed

MAY_BE_A_GROUP = (
    "This may be a group's work, and the download does not list a group's members. To credit "
    "them all, give a roster with a Group column."
)
_NOBODY = "This work matches nobody in the roster."


class Claim(NamedTuple):
    people: tuple[Enrolled, ...] = ()  # who is credited
    group: str = ""
    by_id: bool = False
    doubt: str = ""
    possible: tuple[Enrolled, ...] = ()  # who is not credited, though it may be theirs
    may_be_a_group: bool = False  # so nobody is credited


def claims_of(found: FoundClass, people: list[Enrolled]) -> dict[str, Claim]:
    index = RosterIndex(people, found.students)
    claims = {one.id: _claim(one, index, lms_named(found.download)) for one in found.students}
    rivals: dict[int, list[str]] = defaultdict(list)
    for student, claim in claims.items():
        if claim.people and not claim.group:
            rivals[claim.people[0].line].append(student)
    for students in rivals.values():
        if len(students) > 1:
            claims |= _contested(students, claims)
    return claims


def _claim(student: Student, index: RosterIndex, lms: Lms) -> Claim:
    who = student.identity
    if sharing := tuple(index.repository(student.id)):
        return Claim(sharing, sharing[0].group or (student.id if sharing[1:] else ""), True)
    people, by_id = index.find(student)
    agreeing = [one for one in people if names_agree(who.name, one.identity.name)]
    members = index.group(who.name or who.login or student.id)
    # A group may be named after its members, so a name that half agrees is not enough.
    if members and not (index.named(who.name) if who.name else people):
        return Claim(tuple(members), members[0].group)
    has_anothers_number = lms.groups_have_own_numbers and people and not agreeing
    if has_anothers_number or (not people and lms.looks_like_a_group(student)):
        return Claim(doubt=f"{_NOBODY} {MAY_BE_A_GROUP}", may_be_a_group=True)
    if len(people) > 1:
        rows = listed(map(_described, people))
        doubt = f"This work fits more than one student of the roster: {rows}. None is credited."
        return Claim(doubt=doubt, possible=tuple(people))
    if not people:
        return Claim(doubt=_NOBODY)
    if lms.groups_use_a_members_id and not agreeing:
        doubt = f'The download gives the name "{who.name}". {MAY_BE_A_GROUP}'
        return Claim(tuple(people), by_id=by_id, doubt=doubt)
    return Claim(tuple(people), by_id=by_id)


def _contested(students: list[str], claims: dict[str, Claim]) -> dict[str, Claim]:
    """Several pieces of work fit one row. An id outweighs a name; nothing else settles it."""
    (person,) = claims[students[0]].people
    sure = [student for student in students if claims[student].by_id]
    doubt = (
        f"The work of {listed(students)} fits the same student of the roster, "
        f"{_described(person)}. This one is not credited to that student."
    )
    return {one: Claim(doubt=doubt, possible=(person,)) for one in students if [one] != sure}


def _described(person: Enrolled) -> str:
    return f"{person.identity.name} (line {person.line})".strip()
