"""From judged results to final ones: who is credited, the review sheet and the deadline.

The judge's stored record is never changed, so every run plans these steps afresh. A final result
and its pages are made again only when its plan, or a judged result in it, has changed.
"""

import functools
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from grader.errors import InputError
from grader.grading.listings import kept_listing
from grader.grading.store import LAST_RUN, GradingRun, Store, StoredHeader
from grader.lms.systems import lms_named
from grader.report.staff_view import has_staff_page
from grader.report.summary import Summary
from grader.results import Run, SubmissionResult
from grader.review.adjusting import adjusted
from grader.review.anchors import followed
from grader.review.blank_rows import add_blank_rows
from grader.review.credit import Credit, credited, credits_for
from grader.review.decisions import SHEET, Decision, Rules, digest_of_all
from grader.review.history import History
from grader.review.plans import ReviewPlan, has_timing, plans_for
from grader.review.sheet import read_decisions
from grader.submission import Student
from grader.text.numbers import points
from grader.text.wording import listed, some_of

HISTORY = "review.json"
APPLIED = "applied.json"  # a digest of the decisions that results.json holds


def check_sheet(store: Store, rules: Rules, students: Sequence[Student]) -> list[Decision]:
    """The sheet's decisions. A row may also name someone who was in an earlier run."""
    known = {*stored_history(store).work, *(student.id for student in students)}
    return read_decisions(store.folder / SHEET, rules, known)


class SheetState(NamedTuple):
    """The decisions are listed only for a sheet that is applied."""

    is_applied: bool | None  # the results hold just what it now says; None where nothing can tell
    outdated: Sequence[Decision] = ()  # made on work which has changed since
    rescored: Sequence[Decision] = ()  # overrides of the same work, whose automatic score has moved


def sheet_state(store: Store) -> SheetState:
    grading, applied = store.kept(LAST_RUN, GradingRun), store.kept(APPLIED, str)
    if not (grading and applied and (store.folder / SHEET).is_file()):
        return SheetState(None)
    try:
        decisions = check_sheet(store, grading.rules, grading.students)
    except InputError:
        return SheetState(False)  # a faulty sheet is never applied
    if digest_of_all(decisions) != applied:
        return SheetState(False)
    history = stored_history(store)
    in_force = [one for one in decisions if not one.proposed]
    return SheetState(
        True,
        [one for one in in_force if history.is_outdated(one)],
        [one for one in in_force if history.score_change(one) and not history.is_outdated(one)],
    )


def is_sheet_applied(store: Store) -> bool | None:
    """For programs written against release 0.1.0."""
    return sheet_state(store).is_applied


def finalise(
    store: Store,
    grading: GradingRun,
    judged: Mapping[str, StoredHeader],
    decisions: Sequence[Decision],
    *,
    afresh: bool,
) -> tuple[list[Summary], list[str]]:
    """Store the final results and their pages. Return their summaries, and any warnings.

    With `afresh`, every page is rendered again, changed or not.
    """
    credits = credits_for(grading.students, {id: one.summary for id, one in judged.items()})
    history = advanced(stored_history(store), store, credits, judged, decisions)
    store.keep(HISTORY, history)
    summaries = [
        _store_final(store, grading, plan, judged, afresh)
        for plan in plans_for(credits, decisions, history, grading.rules.deadline)
    ]
    to_mark = {one.id for one in summaries if one.unmarked and not one.work_of}
    waiting = add_blank_rows(store.folder / SHEET, grading.rules, grading.students, to_mark)
    return summaries, [*_warnings(grading, decisions), *waiting]


def _store_final(
    store: Store,
    grading: GradingRun,
    plan: ReviewPlan,
    judged: Mapping[str, StoredHeader],
    afresh: bool,
) -> Summary:
    student, run = plan.credit.student.id, grading.run
    if plan.changes_nothing:
        store.drop_final(student)
        if afresh or not store.has_pages(judged[student]):
            write_pages(store, run, store.judged_result(student))
        return judged[student].summary
    key = _key(grading, plan, judged)
    record = store.final(student)
    if afresh or not record or record.key != key or not store.has_pages(record):
        result = planned_result(store, run, plan)
        record = store.save_final(result, key)
        write_pages(store, run, result)
    return record.summary


def advanced(
    history: History,
    store: Store,
    credits: Sequence[Credit],
    judged: Mapping[str, StoredHeader],
    decisions: Sequence[Decision],
) -> History:
    """With the decisions that are new, and the work as it is now."""
    entries = {credit.student.id: credit.holder.entry for credit in credits}

    @functools.lru_cache(maxsize=1)
    def sources_of(student: str) -> dict[str, str]:
        return store.judged_result(entry).sources if (entry := entries[student]) else {}

    work = {credit.student.id: _fingerprint(credit, judged) for credit in credits}
    scores = {id: judged[entry].summary.score if entry else None for id, entry in entries.items()}
    automatic = {id: "" if score is None else points(score) for id, score in scores.items()}
    return history.advanced(decisions, work, automatic, sources_of)


def planned_result(store: Store, run: Run, plan: ReviewPlan) -> SubmissionResult:
    result = credited(plan.credit, store.judged_result, run.max_score)
    result.attention += plan.remarks
    result.in_conflict = plan.in_conflict
    moved = {one: followed(one, anchor, result.sources) for one, anchor in plan.anchors}
    return adjusted(result, [moved.get(one, one) for one in plan.decisions], plan.late)


def _key(grading: GradingRun, plan: ReviewPlan, judged: Mapping[str, StoredHeader]) -> str:
    entries = filter(None, [plan.credit.student.entry, plan.credit.holder.entry])
    digests = [judged[entry].digest for entry in entries]
    inputs = (grading.engine, grading.run.title, grading.run.max_score, plan, digests)
    return hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()


def _fingerprint(credit: Credit, judged: Mapping[str, StoredHeader]) -> str:
    return judged[credit.holder.entry].fingerprint if credit.holder.entry else ""


def stored_history(store: Store) -> History:
    return store.kept(HISTORY, History) or History()


def _warnings(grading: GradingRun, decisions: Sequence[Decision]) -> Iterator[str]:
    if behind := [id for id, key in grading.keys.items() if not key.startswith(grading.conditions)]:
        yield (
            f"The assignment, or the grader, has changed since the work of {some_of(behind, 5)} "
            "was judged, so the class is not graded alike. Run `grader grade` without --only."
        )
    if gone := {one.student for one in decisions} - {one.id for one in grading.students}:
        yield (
            f"{SHEET} has rows for {listed(sorted(gone))}, not in this class now. "
            "They are kept, but not applied."
        )
    if grading.rules.deadline:
        yield from _timing_warnings(grading, decisions)


def _timing_warnings(grading: GradingRun, decisions: Sequence[Decision]) -> Iterator[str]:
    settled = {one.student for one in decisions if one.action in ("received", "excuse")}
    untimed = [
        one.id
        for one in grading.students
        if one.entry and not has_timing(one) and one.id not in settled
    ]
    if untimed and (advice := lms_named(grading.run.download).times_advice):
        yield (
            f"No late penalty is taken from {some_of(untimed, 5)}, whatever an earlier run took: "
            f"{advice}, or a time with `received` in {SHEET}."
        )
    elif not any(map(has_timing, grading.students)):
        yield (
            "The submissions carry no times or late flags, so the deadline applies only where "
            f"{SHEET} gives a time with `received`."
        )


def write_pages(
    store: Store,
    run: Run,
    result: SubmissionResult,
    page: str = "",
    staff_page: str = "",
    *,
    staff: bool = False,
) -> None:
    """Write the student's page and, where there is work or a remark or `staff` is set, the staff's.

    Either is given if a worker has rendered it.
    """
    if not staff_page and (staff or has_staff_page(result)):
        staff_page = _render(store, run, result, staff=True)
    store.save_pages(result.id, page or _render(store, run, result, staff=False), staff_page)


def _render(store: Store, run: Run, result: SubmissionResult, *, staff: bool) -> str:
    from grader.report.html.student_page import render_student

    listing = kept_listing(store, result.sources) if staff else None
    return render_student(run, result, staff=staff, listing=listing)
