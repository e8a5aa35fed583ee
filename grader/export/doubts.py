"""What the instructor must hear before scores leave the grader."""

from collections.abc import Iterator
from pathlib import Path

from grader.errors import InputError
from grader.export.results import Results
from grader.grading.final import is_sheet_applied, outdated_decisions
from grader.grading.store import Store
from grader.review.decisions import SHEET, Decision
from grader.review.plans import OUTDATED
from grader.text.wording import listed


def doubts(results: Results, folder: Path) -> Iterator[str]:
    """Warnings about the scores. A sheet that is certainly not applied is refused."""
    sheet, remedy = folder / SHEET, f'run `grader report "{folder}"` and export again.'
    store = Store(folder)
    applied = is_sheet_applied(store)
    if applied is False:
        raise InputError(
            f"{sheet} has changes that are not in the results, so nothing was exported. "
            f"To apply them, {remedy}"
        )
    if applied is None and _is_newer(sheet, folder / "results.json"):
        yield f"{sheet} was changed after these results were made. To include it, {remedy}"
    yield from results.warnings
    if waiting := [one.shown for one in results.submissions if one.attention and not one.withheld]:
        yield f'Listed under "Needs a person" on the class page: {listed(waiting)}.'
    if applied and (outdated := _with_outdated_review(results, outdated_decisions(store))):
        yield f"{listed(outdated, len(outdated))}: {OUTDATED}"


def _with_outdated_review(results: Results, decisions: list[Decision]) -> list[str]:
    holders = {one.id: one.work_of or one.id for one in results.submissions}
    named = {decision.student for decision in decisions}
    shared = {holders.get(decision.student) for decision in decisions if decision.shared}
    return [
        one.shown for one in results.submissions if one.id in named or holders[one.id] in shared
    ]


def _is_newer(path: Path, other: Path) -> bool:
    return path.is_file() and path.stat().st_mtime > other.stat().st_mtime
