"""A save changes its own rows of review.csv, and nothing else."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import InputError
from grader.review.decisions import Rules
from grader.review.editing import Change, save, sheet_bytes, table_of, whole_row
from grader.review.sheet import SheetReader, read_decisions

RULES = Rules(max_score=20, manual={"essay": 5}, files=("work.py",), deadline=None)
STUDENTS = ["ann", "zoë"]
OLD = (
    "Week 1;;;;\n"
    "Reason;ID;Action;Points;Mine\n"
    '"Two\nlines";ann;deduct;1,5;"a ""note"""\n'
    ";;;;\n"
    "Café;zoë;comment;;\n"
)
NEW = {"id": "ann", "action": "add", "points": "2", "reason": "Neat"}


def saved(path, *changes):
    return save(path, [Change(*one) for one in changes], SheetReader(RULES, STUDENTS).read)


def first_row(path):
    table = table_of(path, sheet_bytes(path))
    entry = SheetReader(RULES, STUDENTS).read(table).entries[0]
    return whole_row(table, entry.row, entry.cells)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "review.csv").write_text(OLD, "utf-8", newline="")
    return tmp_path / "review.csv"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_other_bytes_stay_and_an_undo_restores_them(path, encoding, line_end):
    before = OLD.replace("\n", line_end)
    path.write_bytes(before.encode(encoding))
    done = saved(path, (None, NEW))
    added = f"Neat;ann;add;2;{line_end}"
    assert path.read_bytes() == before.replace(f"{line_end};;;;", f"{line_end}{added};;;;").encode(
        encoding
    )
    saved(path, *done.undo)
    assert path.read_bytes() == before.encode(encoding)


def test_a_private_note_outlives_an_edit_and_an_undone_deletion(path):
    old = first_row(path)
    done = saved(path, (old, old | {"points": "3", "file": "work.py", "marked_by": "Kim"}))
    assert "Mine;file;marked_by\n" in path.read_text("utf-8")
    undo = saved(path, (done.undo[0].old, None)).undo
    saved(path, *undo)
    assert '3;"a ""note""";work.py;Kim' in path.read_text("utf-8")


def test_text_that_the_encoding_lacks_makes_the_sheet_utf_8(path):
    path.write_bytes(OLD.encode("cp1252"))
    saved(path, (None, NEW | {"reason": "李"}))
    assert [one.reason for one in read_decisions(path, RULES, STUDENTS)][1:] == ["李", "Café"]


def test_a_reason_is_no_formula(path):
    saved(path, (None, NEW | {"reason": "=1+1"}))
    assert "\n =1+1;" in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ((NEW, None), "changed elsewhere"),
        ((None, NEW | {"points": "lots"}), "plain number"),
        ((None, NEW | {"id": "bob"}), "no student"),
        ((None, {"id": "ann", "action": "apply", "criterion": "gone"}), "no rubric item"),
    ],
)
def test_all_of_a_save_is_refused_for_one_change(path, change, why):
    with pytest.raises(InputError, match=why):
        saved(path, (None, NEW | {"reason": "Sound"}), change)
    assert path.read_text("utf-8") == OLD


def test_a_faulty_row_stops_no_other_from_being_saved(path):
    path.write_text(f"{OLD}Oops;ann;deduct;many", "utf-8")
    sheet = saved(path, (None, NEW)).sheet
    assert (len(sheet.decisions), len(list(sheet.faults))) == (3, 1)


def test_nothing_is_saved_under_an_open_spreadsheet(path):
    path.with_name(".~lock.review.csv#").touch()
    with pytest.raises(InputError, match="open in a spreadsheet"):
        saved(path, (None, NEW))


REASONS = st.text('ab ,;"\n\t=-é李\x85\u2028', min_size=1, max_size=8).map(str.strip).filter(bool)


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from(STUDENTS), REASONS), max_size=4, unique=True))
def test_any_comments_are_read_back_and_undone(tmp_path_factory, comments):
    path = tmp_path_factory.mktemp("sheet") / "review.csv"
    path.write_text(OLD, "utf-8", newline="")
    rows = [{"id": id, "action": "comment", "reason": reason} for id, reason in comments]
    undos = [saved(path, (None, one)).undo for one in rows]
    found = {(one.student, one.reason) for one in read_decisions(path, RULES, STUDENTS)}
    assert found == {*comments, ("ann", "Two\nlines"), ("zoë", "Café")}
    for undo in undos:
        saved(path, *undo)
    assert path.read_bytes() == OLD.encode()
