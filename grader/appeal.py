"""Regrade one student: who is judged again, and how that fits into the stored class."""

from collections.abc import Mapping

from msgspec.structs import replace

from grader.errors import InputError
from grader.review.ids import Ids
from grader.store import Course, Record, Store
from grader.submission import FoundClass, Student


def find_appellant(found: FoundClass, typed: str) -> Student:
    try:
        id = Ids(student.id for student in found.students).require(typed)
    except InputError as error:
        raise InputError(f"--only: {error}") from None
    return next(student for student in found.students if student.id == id)


def narrowed(found: FoundClass, student: Student, store: Store) -> FoundClass:
    """The student's work, or their partner's if they take that score, and all who share it."""
    final = store.final(student.id)
    holder = final.summary.work_of if final else ""
    work = {one.entry for one in found.students if one.id in (student.id, holder)} - {None}
    return replace(
        found,
        entries=[entry for entry in found.entries if entry.id in work],
        students=[one for one in found.students if one == student or one.entry in work],
    )


def require_same_rubric(earlier: Course, now: Course) -> None:
    rubrics = {(run.title, run.max_score, *run.criteria) for run in (earlier.run, now.run)}
    if len(rubrics) > 1:
        raise InputError(
            "The title, criteria or points have changed since the class was graded, so one "
            "student cannot be regraded alone. Run the command without --only."
        )


def merged(
    earlier: Course, now: Course, judged: Mapping[str, Record], *, has_roster: bool
) -> Course:
    """The stored class, with the regraded students in their places."""
    students = {student.id: student for student in earlier.students}
    for student in now.students:
        known = None if has_roster else students.get(student.id)
        students[student.id] = replace(student, identity=known.identity) if known else student
    keys = {one.entry: judged[one.entry].key for one in students.values() if one.entry}
    return replace(earlier, rules=now.rules, students=list(students.values()), keys=keys)
