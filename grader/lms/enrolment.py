"""Join a class's work to its roster: names, sections, groups, and who handed in nothing."""

from collections import defaultdict

from msgspec.structs import asdict, replace

from grader.intake.entries import Ids
from grader.intake.names import folded, shown
from grader.lms.claims import MAY_BE_A_GROUP, Claim, claims_of
from grader.lms.model import Lms
from grader.lms.people import id_key
from grader.lms.roster import Enrolled
from grader.lms.systems import lms_named
from grader.results import HandIn, Identity
from grader.submission import FoundClass, Student
from grader.text.wording import listed

_FALLBACKS = ("login", "number", "email", "lms_id", "name")
_DRAFT = "The roster says that this work is a draft, which was never submitted."
_GROUP_EXTENSION = (
    "The LMS gives another member of the group a longer extension, which is applied to this "
    "student too. If it should not be, use `deduct` in review.csv."
)


def enrol(found: FoundClass, people: list[Enrolled]) -> FoundClass:
    if people:
        students = _sharing_extensions(_Enrolment(found, people).students())
    else:
        lms = lms_named(found.download)
        students = [
            _possible_group(one, lms, MAY_BE_A_GROUP) if lms.looks_like_a_group(one) else one
            for one in found.students
        ]
    return _with_own_ids(replace(found, students=sorted(students, key=lambda s: folded(s.id))))


class _Enrolment:
    def __init__(self, found: FoundClass, people: list[Enrolled]) -> None:
        self._found, self._people = found, people
        self._claims = claims_of(found, people)
        self._alone = [one for one in found.students if not self._claims[one.id].group]
        self._ids = Ids(one.id for one in self._alone)
        self._lms = lms_named(found.download)
        self._id_field = self._lms.id_field or self._usual_id_field()

    def students(self) -> list[Student]:
        shared: dict[int, list[Student]] = defaultdict(list)  # by the roster's line
        possible: dict[int, list[str]] = defaultdict(list)
        for work in self._found.students:
            claim = self._claims[work.id]
            for person in claim.people if claim.group else ():
                shared[person.line].append(work)
            for person in claim.possible:
                possible[person.line].append(work.id)
        students = [self._single(one, self._claims[one.id], shared) for one in self._alone]
        taken = {person.line for one in self._alone for person in self._claims[one.id].people}
        for person in self._people:
            if person.line not in taken:
                works = shared[person.line]
                students.append(
                    self._member(person, works)
                    if works
                    else self._absent(person, possible[person.line])
                )
        # A group's work stays in sight even if all its members have work of their own.
        used = {student.entry for student in students}
        unused = [one for one in self._found.students if one.entry not in used]
        return students + [replace(one, id=self._ids.claim(one.id)) for one in unused]

    def _single(self, work: Student, claim: Claim, shared: dict[int, list[Student]]) -> Student:
        if claim.may_be_a_group:
            return _possible_group(work, self._lms, claim.doubt)
        if not claim.people:
            return _flagged(work, claim.doubt)
        (person,) = claim.people
        student = replace(work, identity=self._merged(work.identity, person.identity))
        return _flagged(_timed(student, person), claim.doubt, _also(shared[person.line]))

    def _member(self, person: Enrolled, works: list[Student]) -> Student:
        work = works[0]
        hand_in = replace(work.hand_in, group=self._claims[work.id].group)
        student = Student(self._id(person), work.entry, person.identity, hand_in, work.attention)
        return _flagged(_timed(student, person), _also(works[1:]))

    def _absent(self, person: Enrolled, possible: list[str]) -> Student:
        doubt = (
            f"The work of {listed(possible)} may be this student's. To settle it, add the ids "
            "that the download uses to the roster."
        )
        attention = (doubt,) if possible else ()
        return Student(self._id(person), None, person.identity, HandIn(), attention)

    def _merged(self, download: Identity, roster: Identity) -> Identity:
        known = {field: value for field, value in asdict(roster).items() if value}
        # The LMS's own spelling of an id has not been through a spreadsheet.
        kept = self._lms.exact_fields
        known |= {field: value for field in kept if (value := getattr(download, field))}
        return replace(download, **known)

    def _id(self, person: Enrolled) -> str:
        """The id that this student would have had in the download, where that can be known."""
        who = replace(person.identity, email=person.identity.email.lower())
        own = "" if person.group else person.repository
        usual, *others = (getattr(who, field) for field in (self._id_field, *_FALLBACKS))
        return self._ids.claim(next(filter(None, (own, usual, *others, person.github, "student"))))

    def _usual_id_field(self) -> str:
        pairs = [
            (id_key(one.id), person.identity)
            for one in self._alone
            for person in self._claims[one.id].people
        ]
        return max(
            _FALLBACKS,
            key=lambda field: sum(id_ == id_key(getattr(who, field)) for id_, who in pairs),
        )


def _possible_group(student: Student, lms: Lms, doubt: str) -> Student:
    student = _flagged(student, doubt)
    if not lms.groups_have_own_numbers:
        return student
    # Taken for a student's, its number would send the group's mark and feedback to a stranger.
    hand_in = replace(student.hand_in, group=student.identity.name)
    return replace(student, identity=replace(student.identity, lms_id=""), hand_in=hand_in)


def _with_own_ids(found: FoundClass) -> FoundClass:
    """Rename a group's entry whose id is that of a student who has no part in it."""
    owners = {folded(student.id): student.entry for student in found.students}
    ids = Ids([*owners, *(entry.id for entry in found.entries)])
    renamed: dict[str | None, str] = {
        entry.id: ids.claim(f"group-{entry.id}")
        for entry in found.entries
        if owners.get(folded(entry.id), entry.id) != entry.id
    }
    return replace(
        found,
        entries=[replace(one, id=renamed.get(one.id, one.id)) for one in found.entries],
        students=[replace(one, entry=renamed.get(one.entry, one.entry)) for one in found.students],
    )


def _timed(student: Student, person: Enrolled) -> Student:
    hand_in = replace(
        student.hand_in,
        time=student.hand_in.time or person.time,
        repository=person.repository,
        extension=person.extension,
    )
    unread = (
        f'The time "{shown([person.unread_time])}" in the roster was not understood. '
        "Download the list in English, or write the time as 2031-03-04 21:07."
    )
    return _flagged(
        replace(student, hand_in=hand_in),
        _DRAFT if person.is_draft else "",
        unread if person.unread_time and not hand_in.time else "",
    )


def _sharing_extensions(students: list[Student]) -> list[Student]:
    """A group's work is timed once, so the latest extension of any member covers it."""
    latest: dict[str | None, str] = defaultdict(str)
    for one in students:
        latest[one.entry] = max(latest[one.entry], one.hand_in.extension)
    return [
        one
        if one.hand_in.extension == latest[one.entry]
        else _flagged(
            replace(one, hand_in=replace(one.hand_in, extension=latest[one.entry])),
            _GROUP_EXTENSION,
        )
        for one in students
    ]


def _also(works: list[Student]) -> str:
    if not works:
        return ""
    groups = listed(work.identity.name or work.id for work in works)
    return f"The roster also puts this student in {groups}, whose work is not counted."


def _flagged(student: Student, *remarks: str) -> Student:
    return replace(student, attention=(*student.attention, *filter(None, remarks)))
