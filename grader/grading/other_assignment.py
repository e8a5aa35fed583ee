"""Keep one assignment's review from applying to another that is graded into the same folder."""

import itertools
import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import InputError
from grader.grading.final import APPLIED, HISTORY, stored_history
from grader.grading.store import LAST_RUN, GradingRun, Store
from grader.review.decisions import SHEET
from grader.review.editing import is_open_elsewhere, sheet_lock
from grader.review.history import History
from grader.review.rows import is_blank
from grader.review.sheet import open_sheet, rows_of

SET_ASIDE = "set-aside.json"


class SetAside(Struct):
    file: str  # what the sheet is called now
    grading: GradingRun
    history: History


def switch_review(store: Store, now: GradingRun) -> list[str]:
    """Set another assignment's sheet aside, and bring this one's back. Return what to tell."""
    earlier, told = store.kept(LAST_RUN, GradingRun), list[str]()
    with sheet_lock(store.folder / SHEET):
        if earlier and is_another(earlier, now):
            told += _set_aside(store, earlier)
            for name in (HISTORY, APPLIED, LAST_RUN):
                (store.private / name).unlink(missing_ok=True)
        if not (store.folder / SHEET).exists():
            told += _brought_back(store, now)
    return told


def is_another(earlier: GradingRun, now: GradingRun) -> bool:
    """One change alone is a new title, a moved folder or an edit."""
    is_retitled, is_moved = earlier.run.title != now.run.title, earlier.assignment != now.assignment
    has_other_files = set(earlier.rules.files).isdisjoint(now.rules.files)
    has_other_criteria = earlier.run.criteria.keys().isdisjoint(now.run.criteria)
    return is_retitled + is_moved + (has_other_files or has_other_criteria) > 1


def _set_aside(store: Store, earlier: GradingRun) -> Iterator[str]:
    sheet, title = store.folder / SHEET, earlier.run.title
    if not _may_hold_anything(store):
        sheet.unlink(missing_ok=True)
        return
    if is_open_elsewhere(sheet):
        raise InputError(
            f"{sheet} belongs to {title!r}, and is open in a spreadsheet. Close it, or name "
            "another folder with -o."
        )
    stem = "-".join(["review", *re.findall(r"[a-z0-9]+", title.lower())])[:60]
    names = (f"{stem}-{n}.csv" if n else f"{stem}.csv" for n in itertools.count())
    name = next(one for one in names if not (store.folder / one).exists())
    history = stored_history(store)
    record = SetAside(name, replace(earlier, students=[], keys={}), history)
    store.keep(SET_ASIDE, [record, *(one for one in _records(store) if one.file != name)])
    sheet.rename(store.folder / name)
    yield (
        f"This folder held another assignment, {title!r}. Its review does not apply here. It is "
        f"kept as {name}, and comes back if you grade that assignment into this folder again. If "
        f"the two are one assignment, rename that file to {SHEET} and run `grader report`."
    )


def _brought_back(store: Store, now: GradingRun) -> Iterator[str]:
    for one in _records(store):
        if not is_another(one.grading, now) and (store.folder / one.file).is_file():
            store.keep(HISTORY, one.history)
            (store.folder / one.file).rename(store.folder / SHEET)
            yield f"This assignment's earlier review, {one.file}, is {SHEET} again, and applies."
            return


def _records(store: Store) -> list[SetAside]:
    """The latest first."""
    return store.kept(SET_ASIDE, list[SetAside]) or []


def _may_hold_anything(store: Store) -> bool:
    """A decision, or a note in a column of the instructor's own."""
    try:
        table = open_sheet(store.folder / SHEET)
    except InputError:
        return True
    return any(
        not is_blank(cells) or sum(map(bool, row.cells)) > sum(map(bool, cells.values()))
        for row, cells in (rows_of(table) if table else ())
    )
