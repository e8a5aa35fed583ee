"""A table is read however it was saved, and can be written back alike."""

import pytest

from grader.errors import InputError
from grader.text import tables

TEXT = 'ID|Full name\n0042|"Zoë\nA"\n7|Bo\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    ("separator", "line_end", "above"),
    [(",", "\n", ""), (";", "\r\n", "sep=;\n"), ("\t", "\r", "Week 3, section 2\n\n")],
)
def test_round_trip(tmp_path, encoding, separator, line_end, above):
    data = (above + TEXT).replace("|", separator).replace("\n", line_end).encode(encoding)
    (tmp_path / "table.csv").write_bytes(data)
    table = tables.read_table(tmp_path / "table.csv", ["id", "full_name"])
    first = above.count("\n") + 2
    assert [(row.line, row.cell(table.column("id"))) for row in table.rows] == [
        (first, "0042"),
        (first + 2, "7"),
    ]
    assert table.rows[0].cells[1] == f"Zoë{line_end}A"
    assert table.layout.file(table.header, [row.cells for row in table.rows]) == data


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"", "no header row"), (b"a,b\n1,2\n", "no header row"), (b"id\n" * 99, "too large")],
)
def test_refusals(tmp_path, monkeypatch, data, message):
    monkeypatch.setattr(tables, "MOST_BYTES", 200)
    (tmp_path / "table.csv").write_bytes(data)
    with pytest.raises(InputError, match=message):
        tables.read_table(tmp_path / "table.csv", ["id"])
