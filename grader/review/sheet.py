"""Read the review sheet. It applies whole or not at all, and every fault is listed at once."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.errors import InputError
from grader.review.decisions import ALL_COLUMNS, COLUMNS, Decision, Rules
from grader.review.ids import TypedIds
from grader.review.items import Item, Items, listed_items
from grader.review.rows import Cells, is_blank, read_item, read_row, split_action
from grader.text.tables import Row, Table, header_key, read_table
from grader.text.wording import listed, near_miss

_NEEDED = ("id", "action", "points", "reason")


class Entry(NamedTuple):
    """One row that is not blank."""

    row: Row
    cells: Cells
    student: str = ""
    decision: Decision | None = None
    item: Item | None = None  # which the row defines, or proposes
    faults: tuple[str, ...] = ()
    is_repeat: bool = False  # of an earlier row

    @property
    def is_proposed(self) -> bool:
        return split_action(self.cells["action"]).is_proposed


class Sheet(NamedTuple):
    """All of it that can be read, faults or not."""

    entries: list[Entry]
    items: Items

    @property
    def decisions(self) -> list[Decision]:
        return [one.decision for one in self.entries if one.decision and not one.faults]

    @property
    def faults(self) -> Iterator[str]:
        for one in self.entries:
            who = f" ({one.cells['id']})" if one.cells["id"] else ""
            yield from (f"line {one.row.line}{who}: {fault}" for fault in one.faults)


def open_sheet(path: Path) -> Table | None:
    if not path.exists() or not path.stat().st_size:
        return None
    return with_sound_header(read_table(path, COLUMNS))


def with_sound_header(table: Table) -> Table:
    if faults := list(_header_faults(table)):
        raise _refusal(table.path, [f"line {table.header_line}: {fault}" for fault in faults])
    return table


def rows_of(table: Table) -> Iterator[tuple[Row, Cells]]:
    columns = {name: table.column(name) for name in ALL_COLUMNS}
    for row in table.rows:
        cells = {name: row.cell(column) for name, column in columns.items()}
        if not row.text.isascii() or "\r" in row.text.rstrip():
            cells = {name: _text(cell) for name, cell in cells.items()}
        if not all(header_key(cells[name]) == name for name in _NEEDED):  # a pasted header
            yield row, cells


def read_decisions(path: Path, rules: Rules, students: Iterable[str]) -> list[Decision]:
    sheet = SheetReader(rules, students).read(open_sheet(path))
    if faults := list(sheet.faults):
        raise _refusal(path, faults)
    return sheet.decisions


class _Read(NamedTuple):
    entry: Entry
    subject: object
    item: Item | None = None  # the one that its `criterion` named when it was read


class SheetReader:
    """Remembers the rows that it has read, so that reading the sheet again is quick."""

    def __init__(self, rules: Rules, students: Iterable[str]) -> None:
        self._rules, self._ids = rules, TypedIds(students)
        self._form: object = None
        self._cells: dict[str, Cells] = {}  # both by the row's text
        self._known: dict[str, _Read] = {}

    def read(self, table: Table | None) -> Sheet:
        items = listed_items(self._rules.items)
        if table is None:
            return Sheet([], items)
        rows, contested = self._rows(table), set()
        for row, cells in rows:
            if split_action(cells["action"]).defines_item:
                entry = self._read(table, row, cells, {}).entry
                if entry.item and entry.is_proposed:
                    contested.add(entry.item.id.casefold())
                elif entry.item:
                    items[entry.item.id.casefold()] = entry.item
        items |= {id: items[id]._replace(contested=True) for id in contested & items.keys()}
        entries, firsts = [], dict[object, int]()
        for row, cells in rows:
            entry, subject, _ = self._read(table, row, cells, items)
            if subject and (first := firsts.setdefault(subject, row.line)) != row.line:
                what = entry.decision.action if entry.decision else "item"
                repeat = f"line {first} already has this {what}. Remove one."
                entry = entry._replace(faults=(*entry.faults, repeat), is_repeat=True)
            if entry.faults or entry.decision or entry.item:
                entries.append(Entry(row, *entry[1:]))
        return Sheet(entries, items)

    def _rows(self, table: Table) -> list[tuple[Row, Cells]]:
        if (form := (table.header, table.layout.separator)) != self._form:
            self._form, self._cells, self._known = form, {}, {}
        new = [row for row in table.rows if row.text not in self._cells]
        self._cells |= {row.text: cells for row, cells in rows_of(table._replace(rows=new))}
        return [(row, self._cells[row.text]) for row in table.rows if row.text in self._cells]

    def _read(self, table: Table, row: Row, cells: Cells, items: Items) -> _Read:
        known, item = self._known.get(row.text), items.get(cells["criterion"].casefold())
        if not known or known.item != item:
            entry = self._entry(row, cells, items, list(_overflow(table, row)))
            known = self._known[row.text] = _Read(entry, _subject(entry), item)
        return known

    def _entry(self, row: Row, cells: Cells, items: Items, faults: list[str]) -> Entry:
        student, decision, item, own = "", None, None, list[str]()
        if split_action(cells["action"]).defines_item:
            item = read_item(cells, self._rules, own)
        elif not is_blank(cells):
            try:
                student = self._ids.require(cells["id"])
            except InputError as error:
                own.append(str(error))
            decision = read_row(student, cells, self._rules, own, items)
        return Entry(row, cells, student, decision, item, (*faults, *own))


def _subject(entry: Entry) -> object:
    """Equal for two rows of which the sheet may hold only one."""
    if entry.is_proposed:
        return None
    if entry.item:
        return entry.item.id.casefold()
    if not (decision := entry.decision) or not entry.student:
        return None
    return entry.student, decision.subject or replace(decision, alone=False, together=False)


def _overflow(table: Table, row: Row) -> Iterator[str]:
    if any(cell.strip() for cell in row.cells[len(table.header) :]):
        yield (
            "it has more cells than the header. "
            f'Put "quotes" around any text that holds {table.layout.separator!r}.'
        )


def _header_faults(table: Table) -> Iterator[str]:
    unknown = [cell for cell in table.header if header_key(cell) not in COLUMNS]
    for name in COLUMNS:
        count = len(table.columns(name))
        if count > 1:
            yield f"two columns are called `{name}`. Rename one."
        elif not count and name != "name" and (guess := near_miss(name, unknown, cutoff=0.85)):
            yield f"there is no column `{name}`. If {guess!r} is meant for it, correct it."
        elif not count and name in _NEEDED:
            yield f"there is no column `{name}`. The sheet needs {listed(_NEEDED)}."


def _text(cell: str) -> str:
    """Valid Unicode with plain line ends, whatever bytes the file held."""
    return cell.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")


def _refusal(path: Path, faults: list[str]) -> InputError:
    return InputError(
        f"{path} was not applied, and is as you left it. Fix this and run the command again:\n  "
        + "\n  ".join(faults)
    )
