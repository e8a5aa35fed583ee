"""Keep one assignment's review from applying to another that is graded into the same folder."""

import itertools
import re

from grader.errors import InputError
from grader.grading.final import APPLIED, HISTORY
from grader.grading.store import LAST_RUN, GradingRun, Store
from grader.review.decisions import SHEET
from grader.review.editing import is_open_elsewhere, sheet_lock
from grader.review.rows import is_blank
from grader.review.sheet import open_sheet, rows_of


def set_other_review_aside(store: Store, now: GradingRun) -> list[str]:
    """Return a warning if a sheet with decisions was renamed."""
    earlier, sheet = store.kept(LAST_RUN, GradingRun), store.folder / SHEET
    if not earlier or not is_another(earlier, now):
        return []
    title, warnings = earlier.run.title, []
    with sheet_lock(sheet):
        if _may_hold_anything(store):
            if is_open_elsewhere(sheet):
                raise InputError(
                    f"{sheet} belongs to {title!r}, and is open in a spreadsheet. Close it, or "
                    "name another folder with -o."
                )
            stem = "-".join(["review", *re.findall(r"[a-z0-9]+", title.lower())])[:60]
            names = (f"{stem}-{n}.csv" if n else f"{stem}.csv" for n in itertools.count())
            name = next(one for one in names if not (store.folder / one).exists())
            sheet.rename(store.folder / name)
            warnings.append(
                f"This folder held another assignment, {title!r}. Its review does not apply here, "
                f"and is kept as {name}. If the two are one assignment, rename that file to "
                f"{SHEET} and run `grader report`."
            )
    for name in (HISTORY, APPLIED, LAST_RUN):
        (store.private / name).unlink(missing_ok=True)
    return warnings


def is_another(earlier: GradingRun, now: GradingRun) -> bool:
    """One change alone is a new title, a moved folder or an edit."""
    is_retitled, is_moved = earlier.run.title != now.run.title, earlier.assignment != now.assignment
    has_other_files = set(earlier.rules.files).isdisjoint(now.rules.files)
    has_other_criteria = earlier.run.criteria.keys().isdisjoint(now.run.criteria)
    return is_retitled + is_moved + (has_other_files or has_other_criteria) > 1


def _may_hold_anything(store: Store) -> bool:
    """A sheet without decisions is kept too if it has a column of the instructor's own."""
    sheet = store.folder / SHEET
    try:
        table = open_sheet(sheet)
    except InputError:
        return True
    if table and any(
        not is_blank(cells) or sum(map(bool, row.cells)) > sum(map(bool, cells.values()))
        for row, cells in rows_of(table)
    ):
        return True
    sheet.unlink(missing_ok=True)
    return False
