"""Read a CSV or TSV file however a person or a spreadsheet saved it, and write one alike."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.text.decoding import encoding_of

MOST_BYTES = 50 * 2**20
SEPARATORS = ",;\t|"
_MOST_ROWS_ABOVE = 50
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Row(NamedTuple):
    line: int  # where it starts in the file, counted from 1
    cells: list[str]  # untrimmed, and padded to the header's length
    text: str = ""  # as it was written, with its line end

    def cell(self, column: int | None) -> str:
        """Trimmed, and empty where there is no such column."""
        return "" if column is None else self.cells[column].strip()


class Layout(NamedTuple):
    encoding: str = "utf-8"
    bom: bytes = b""
    separator: str = ","
    line_end: str = "\r\n"
    quote_all: bool = False
    above: str = ""  # the text before the header: a sep= line, titles, empty rows

    def lines(self, rows: Iterable[Sequence[str]]) -> str:
        text = io.StringIO()
        csv.writer(
            text,
            delimiter=self.separator,
            lineterminator=self.line_end,
            quoting=csv.QUOTE_ALL if self.quote_all else csv.QUOTE_MINIMAL,
        ).writerows(rows)
        return text.getvalue()

    def decode(self, data: bytes) -> str:
        """A whole file's text, which `encode` turns back into the same bytes."""
        errors = "surrogateescape" if self.encoding in ("utf-8", "cp1252") else "replace"
        return data[len(self.bom) :].decode(self.encoding, errors)

    def encode(self, text: str) -> bytes:
        # Bytes that were not valid when read go back as they came.
        return b"".join(self._pieces(text))

    def file(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
        """A whole file in this layout."""
        return self.bom + self.encode(self.above + self.lines([header]) + self.lines(rows))

    def _pieces(self, text: str) -> Iterator[bytes]:
        for number, piece in enumerate(re.split("([\udc80-\udcff]+)", text)):
            yield piece.encode(self.encoding, "surrogateescape" if number % 2 else "replace")


class Table(NamedTuple):
    path: Path
    header: list[str]  # as written
    rows: list[Row]  # below the header, without the empty ones
    layout: Layout
    header_line: int = 1

    def columns(self, name: str) -> list[int]:
        return [at for at, cell in enumerate(self.header) if header_key(cell) == header_key(name)]

    def column(self, *names: str) -> int | None:
        """The column with the first of these names that the header has."""
        return next((at for name in names for at in self.columns(name)), None)


def header_key(name: str) -> str:
    """Equal whatever the letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def read_table(path: Path, headers: Collection[str]) -> Table:
    """The header is the first row with the most of the names in `headers`."""
    return parse_table(path, read_bytes(path), headers)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a CSV file.") from None
    if data.startswith(_WORKBOOKS):
        raise InputError(
            f"{path} is a workbook (such as .xlsx) or a zip, not a text table. "
            'Open it in a spreadsheet and save it as "CSV UTF-8".'
        )
    if len(data) > MOST_BYTES:
        raise InputError(
            f"{path} is over {MOST_BYTES // 2**20} MB, too large for a class list. "
            "Check that it is the right file, or remove the columns that are not needed."
        )
    return data


def parse_table(path: Path, data: bytes, headers: Collection[str]) -> Table:
    text, encoding, bom = _decoded(data)
    if "\0" in text:
        raise InputError(f'{path} is not a text table. Save it as "CSV UTF-8".')
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    lines = io.StringIO(text, newline="").readlines()
    declared = _SEP_LINE.match(text)
    separator, header = _find_header(path, lines, headers, declared[1] if declared else "")
    ending = re.search(r"(\r\n?|\n)\Z", header.text)
    layout = Layout(
        encoding,
        bom,
        separator,
        ending[0] if ending else "\r\n",
        quote_all=header.text.count('"') >= 2 * len(header.cells),
        above="".join(lines[: header.line - 1]),
    )
    below = (row for row in _rows(lines, separator) if row.line > header.line)
    rows = [row for row in below if "".join(row.cells).strip()]
    for row in rows:
        row.cells.extend([""] * (len(header.cells) - len(row.cells)))
    if rows:
        _refuse_open_quote(path, rows[-1], separator)
    return Table(path, header.cells, rows, layout, header.line)


def _decoded(data: bytes) -> tuple[str, str, bytes]:
    """The text with its own line ends, its encoding and its byte-order mark."""
    encoding, bom, _ = encoding_of(data)
    text = Layout(encoding, bom).decode(data)
    return text.lstrip("\ufeff").removesuffix("\x1a"), encoding, bom


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    for cells in reader:
        yield Row(start + 1, cells, "".join(lines[start : reader.line_num]))
        start = reader.line_num


def _find_header(
    path: Path, lines: list[str], headers: Collection[str], declared: str
) -> tuple[str, Row]:
    known = set(map(header_key, headers))

    def hits(row: Row) -> int:
        return len(known.intersection(map(header_key, row.cells)))

    candidates = [
        (separator, row)
        for separator in declared + SEPARATORS
        for row in islice(_rows(lines, separator), _MOST_ROWS_ABOVE)
    ]
    best = max(
        candidates, key=lambda one: (hits(one[1]), -one[1].line, len(one[1].cells)), default=None
    )
    if best is None or not hits(best[1]):
        names = ", ".join(f'"{name}"' for name in islice(headers, 8))
        raise InputError(f"{path} has no header row. It needs one with columns such as {names}.")
    return best


def _refuse_open_quote(path: Path, last: Row, separator: str) -> None:
    """A quote that is never closed would silently swallow every row after it."""
    lines = [*io.StringIO(last.text, newline=""), "\n", "end"]
    if len(list(_rows(lines, separator))) == 1:
        raise InputError(
            f'{path}, line {last.line}: a cell opens with " and is never closed. '
            "Close the quote or remove it."
        )
