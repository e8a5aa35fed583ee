"""Change some cells of a table, and not one other byte."""

import io
import re
from collections.abc import Iterable

from grader.text.tables import Layout, Row


def rewritten(
    data: bytes, layout: Layout, column: int, changes: Iterable[tuple[Row, str]]
) -> bytes:
    lines = _lines(layout.decode(data))
    for row, value in changes:
        span = slice(row.line - 1, row.line - 1 + len(_lines(row.text)))
        changed = _with_cell(row.text, column, value, layout)
        lines[span] = [changed] + [""] * (len(lines[span]) - 1)
    return layout.bom + layout.encode("".join(lines))


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _with_cell(text: str, column: int, value: str, layout: Layout) -> str:
    body = text.rstrip("\r\n")
    cells = _raw_cells(body, layout.separator)
    cells += [""] * (column + 1 - len(cells))
    like = [cells[column]] if cells[column] else filter(None, cells)  # an empty cell shows no style
    if layout.separator in value or all(cell.lstrip().startswith('"') for cell in like):
        value = f'"{value}"'
    cells[column] = value
    return layout.separator.join(cells) + text[len(body) :]


def _raw_cells(text: str, separator: str) -> list[str]:
    """Split as the csv module does, but keep each cell's quotes and spaces."""
    mark = re.escape(separator)
    return re.findall(f'((?: *"(?:[^"]|"")*")?[^{mark}]*){mark}', text + separator)
