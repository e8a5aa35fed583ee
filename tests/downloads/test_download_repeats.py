"""Work that was handed in twice, and Brightspace's ways to show a name."""

import pytest
from intake.handing_in import zipped

ROSTER = "Username,Last Name,First Name\n#mquill,Quill,Mara\n#ibrandt7,Brandt,Ivo\n"


def attempts(*works):
    return {
        f"61007-9 - Mara Quill - Mar {day}, 2031 907 PM/{name}": data
        for day, work in enumerate(works, 4)
        for name, data in work.items()
    }


@pytest.mark.parametrize(
    ("works", "day"),
    [
        ([{"hw.py": b"a"}, {"hw.py": b"a"}], 4),
        ([{"hw.py": b"b"}, {"hw.py": b"a"}, {"hw.py": b"c"}, {"hw.py": b"a"}], 5),
        ([{"hw.zip": zipped({"hw.py": b"a"})}, {"hw.py": b"a"}], 4),
        ([{"hw.py": b"a"}, {"hw.py": b"a "}], 5),
        ([{"hw.py": b"a"}, {"hw.py": b"a", "more.py": b"b"}], 5),
    ],
)
def test_the_same_bytes_count_from_their_first_time(find, works, day):
    hand_in = find(attempts(*works))["61007"].hand_in
    assert hand_in.time == f"2031-03-0{day}T21:07:00"
    assert f"Mar {3 + len(works)}," in hand_in.label


def test_the_same_bytes_without_canvass_flag(find):
    files = {"quillmara_4101_880012_hw.py": b"a", "quillmara_LATE_4101_880099_hw-1.py": b"a"}
    assert find(files | {"voss_4102_880013_hw.py": b"b"})["4101"].hand_in.late is False


@pytest.mark.parametrize(
    "names",
    [
        ("mquill Mara Quill", "ibrandt7 Ivo Brandt"),
        ("mquill Quill, Mara", "ibrandt7 Brandt, Ivo"),
        ("MQUILL Mara Quill", "IBRANDT7 Ivo Brandt"),
        ("Mara Quill (mquill)", "Ivo Brandt (ibrandt7)"),
        ("mquill - Mimi Quill", "ibrandt7 - Ivo Brandt"),
    ],
)
def test_a_login_beside_the_name(find, names):
    files = {f"{n}-9 - {name} - Mar 4, 2031 907 PM/hw.py": b"" for n, name in enumerate(names, 1)}
    found = find(files, ROSTER)
    logins = {id: student.identity.login for id, student in found.students.items()}
    assert logins == {"1": "mquill", "2": "ibrandt7"}


@pytest.mark.parametrize("name", ["van Dijk, Jan", "mara quill", "de la Cruz Ana"])
def test_a_name_in_lower_case_is_no_login(find, name):
    assert find({f"1-9 - {name} - Mar 4, 2031 907 PM/hw.py": b""})["1"].identity.name == name
