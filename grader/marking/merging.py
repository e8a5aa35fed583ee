"""Merge a marker's decisions into the folder that was shared out. A conflict loses neither side."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.errors import InputError
from grader.grading.final import HISTORY, stored_history
from grader.grading.other_assignment import is_another
from grader.grading.store import LAST_RUN, GradingRun, Store
from grader.marking.graded_class import GradedClass
from grader.marking.team import TEAM, Share, Team, share_in
from grader.review.decisions import MARKED_BY, SHEET, Decision
from grader.review.editing import Change, save, sheet_bytes, table_of, whole_row
from grader.review.rows import PROPOSED, split_action
from grader.review.sheet import Entry, SheetReader, read_decisions
from grader.text.tables import Table
from grader.text.wording import one_line, shorten


class Merged(NamedTuple):
    marker: str
    added: int
    removed: int
    conflicts: list[str]
    notes: list[str]


class Version(NamedTuple):
    """A sheet's rows by their meaning, which a spreadsheet does not change by saving them."""

    table: Table
    rows: dict[object, Entry]


def check_copy(course: GradedClass, copy: Path) -> tuple[Share, list[Decision]]:
    """Refuse it unless it can be merged."""
    folder, share = course.store.folder, share_in(Store(copy))
    if not share or share.id not in (course.store.kept(TEAM, Team) or Team()).bases:
        raise InputError(
            f"{copy} is no copy that `grader share` made of {folder}. Name the marker's whole "
            "folder, with the hidden .grader in it."
        )
    if (graded := Store(copy).kept(LAST_RUN, GradingRun)) and is_another(graded, course.grading):
        raise InputError(
            f"{copy} is of {graded.run.title!r}, and {folder} now holds another assignment. "
            "Grade the first into it again, then merge."
        )
    if not sheet_bytes(copy / SHEET):
        raise InputError(f"{copy} has no {SHEET}. Ask {share.marker} for the whole folder.")
    rules, students = course.grading.rules, course.history.work
    read_decisions(folder / SHEET, rules, students)
    return share, read_decisions(copy / SHEET, rules, students)


def merge(folder: Path, copy: Path) -> Merged:
    course = GradedClass(folder)
    reader = SheetReader(course.grading.rules, course.history.work)
    with course.store.locked():
        share, decisions = check_copy(course, copy)
        team, data = course.store.kept(TEAM, Team) or Team(), sheet_bytes(copy / SHEET)
        base, ours, theirs = (
            _version(table_of(folder / SHEET, one), reader, course)
            for one in (team.bases[share.id], sheet_bytes(folder / SHEET), data)
        )
        changes, conflicts = _three_way(base, ours, theirs, share.marker)
        # Their rows are about the work in their copy, which may be older than ours.
        known = stored_history(Store(copy))
        known = known.advanced([one for one in decisions if one.student in known.work], {})
        course.store.keep(HISTORY, course.history.joined(known))
        if changes:
            save(folder / SHEET, changes, reader.read)
        team.bases[share.id] = data
        course.store.keep(TEAM, team)
    added = sum(bool(change.new) for change in changes)
    return Merged(
        share.marker, added, len(changes) - added, conflicts, _duplicate_items(changes, ours)
    )


def _version(table: Table, reader: SheetReader, course: GradedClass) -> Version:
    """Each entry's `student` becomes whoever stands for the work, as partners' rows may clash."""
    holders = {id: credit.holder.id for id, credit in course.credits.items()}
    rows = {
        _meaning(one): one._replace(student=holders.get(one.student, one.student))
        for one in reader.read(table).entries
        if not one.faults
    }
    return Version(table, rows)


def _meaning(entry: Entry) -> object:
    if not entry.decision:
        return entry.item, entry.is_proposed
    return replace(entry.decision.as_written, together=False)  # or it would be there twice


def _topic(entry: Entry) -> object:
    """Two markers' rows on one topic cannot both hold. None for one that conflicts with nothing."""
    decision = entry.decision
    if entry.is_proposed or (decision and decision.action == "comment" and not decision.item):
        return None
    if decision is None:
        return entry.item and entry.item.id.casefold()
    return entry.student, decision.subject or decision.item or (decision.action, decision.place)


def _three_way(
    base: Version, ours: Version, theirs: Version, marker: str
) -> tuple[list[Change], list[str]]:
    added = [
        one for key, one in theirs.rows.items() if key not in base.rows and key not in ours.rows
    ]
    added += _items_brought_back(added, ours, theirs)
    topics = set(map(_topic, added))
    gone = {key: one for key, one in base.rows.items() if key not in theirs.rows}
    # An item stays unless it is replaced, since another marker may have applied it.
    removed = {key for key, one in gone.items() if key in ours.rows}
    removed -= {
        key
        for key, one in gone.items()
        if one.item and not one.is_proposed and _topic(one) not in topics
    }
    rivals = defaultdict(list)
    for key, one in ours.rows.items():
        if key not in removed and key not in theirs.rows and _topic(one):
            rivals[_topic(one)].append(one)
    changes = [
        Change(whole_row(ours.table, one.row, one.cells), None)
        for key, one in ours.rows.items()
        if key in removed
    ]
    conflicts = []
    for one in added:
        cells = _carried(one, theirs.table, ours.table)
        cells.setdefault(MARKED_BY, marker)
        if found := [rival for rival in rivals.get(_topic(one), ()) if _overlap(one, rival)]:
            if _adds_nothing(one, found[0]):
                continue
            cells["action"] = f"{PROPOSED} {cells['action']}"
            conflicts.append(
                f"{_about(one)}: {_told(found[0], 'this folder')}, and {_told(one, marker)}."
            )
        changes.append(Change(None, cells))
    for key, one in gone.items():
        if (
            key not in ours.rows
            and _topic(one) not in topics
            and (found := rivals.get(_topic(one), []))
        ):
            kept = _told(found[0], "this folder")
            conflicts.append(f"{_about(one)}: {kept}, which stays. {marker} deleted it.")
    return changes, conflicts


def _overlap(one: Entry, other: Entry) -> bool:
    """Whether two rows on one topic reach the same student."""
    if not (one.decision and other.decision):
        return True
    is_shared = one.decision.shared or other.decision.shared
    return is_shared or one.decision.student == other.decision.student


def _adds_nothing(one: Entry, rival: Entry) -> bool:
    if not (one.decision and rival.decision):
        return False
    kept = rival.decision
    alike = replace(
        one.decision, student=kept.student, checked=kept.checked, together=kept.together
    )
    return one.decision.action == "done" or alike == kept


def _duplicate_items(changes: list[Change], ours: Version) -> list[str]:
    """Two markers may each write an item for one fault, and give it different points."""
    known = {one.item.reason.casefold(): one.item.id for one in ours.rows.values() if one.item}
    new = (one for _, one in changes if one and split_action(one["action"]).defines_item)
    return [
        f"Two rubric items say {one['reason']!r}. Check that they cost the same."
        for one in new
        if known.get(one["reason"].casefold(), one["criterion"]) != one["criterion"]
    ]


def _items_brought_back(added: list[Entry], ours: Version, theirs: Version) -> list[Entry]:
    """Those that the marker has applied, and that were deleted here in the meantime."""
    used = {one.decision.item for one in added if one.decision}
    defined = {_topic(one) for one in [*ours.rows.values(), *added] if one.item}
    return [one for one in theirs.rows.values() if one.item and _topic(one) in used - defined]


def _carried(entry: Entry, source: Table, target: Table) -> dict[str, str]:
    """A private note comes along if the target has a column of that name."""
    cells = {}
    for name, text in whole_row(source, entry.row, entry.cells).items():
        if not name.startswith("#"):
            cells[name] = text
        elif (column := target.column(source.header[int(name[1:])])) is not None:
            cells[f"#{column}"] = text
    return cells


def _about(entry: Entry) -> str:
    return entry.student or f"the item {entry.cells['criterion']}"


def _told(entry: Entry, otherwise: str) -> str:
    cells = entry.cells
    said = " ".join(
        filter(None, (cells[name] for name in ("action", "criterion", "points", "when")))
    )
    reason = f" ({shorten(one_line(cells['reason']), 80)})" if cells["reason"] else ""
    return f"{cells[MARKED_BY] or otherwise} has {said}{reason}"
