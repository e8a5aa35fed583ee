"""Decide which rows of the roster each piece of work belongs to, or say why that is unclear."""

import re
from collections import defaultdict
from typing import NamedTuple

from grader.intake.roster_index import RosterIndex, names_agree
from grader.roster import Enrolled
from grader.submission import FoundClass, Student
from grader.text.wording import listed

MAY_BE_A_GROUP = (
    "This may be a group's work, and the download does not list a group's members. To credit "
    "them all, give a roster with a Group column."
)
_NOBODY = "This work matches nobody in the roster."
_GROUP_NAME = re.compile(r"(?:project ?)?(?:team|group|gruppe|grupo|equipo)(?![a-z])", re.I)


class Claim(NamedTuple):
    people: tuple[Enrolled, ...] = ()  # who is credited
    group: str = ""
    by_id: bool = False
    doubt: str = ""
    possible: tuple[Enrolled, ...] = ()  # who is not credited, though it may be theirs


def claims_of(found: FoundClass, people: list[Enrolled]) -> dict[str, Claim]:
    index = RosterIndex(people, found.students)
    claims = {one.id: _claim(one, index, found.download) for one in found.students}
    rivals: dict[int, list[str]] = defaultdict(list)
    for student, claim in claims.items():
        if claim.people and not claim.group:
            rivals[claim.people[0].line].append(student)
    for students in rivals.values():
        if len(students) > 1:
            claims |= _contested(students, claims)
    return claims


def looks_like_a_group(student: Student, download: str) -> bool:
    """Only a name can give it away: these downloads name groups as they name people."""
    name = student.identity.name
    numbered = download == "Canvas" and any(map(str.isdigit, name))
    one_word = download == "Moodle" and name.isascii() and len(name.split()) == 1
    suggestive = bool(student.hand_in.group or numbered or one_word or _GROUP_NAME.match(name))
    return suggestive and download in ("Canvas", "Moodle", "Brightspace", "Blackboard")


def _claim(student: Student, index: RosterIndex, download: str) -> Claim:
    who = student.identity
    if sharing := tuple(index.repository(student.id)):
        return Claim(sharing, sharing[0].group or student.id * (len(sharing) > 1), True)
    people, by_id = index.find(student)
    agreeing = [one for one in people if names_agree(who.name, one.identity.name)]
    members = index.group(who.name or who.login or student.id)
    # A group may be named after its members, so a name that half agrees is not enough.
    if members and not (index.named(who.name) if who.name else people):
        return Claim(tuple(members), members[0].group)
    if download == "Moodle" and people and not agreeing:  # a group's number, and a participant's
        return Claim(doubt=f"{_NOBODY} {MAY_BE_A_GROUP}")
    if len(people) > 1:
        rows = listed(map(_described, people))
        doubt = f"This work fits more than one student of the roster: {rows}. None is credited."
        return Claim(doubt=doubt, possible=tuple(people))
    if not people:
        group = f" {MAY_BE_A_GROUP}" if looks_like_a_group(student, download) else ""
        return Claim(doubt=_NOBODY + group)
    doubt = ""
    if not agreeing and download == "Canvas":
        doubt = f'The download gives the name "{who.name}". {MAY_BE_A_GROUP}'
    return Claim(tuple(people), by_id=by_id, doubt=doubt)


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
