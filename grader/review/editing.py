"""Change single rows of the review sheet as it is on disk now, and no other byte."""

import contextlib
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.review.decisions import ALL_COLUMNS, COLUMNS, PRIVATE_FOLDER
from grader.review.ids import id_cell
from grader.review.rows import Cells, is_blank
from grader.review.sheet import Sheet, rows_of, with_sound_header
from grader.text.files import write_whole
from grader.text.tables import Layout, Row, Table, header_key, parse_table, read_bytes
from grader.text.wording import one_line

NEW_SHEET = Layout(bom=b"\xef\xbb\xbf")  # without the mark, Excel garbles accents
CHANGED = (
    "That was changed elsewhere in the meantime, so nothing was saved. Look at it, and try again."
)
_FORMULA_START = re.compile(r'(?:^|(?<=[;,]))(?=[ "]*[-=+@\uff0d\uff1d\uff0b\uff20])')


class SheetChanged(InputError):
    def __init__(self) -> None:
        super().__init__(CHANGED)


class Change(NamedTuple):
    """Without `old` a row is added, and without `new` one is removed.

    A column of the instructor's own is named by its number, as in "#12".
    """

    old: Cells | None
    new: Cells | None


class Saved(NamedTuple):
    data: bytes
    table: Table
    sheet: Sheet
    undo: list[Change]


@contextlib.contextmanager
def sheet_lock(path: Path) -> Iterator[None]:
    """Held only while the file is written, so that marking goes on during a run."""
    from filelock import FileLock, Timeout

    folder = path.with_name(PRIVATE_FOLDER)
    folder.mkdir(exist_ok=True)
    try:
        with FileLock(folder / "sheet.lock", timeout=20):
            yield
    except Timeout:
        raise InputError(f"Another command is writing to {path}. Try again.") from None


def is_open_elsewhere(path: Path) -> bool:
    """By the lock files of LibreOffice and Excel. Saving from there would drop our rows."""
    return any(path.with_name(name).exists() for name in (f".~lock.{path.name}#", f"~${path.name}"))


def sheet_bytes(path: Path) -> bytes:
    return read_bytes(path) if path.exists() else b""


def table_of(path: Path, data: bytes) -> Table:
    return with_sound_header(parse_table(path, data or NEW_SHEET.file(COLUMNS, []), COLUMNS))


def whole_row(table: Table, row: Row, cells: Cells) -> dict[str, str]:
    """The cells that are not empty, with the instructor's own, which an undo must bring back."""
    own = {f"#{at}": _valid(row.cell(at)) for at in _own_columns(table)}
    return {name: text for name, text in {**cells, **own}.items() if text}


def save(
    path: Path,
    changes: Sequence[Change],
    read: Callable[[Table], Sheet],
    known: Saved | None = None,
) -> Saved:
    """All the changes or none. `known` is the sheet as it was last read, which saves time."""
    with sheet_lock(path):
        if is_open_elsewhere(path):
            raise InputError(
                f"{path.name} is open in a spreadsheet, which would overwrite this when it is "
                "saved there. Nothing was saved. Close it, and try again."
            )
        data = sheet_bytes(path)
        if known is None or known.data != data:
            known = Saved(data, table := table_of(path, data), read(table), [])
        edited = _edited(known.table, data or NEW_SHEET.file(COLUMNS, []), changes)
        sheet = read(table := table_of(path, edited))
        _refuse_new_faults(known.sheet, sheet)
        if sheet_bytes(path) != data:  # an editor takes no lock
            raise SheetChanged
        write_whole(path.resolve(), edited, durable=True)
    return Saved(edited, table, sheet, [Change(new, old) for old, new in reversed(changes)])


def _edited(table: Table, data: bytes, changes: Sequence[Change]) -> bytes:
    layout = table.layout
    text = layout.decode(data).removesuffix("\x1a")
    lines = io.StringIO(text if text.endswith(("\n", "\r")) else text + layout.line_end, newline="")
    pieces = lines.readlines()
    header = _widened(table, pieces, [change.new for change in changes if change.new])
    below: dict[int, str] = {}  # new rows, by the line that they follow
    rows = _by_student(table, changes)
    for old, new in changes:
        written = layout.lines([_cells_of(header, new)]) if new else ""
        theirs = rows[_student_key(old or new or {})]
        if found := _row_to_replace(table, theirs, old, new):
            theirs.remove(found)
            span = slice(found[0].line - 1, _last_line(found[0]))
            pieces[span] = [written] + [""] * (len(pieces[span]) - 1)
        else:
            line = _last_line(theirs[-1][0]) if theirs else len(pieces)
            below[line] = below.get(line, "") + written
    text = "".join(piece + below.get(number, "") for number, piece in enumerate(pieces, 1))
    if not _can_hold(layout, text):
        layout = NEW_SHEET
    return layout.bom + layout.encode(text)


def _by_student(table: Table, changes: Sequence[Change]) -> dict[str, list[tuple[Row, Cells]]]:
    rows: dict[str, list[tuple[Row, Cells]]] = {
        _student_key(old or new or {}): [] for old, new in changes
    }
    column = table.column("id")
    theirs = [row for row in table.rows if _valid(row.cell(column)) in rows]
    for row, cells in rows_of(table._replace(rows=theirs)):
        rows[_student_key(cells)].append((row, cells))
    return rows


def _student_key(cells: Cells) -> str:
    return cells.get("id", "")


def _row_to_replace(
    table: Table, rows: list[tuple[Row, Cells]], old: Cells | None, new: Cells | None
) -> tuple[Row, Cells] | None:
    """A new decision takes the place of the blank row that was waiting for it."""
    if old:
        if found := next((one for one in rows if whole_row(table, *one) == old), None):
            return found
        raise SheetChanged
    for row, cells in rows:
        is_alike = all(cells[key] == (new or {}).get(key, "") for key in ("action", "criterion"))
        has_notes = any(map(row.cell, _own_columns(table)))
        if is_alike and cells["action"] == "mark" and is_blank(cells) and not has_notes:
            return row, cells
    return None


def _widened(table: Table, lines: list[str], new: list[Cells]) -> list[str]:
    """The header, with any column that the new rows need."""
    lacking = [
        name
        for name in ALL_COLUMNS
        if table.column(name) is None and any(one.get(name) for one in new)
    ]
    if lacking:
        width = len(table.header)
        if long := [row.line for row in table.rows if any(map(str.strip, row.cells[width:]))]:
            raise InputError(
                f"Line {long[0]} of {table.path.name} has more cells than the header, so nothing "
                "was saved. Put quotes around its text in an editor."
            )
        # A cell of the header may hold a line break.
        last = table.header_line - 1 + sum(cell.count("\n") for cell in table.header)
        names = table.layout.separator.join(["", *lacking])
        lines[last] = lines[last].rstrip("\r\n") + names + table.layout.line_end
    return [*table.header, *lacking]


def _cells_of(header: list[str], row: Mapping[str, str]) -> list[str]:
    names = {header_key(name): name for name in ALL_COLUMNS}
    keys = [names.get(header_key(cell), f"#{at}") for at, cell in enumerate(header)]
    # A space keeps a spreadsheet from reading "-2 for this" as a formula, and is not read back.
    return [
        f" {text}" if key != "points" and text.startswith(tuple("=+-@")) else text
        for key in keys
        for text in [row.get(key, "")]
    ]


def _own_columns(table: Table) -> list[int]:
    known = set(map(header_key, ALL_COLUMNS))
    return [at for at, cell in enumerate(table.header) if header_key(cell) not in known]


def _last_line(row: Row) -> int:
    return row.line - 1 + len(io.StringIO(row.text, newline="").readlines())


def _can_hold(layout: Layout, text: str) -> bool:
    try:
        re.sub("[\udc80-\udcff]", "", text).encode(layout.encoding)
    except UnicodeEncodeError:
        return False
    return True


def _valid(cell: str) -> str:
    return cell.encode(errors="replace").decode()


def _refuse_new_faults(before: Sheet, after: Sheet) -> None:
    """Rows that were faulty already are no reason to refuse others."""
    faulty = [one.cells for one in before.entries if one.faults]
    for one in after.entries:
        if one.faults and one.cells not in faulty:
            raise (
                SheetChanged if one.is_repeat else InputError(f"Not saved: {' '.join(one.faults)}")
            )


def cells_for(student: str, name: str, encoding: str = "utf-8") -> dict[str, str]:
    """Those that say whose row it is."""
    return {"id": id_cell(student, encoding), "name": _FORMULA_START.sub("'", one_line(name))}
