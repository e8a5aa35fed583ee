"""Give every student rows to fill in. The sheet is only ever added to."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.review.decisions import COLUMNS, Rules
from grader.review.editing import NEW_SHEET, cells_for, is_open_elsewhere, sheet_lock
from grader.review.ids import TypedIds
from grader.review.sheet import open_sheet, rows_of
from grader.submission import Student
from grader.text.tables import Layout, Table, header_key
from grader.text.wording import counted


def add_blank_rows(
    path: Path, rules: Rules, students: Sequence[Student], to_mark: set[str]
) -> list[str]:
    """Return a warning if the rows had to wait."""
    with sheet_lock(path):
        return _add(path, rules, students, to_mark)


def _add(path: Path, rules: Rules, students: Sequence[Student], to_mark: set[str]) -> list[str]:
    table = open_sheet(path)
    layout = table.layout if table else NEW_SHEET
    header = table.header if table else list(COLUMNS)
    rows = [
        [cells.get(header_key(column), "") for column in header]
        for cells in _lacking(table, layout, rules, students, to_mark)
    ]
    if not rows:
        return []
    try:
        if table is None:
            _append(path, layout.file(header, rows))
            return []
        if not is_open_elsewhere(path):
            _append(path, layout.encode(_closing(path, layout) + layout.lines(rows)))
            return []
    except PermissionError:
        pass
    return [
        f"{path.name} is open in a spreadsheet or read-only, so it still lacks "
        f"{counted(len(rows), 'new row')}. Close it and run `grader report`."
    ]


def _lacking(
    table: Table | None,
    layout: Layout,
    rules: Rules,
    students: Sequence[Student],
    to_mark: set[str],
) -> Iterator[dict[str, str]]:
    ids = TypedIds(student.id for student in students)
    present: dict[str | None, set[str]] = {}
    for _, cells in rows_of(table) if table else ():
        marked = present.setdefault(ids.find(cells["id"]), set())
        if header_key(cells["action"]) == "mark":
            marked.update(
                map(str.casefold, [cells["criterion"]] if cells["criterion"] else rules.manual)
            )
    for student in students:
        who = cells_for(student.id, student.identity.name, layout.encoding)
        for criterion in rules.manual if student.id in to_mark else ():
            if criterion.casefold() not in present.get(student.id, ()):
                yield who | {"action": "mark", "criterion": criterion}
        if student.id not in present:
            yield who | {"action": "deduct"}


def _closing(path: Path, layout: Layout) -> str:
    """The line end that the last row may lack."""
    is_closed = path.read_bytes().endswith((layout.encode("\n"), layout.encode("\r")))
    return "" if is_closed else layout.line_end


def _append(path: Path, data: bytes) -> None:
    with path.open("ab", buffering=0) as file:
        size = file.tell()
        try:
            while data:
                data = data[file.write(data) :]
        except OSError:  # a full disk must not leave half a row
            file.truncate(size)
            raise
