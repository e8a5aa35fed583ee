"""What the instructor must hear before scores leave the grader."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.errors import InputError
from grader.export.results import Results
from grader.grading.final import sheet_state
from grader.grading.reporting import last_graded
from grader.grading.store import LAST_RUN, GradingRun, Store
from grader.loading import load_assignment
from grader.review.decisions import SHEET, Decision
from grader.review.plans import OUTDATED
from grader.text.wording import listed


def doubts(results: Results, folder: Path) -> Iterator[str]:
    """Warnings about the scores. Those that are certainly out of date are refused."""
    sheet, remedy = folder / SHEET, f'run `grader report "{folder}"` and export again.'
    store = Store(folder)
    if grading := store.kept(LAST_RUN, GradingRun):
        last_graded(store)  # refuses what `report` would
    state = sheet_state(store)
    if state.is_applied is False:
        raise InputError(
            f"{sheet} has changes that are not in the results, so nothing was exported. "
            f"To apply them, {remedy}"
        )
    if store.is_unfinished:
        raise InputError(
            f"The last run in {folder} has not finished, so its scores may be out of date and "
            "nothing was exported. Let it finish, or run the same command again."
        )
    for table in _changed_tables(grading) if grading else ():
        yield f"{table} has changed since these results were made. To apply it, {remedy}"
    if state.is_applied is None and _is_newer(sheet, folder / "results.json"):
        yield f"{sheet} was changed after these results were made. To include it, {remedy}"
    yield from results.warnings
    if waiting := [one.shown for one in results.submissions if one.attention and not one.withheld]:
        yield f'Listed under "Needs a person" on the class page: {listed(waiting)}.'
    if undecided := list(_undecided(results)):
        yield (
            f"It is undecided whether the work of {listed(undecided, len(undecided))} is late, so "
            f"no penalty was taken. Settle each in {SHEET} with `received` or `excuse`, {remedy}"
        )
    if outdated := _affected_by(results, state.outdated):
        yield f"{listed(outdated, len(outdated))}: {OUTDATED}"
    if rescored := _affected_by(results, state.rescored):
        yield (
            f"{listed(rescored, len(rescored))}: the automatic score has changed since the "
            "override was made, and the override still applies. Confirm it or delete it."
        )


def _undecided(results: Results) -> Iterator[str]:
    for one in results.submissions:
        if one.hand_in.undecided and not (one.withheld or one.is_overridden):
            yield one.shown


def _changed_tables(grading: GradingRun) -> list[str]:
    try:
        settings = load_assignment(Path(os.fsdecode(grading.assignment))).settings
    except (InputError, OSError):  # the results need no assignment
        return []
    changes = {
        "[deadline]": settings.deadline != grading.rules.deadline,
        "[[rubric_items]]": settings.rubric_items != grading.rules.items,
    }
    return [table for table in changes if changes[table] and settings.title == grading.run.title]


def _affected_by(results: Results, decisions: Sequence[Decision]) -> list[str]:
    holders = {one.id: one.work_of or one.id for one in results.submissions}
    named = {decision.student for decision in decisions}
    shared = {holders.get(decision.student) for decision in decisions if decision.shared}
    return [
        one.shown for one in results.submissions if one.id in named or holders[one.id] in shared
    ]


def _is_newer(path: Path, other: Path) -> bool:
    return path.is_file() and path.stat().st_mtime > other.stat().st_mtime
