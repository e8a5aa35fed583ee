"""What the instructor must hear before scores leave the grader."""

from collections.abc import Iterator
from pathlib import Path

from grader.errors import InputError
from grader.export.records import Results
from grader.final import is_sheet_applied
from grader.final.plans import OUTDATED
from grader.review.decisions import SHEET
from grader.store import Store
from grader.text.wording import listed


def doubts(results: Results, folder: Path) -> Iterator[str]:
    """Warnings about the scores. A sheet that is certainly not applied is refused."""
    sheet, remedy = folder / SHEET, f'run `grader report "{folder}"` and export again.'
    applied = is_sheet_applied(Store(folder))
    if applied is False:
        raise InputError(
            f"{sheet} has changes that are not in the results, so nothing was exported. "
            f"To apply them, {remedy}"
        )
    if applied is None and _is_newer(sheet, folder / "results.json"):
        yield f"{sheet} was changed after these results were made. To include it, {remedy}"
    yield from results.warnings
    if outdated := [one.shown for one in results.submissions if OUTDATED in one.attention]:
        yield f"{listed(outdated, len(outdated))}: {OUTDATED}"


def _is_newer(path: Path, other: Path) -> bool:
    return path.is_file() and path.stat().st_mtime > other.stat().st_mtime
