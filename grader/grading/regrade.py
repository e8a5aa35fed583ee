"""Regrade one student: who is judged again, and how that fits into the stored class."""

import functools
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from grader.errors import InputError
from grader.grading.edits import EditWatch
from grader.grading.final import check_sheet, write_pages
from grader.grading.reporting import Reported, last_graded, report_class, require_graded
from grader.grading.run import (
    Request,
    by_one_state,
    describe_grading,
    judge_and_store,
    take_in_class,
)
from grader.grading.store import GradingRun, Store, StoredHeader, fingerprint_in
from grader.report.summary import Summary
from grader.review.ids import TypedIds
from grader.submission import FoundClass, Student


def grade_one(request: Request, typed: str) -> tuple[Reported, Summary, Path]:
    """Judge one student afresh, and keep the others' results. Return their staff page too."""
    found = take_in_class(request)
    student = find_student(found, typed)
    store = Store(request.output)
    require_graded(store)
    with store.locked():
        found = narrowed(found, student, store)
        reported = by_one_state(request, functools.partial(_grade, request, found, store))
        write_pages(store, reported.run, store.final_result(student.id), staff=True)
    summary = next(one for one in reported.summaries if one.id == student.id)
    return reported, summary, store.pages(student.id)[1]


def _grade(request: Request, found: FoundClass, store: Store, edits: EditWatch) -> Reported:
    now = describe_grading(request, found)
    earlier, judged = last_graded(store, but_for=now.keys)
    require_same_rubric(earlier, now)
    check_sheet(store, now.rules, now.students)
    judged |= judge_and_store(request._replace(afresh=True), now, found.entries, store, edits)
    grading = merged(earlier, now, judged, has_roster=bool(request.roster))
    return report_class(store, grading, judged, edits.warnings)


def find_student(found: FoundClass, typed: str) -> Student:
    try:
        id = TypedIds(student.id for student in found.students).require(typed)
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


def require_same_rubric(earlier: GradingRun, now: GradingRun) -> None:
    runs = (earlier.run, now.run)
    rubrics = {(run.title, run.max_score, run.extra_credit, *run.criteria) for run in runs}
    if len(rubrics) > 1:
        raise InputError(
            "The title, criteria or points have changed since the class was graded, so one "
            "student cannot be regraded alone. Run the command without --only."
        )


def merged(
    earlier: GradingRun, now: GradingRun, judged: Mapping[str, StoredHeader], *, has_roster: bool
) -> GradingRun:
    """The stored class, with the regraded students in their places."""
    students = {student.id: student for student in earlier.students}
    for student in now.students:
        if not has_roster and (known := students.get(student.id)):
            student = replace(student, identity=known.identity)
            # Moodle's times come from the roster, and hold for as long as the work is the same.
            if not student.hand_in.time and _work(earlier, known) == _work(now, student):
                hand_in = replace(student.hand_in, time=known.hand_in.time)
                student = replace(student, hand_in=hand_in)
            if extension := known.hand_in.extension:
                hand_in = replace(student.hand_in, extension=extension)
                student = replace(student, hand_in=hand_in)
        students[student.id] = student
    keys = {one.entry: judged[one.entry].key for one in students.values() if one.entry}
    everyone = list(students.values())
    return replace(
        earlier, rules=now.rules, students=everyone, keys=keys, conditions=now.conditions
    )


def _work(grading: GradingRun, student: Student) -> str:
    return fingerprint_in(grading.keys.get(student.entry or "", ""))
