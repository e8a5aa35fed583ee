"""From judged results to final ones: who is credited, the review sheet and the deadline.

The judge's stored record is never changed, so every run plans these steps afresh. A final result
and its pages are made again only when its plan, or a judged result in it, has changed.
"""

import hashlib
from collections.abc import Iterator, Mapping, Sequence

import msgspec

from grader.errors import InputError
from grader.final.credit import Credit, credited, credits_for
from grader.final.pages import publish
from grader.final.plans import Plan, has_timing, plans_for
from grader.lms.systems import lms_named
from grader.report.summary import Summary
from grader.results import Run, SubmissionResult
from grader.review.adjusting import adjusted
from grader.review.blank_rows import add_blank_rows
from grader.review.decisions import SHEET, Decision, Rules
from grader.review.history import History, digest_of_all
from grader.review.sheet import read_decisions
from grader.store import COURSE, Course, Record, Store
from grader.submission import Student
from grader.text.wording import listed, some_of

HISTORY = "review.json"
APPLIED = "applied.json"  # a digest of the decisions that results.json holds


def check_sheet(store: Store, rules: Rules, students: Sequence[Student]) -> list[Decision]:
    """The sheet's decisions. A row may also name someone who was in an earlier run."""
    known = {*_history(store).work, *(student.id for student in students)}
    return read_decisions(store.folder / SHEET, rules, known)


def is_sheet_applied(store: Store) -> bool | None:
    """Whether the results hold just what the sheet now says. None where nothing can tell."""
    course, applied = store.kept(COURSE, Course), store.kept(APPLIED, str)
    if not (course and applied and (store.folder / SHEET).is_file()):
        return None
    try:
        return digest_of_all(check_sheet(store, course.rules, course.students)) == applied
    except InputError:
        return False  # a faulty sheet is never applied


def finalise(
    store: Store,
    course: Course,
    judged: Mapping[str, Record],
    decisions: Sequence[Decision],
    *,
    afresh: bool,
) -> tuple[list[Summary], list[str]]:
    """Store the final results and their pages. Return their summaries, and any warnings.

    With `afresh`, every page is rendered again, changed or not.
    """
    credits = credits_for(course.students, {id: one.summary for id, one in judged.items()})
    work = {credit.student.id: _fingerprint(credit, judged) for credit in credits}
    history = _history(store).advanced(decisions, work)
    store.keep(HISTORY, history)
    summaries = [
        _settle(store, course, plan, judged, afresh)
        for plan in plans_for(credits, decisions, history, course.rules.deadline)
    ]
    to_mark = {one.id for one in summaries if one.unmarked and not one.work_of}
    waiting = add_blank_rows(store.folder / SHEET, course.rules, course.students, to_mark)
    return summaries, [*_warnings(course, decisions), *waiting]


def _settle(
    store: Store, course: Course, plan: Plan, judged: Mapping[str, Record], afresh: bool
) -> Summary:
    student, run = plan.credit.student.id, course.run
    if plan.changes_nothing:
        store.drop_final(student)
        if afresh or not store.has_pages(judged[student]):
            publish(store, run, store.judged_result(student))
        return judged[student].summary
    key = _key(course, plan, judged)
    record = store.final(student)
    if afresh or not record or record.key != key or not store.has_pages(record):
        result = _final_result(store, run, plan)
        record = store.save_final(result, key)
        publish(store, run, result)
    return record.summary


def _final_result(store: Store, run: Run, plan: Plan) -> SubmissionResult:
    result = credited(plan.credit, store.judged_result, run.max_score)
    result.attention += plan.remarks
    return adjusted(result, plan.decisions, plan.late)


def _key(course: Course, plan: Plan, judged: Mapping[str, Record]) -> str:
    entries = filter(None, [plan.credit.student.entry, plan.credit.holder.entry])
    digests = [judged[entry].digest for entry in entries]
    inputs = (course.engine, course.run.title, course.run.max_score, plan, digests)
    return hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()


def _fingerprint(credit: Credit, judged: Mapping[str, Record]) -> str:
    return judged[credit.holder.entry].fingerprint if credit.holder.entry else ""


def _history(store: Store) -> History:
    return store.kept(HISTORY, History) or History()


def _warnings(course: Course, decisions: Sequence[Decision]) -> Iterator[str]:
    if behind := [id for id, key in course.keys.items() if not key.startswith(course.conditions)]:
        yield (
            f"The assignment, or the grader, has changed since the work of {some_of(behind, 5)} "
            "was judged, so the class is not graded alike. Run `grader grade` without --only."
        )
    if gone := {one.student for one in decisions} - {one.id for one in course.students}:
        yield (
            f"{SHEET} has rows for {listed(sorted(gone))}, not in this class now. "
            "They are kept, but not applied."
        )
    if course.rules.deadline:
        yield from _timing_warnings(course, decisions)


def _timing_warnings(course: Course, decisions: Sequence[Decision]) -> Iterator[str]:
    settled = {one.student for one in decisions if one.action in ("received", "excuse")}
    untimed = [
        one.id
        for one in course.students
        if one.entry and not has_timing(one) and one.id not in settled
    ]
    if untimed and (advice := lms_named(course.run.download).times_advice):
        yield (
            f"No late penalty is taken from {some_of(untimed, 5)}, whatever an earlier run took: "
            f"{advice}, or a time with `received` in {SHEET}."
        )
    elif not any(map(has_timing, course.students)):
        yield (
            "The submissions carry no times or late flags, so the deadline applies only where "
            f"{SHEET} gives a time with `received`."
        )
