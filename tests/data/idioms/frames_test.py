"""Model-written idioms with pandas. Those named `fails` fail under plain pytest too."""

import datetime
from unittest import mock

import frames_work as work
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_index_equal, assert_series_equal

DAYS = pd.date_range("2031-03-29", periods=3)
COLUMNS = {
    "whole": [1, 2, 3],
    "real": np.array([0.5, np.nan, -np.inf], "float32"),
    "flags": [True, False, True],
    "words": ["é", None, ""],
    "strings": pd.array(["a", None, "c"], "string"),
    "objects": [[1], datetime.date(2031, 1, 1), None],
    "nullable": pd.array([1, None, 3], "Int64"),
    "maybe": pd.array([True, None, False], "boolean"),
    "kinds": pd.Categorical(["b", None, "a"], ["b", "a", "c"], ordered=True),
    "bins": pd.cut([1, 5, 9], 2),
    "days": DAYS,
    "zoned": DAYS.tz_localize("Europe/Helsinki"),
    "utc": DAYS.tz_localize("UTC"),
    "spans": DAYS - DAYS[0],
    "months": DAYS.to_period("M"),
}
TABLE = pd.DataFrame(COLUMNS)
FRAMES = {
    "every kind": TABLE,
    "empty": pd.DataFrame(),
    "no rows": TABLE[:0],
    "levels": TABLE.set_index(["kinds", "whole"]),
    "by date": TABLE.set_index(DAYS),
    "transposed": TABLE[["whole", "words"]].T,
    "namesakes": TABLE[["whole", "whole"]].set_axis([7, 7, 7]),
    "levels of columns": TABLE.groupby("flags")[["whole"]].agg(["min", "max"]),
}


@pytest.mark.parametrize("name", FRAMES)
def test_a_frame(name):
    frame = FRAMES[name]
    assert_frame_equal(work.copied(frame), frame, check_exact=True, check_index_type=True)
    assert work.same(frame) is frame


def test_series_indexes_arrays_and_cells():
    for name in COLUMNS:
        assert_series_equal(work.copied(TABLE[name]), TABLE[name])
        assert_index_equal(work.copied(pd.Index(TABLE[name])), pd.Index(TABLE[name]))
        assert repr(work.copied(TABLE[name].array)) == repr(TABLE[name].array)
        assert repr(work.copied(TABLE[name].to_numpy())) == repr(TABLE[name].to_numpy())
        assert repr(work.copied(list(TABLE[name]))) == repr(list(TABLE[name]))
    assert work.copied([pd.NA, pd.NaT])[1] is pd.NaT


def test_changes_in_place_show():
    table, series = pd.DataFrame({"a": [1, 2]}), pd.Series([1, 2], name="n")
    work.add_total(table)
    work.double(series)
    assert table.to_dict("index") == {1: {"a": 9, "total": 2}, 0: {"a": 2, "total": 3}}
    assert (list(table.index), list(series), series.name) == ([1, 0], [2, 4], "n")


def test_fails_where_the_argument_must_be_left_alone():
    before = (table := pd.DataFrame({"a": [1, 2]})).copy()
    work.add_total(table)
    assert_frame_equal(table, before)


def test_the_librarys_other_objects_stay_in_the_sandbox():
    table = pd.DataFrame({"kind": list("aab")})
    assert work.sizes(table).to_dict() == work.grouped(table).size().to_dict() == {"a": 2, "b": 1}


def test_only_the_students_calls_are_counted(tmp_path):
    (tmp_path / "a.csv").write_text("a\n1\n")
    with mock.patch("frames_work.pd.read_csv", wraps=pd.read_csv) as read:
        assert work.load(tmp_path / "a.csv").shape == (1, 1)
    with mock.patch("pandas.Series", wraps=pd.Series) as series:
        assert work.made().name == "n"
    assert (read.call_count, series.call_count) == (1, 1)
    with mock.patch("frames_work.np.eye", wraps=np.eye) as eye:
        assert work.unit().tolist() == [[0, 1], [1, 0]]
    eye.assert_called_once_with(2, dtype=int)
