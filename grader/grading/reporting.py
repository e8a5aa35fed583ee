"""From stored results to the class's reports. No student code runs here."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.assignment.paths import SETTINGS_FILE
from grader.errors import InputError
from grader.grading.effort import Effort
from grader.grading.final import APPLIED, check_sheet, finalise
from grader.grading.score_changes import earlier_scores, previous_scores, score_changes
from grader.grading.staleness import engine_digest
from grader.grading.store import LAST_RUN, GradingRun, Store, StoredHeader
from grader.grading.stored_solution import kept_solution
from grader.loading import load_assignment
from grader.report.solution_notes import common_failures, solution_warnings
from grader.report.summary import Summary
from grader.results import Run, SolutionCheck
from grader.review.decisions import digest_of_all


class Reported(NamedTuple):
    run: Run
    summaries: list[Summary]
    moves: list[str]  # a line for each student whose score moved
    reused: int = 0  # entries that needed no judging
    effort: Effort | None = None


def report_class(
    store: Store,
    grading: GradingRun,
    judged: Mapping[str, StoredHeader],
    warnings: Sequence[str] = (),
) -> Reported:
    store.keep(LAST_RUN, grading)
    students = [student.id for student in grading.students]
    store.keep_only(set(students))
    upgraded = replace(grading, engine=engine_digest())
    decisions = check_sheet(store, grading.rules, grading.students)
    summaries, remarks = finalise(store, upgraded, judged, decisions, afresh=upgraded != grading)
    if upgraded != grading:
        store.keep(LAST_RUN, upgraded)
    solution = kept_solution(store, grading.conditions) or SolutionCheck()
    remarks += solution_warnings(solution, summaries)
    remarks += common_failures(solution, summaries, store.final_result)
    run = replace(grading.run, warnings=[*warnings, *remarks], solution=solution)
    moved = list(score_changes(earlier_scores(store.folder / "results.json"), summaries))
    _write_reports(store, run, summaries)
    store.keep(APPLIED, digest_of_all(decisions))  # last, so that an interrupted run claims nothing
    return Reported(run, summaries, moved)


def report_again(output: Path) -> Reported:
    """Apply the review sheet and the deadline as they now stand."""
    store = Store(output)
    require_graded(store)
    with store.locked():
        grading, judged = last_graded(store)
        folder = Path(os.fsdecode(grading.assignment))
        if not (folder / SETTINGS_FILE).is_file():
            gone = "The assignment's folder has moved, so the deadline of the last run stands."
            return report_class(store, grading, judged, [gone] if grading.rules.deadline else [])
        settings = load_assignment(folder).settings
        rules = replace(grading.rules, deadline=settings.deadline, items=settings.rubric_items)
        return report_class(store, replace(grading, rules=rules), judged)


def require_graded(store: Store) -> None:
    if not (store.private / LAST_RUN).is_file():
        raise InputError(
            f"{store.folder} holds no graded class. Run `grader grade` on the whole class first, "
            "and name the folder that it wrote."
        )


def last_graded(
    store: Store, but_for: Collection[str] = ()
) -> tuple[GradingRun, dict[str, StoredHeader]]:
    """The entries in `but_for` are about to be judged again, so their records may be anything."""
    if grading := store.kept(LAST_RUN, GradingRun):
        judged = store.current(grading.keys)
        if all(entry in judged or entry in but_for for entry in grading.keys):
            return grading, judged
    raise InputError(
        f"The results in {store.folder} are from a run that did not finish, or from another "
        "version of the grader. Run `grader grade` on the whole class again."
    )


def _write_reports(store: Store, run: Run, summaries: list[Summary]) -> None:
    from grader.report.html.class_page import render_class
    from grader.report.scores import render_scores

    store.write(store.folder / "scores.csv", [render_scores(run, summaries).encode()])
    page = render_class(run, summaries, store.final_result, previous_scores(store))
    store.write(store.folder / "index.html", [page.encode()])
    store.write_results(run, [summary.id for summary in summaries])
