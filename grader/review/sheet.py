"""Read the review sheet. It applies whole or not at all, and every fault is listed at once."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.errors import InputError
from grader.review.decisions import COLUMNS, Decision, Rules
from grader.review.ids import TypedIds
from grader.review.rows import Cells, is_blank, read_row
from grader.text.tables import Row, Table, header_key, read_table
from grader.text.wording import listed, near_miss

_NEEDED = ("id", "action", "points", "reason")


def open_sheet(path: Path) -> Table | None:
    if not path.exists() or not path.stat().st_size:
        return None
    table = read_table(path, COLUMNS)
    if faults := list(_header_faults(table)):
        raise _refusal(path, [f"line {table.header_line}: {fault}" for fault in faults])
    return table


def rows_of(table: Table) -> Iterator[tuple[Row, Cells]]:
    columns = {name: table.column(name) for name in COLUMNS}
    for row in table.rows:
        cells = {name: _text(row.cell(column)) for name, column in columns.items()}
        if not all(header_key(cells[name]) == name for name in _NEEDED):  # a pasted header
            yield row, cells


def read_decisions(path: Path, rules: Rules, students: Iterable[str]) -> list[Decision]:
    table = open_sheet(path)
    if table is None:
        return []
    ids, lines, faults = TypedIds(students), dict[Decision, int](), list[str]()
    subjects: dict[object, int] = {}
    for row, cells in rows_of(table):
        found = list(_overflow(table, row))
        decision = None if is_blank(cells) else _decision(cells, ids, rules, found)
        if decision and decision.student:
            subject = (decision.student, decision.subject or decision)
            if (first := subjects.setdefault(subject, row.line)) != row.line:
                found.append(f"line {first} already has this {decision.action}. Remove one.")
            lines[decision] = row.line
        who = f" ({cells['id']})" if cells["id"] else ""
        faults += [f"line {row.line}{who}: {fault}" for fault in found]
    if faults:
        raise _refusal(path, faults)
    return list(lines)


def _decision(cells: Cells, ids: TypedIds, rules: Rules, faults: list[str]) -> Decision | None:
    student = ""
    try:
        student = ids.require(cells["id"])
    except InputError as error:
        faults.append(str(error))
    return read_row(student, cells, rules, faults)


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
