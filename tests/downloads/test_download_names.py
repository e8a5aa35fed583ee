from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.lms.systems import blackboard, brightspace, canvas, moodle
from grader.text.dates import parse_time

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
files = st.text("ab1_- ().é", min_size=1, max_size=12).map(lambda stem: f"{stem}.py")
people = st.sampled_from(["Mara Quill", "Zoë O'Neil-Ito", "Quill, Mara", "王 伟", "May March"])
numbers = st.integers(1000, 10**9)
times = st.datetimes(datetime(2020, 1, 1), datetime(2099, 1, 1))


@quick
@given(st.text("abzé3_", max_size=9), st.booleans(), numbers, numbers, files)
def test_canvas_names(name, late, user, attachment, file):
    upload = canvas.parse_name(f"{name}q{'_LATE' * late}_{user}_{attachment}_{file}")
    assert upload[:5] == (f"{name}q", str(user), late, attachment, file)


def test_a_canvas_group_may_end_in_a_number():
    assert canvas.parse_name("team_3_4107_880060_hw.py")[:2] == ("team_3", "4107")


@quick
@given(people, numbers, files)
def test_moodle_names(name, number, file):
    part = moodle.parse_name(f"{name}_{number}_assignsubmission_file_{file}")
    assert part[:4] == (name, str(number), "file", file)


@quick
@given(st.text("aL2_ ", min_size=1, max_size=9), times, files)
def test_blackboard_names(title, time, file):
    stored = blackboard.parse_name(f"{title}_m_q_attempt_{time:%Y-%m-%d-%H-%M-%S}_{file}")
    assert stored[:3] == (f"{title}_m_q", time.isoformat(timespec="seconds"), file)


@quick
@given(people, st.sampled_from([" - ", "_", " - _", "- "]), times, files)
def test_brightspace_names(name, gap, time, file):
    date = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
    part = brightspace.parse_name(f"61007-90412 - {name}{gap}{date} - {file}")
    assert (part.name, part.file) == (name, file)
    assert parse_time(part.date) == f"{time:%Y-%m-%dT%H:%M}:00"


@quick
@given(st.text("0123456789_- :.aMmrpPZ+\n", max_size=40))
def test_any_text_is_a_real_time_or_none(text):
    time = parse_time(f"2031-03-{text}")
    assert not time or datetime.fromisoformat(time).isoformat() == time


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Mar 4, 2031 1205 AM", "2031-03-04T00:05:00"),
        ("Mar 4, 2031 9_07\u202fp.m.", "2031-03-04T21:07:00"),
        ("mardi 4 février 2031 21h07", "2031-02-04T21:07:00"),
        ("4. März 2031 2107", "2031-03-04T21:07:00"),
        ("2031-03-04T21:07:55Z", "2031-03-04T21:07:55+00:00"),
        ("2031-03-04 21:07:55.120000000 -08:00", "2031-03-04T21:07:55-08:00"),
        ("03/04/2031 21:07", ""),
        ("4 March 2031", ""),
        ("Feb 30, 2031 907 PM", ""),
    ],
)
def test_written_times(text, time):
    assert parse_time(text) == time
