"""Every student in a class is found once, under an id of their own."""

import os
import sys
import zipfile

import pytest
from intake.handing_in import CLEAN, under, write_files, zipped

from grader.errors import InputError
from grader.intake import find_entries, fingerprint, take_in

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs unrestricted file names")
CLASS = under("s1", CLEAN) | {
    "s2.ZIP": zipped(CLEAN),
    "S3.py": b"",
    "s4.zip": b"damaged",
    "s5.rar": b"Rar!",
    "roster.csv": b"",
    ".DS_Store": b"",
    "__MACOSX/._s1": b"",
}


def ids(source):
    return [entry.id for entry in find_entries(source)[0]]


@pytest.mark.parametrize("packing", ["folder", "zip", "zip of the folder"])
def test_a_class_reads_the_same_however_it_is_packed(tmp_path, two_files, packing):
    source = folder = write_files(tmp_path / "class", CLASS)
    if packing != "folder":
        source = tmp_path / "download.zip"
        source.write_bytes(zipped(CLASS if packing == "zip" else under("week 3", CLASS)))
    entries, ignored = find_entries(source)
    assert [entry.id for entry in entries] == ["s1", "s2", "S3", "s4", "s5.rar"]
    assert ignored == ["roster.csv was ignored: it is not a student's work."]
    taken = [take_in(entry, two_files) for entry in entries]
    assert [submission.files == CLEAN for submission in taken] == [True, True, False, False, False]
    assert taken == [take_in(entry, two_files) for entry in find_entries(folder)[0]]
    assert list(map(fingerprint, entries)) == list(map(fingerprint, find_entries(folder)[0]))


def test_a_zipped_class_keeps_empty_folders_and_follows_no_path_out(tmp_path, two_files):
    files = {"s1/": b"", "../s2/a.py": b"", "s3/../s1/a.py": b""} | under("s:%3A", CLEAN)
    (tmp_path / "class.zip").write_bytes(zipped(files))
    (empty, climbing, odd), ignored = find_entries(tmp_path / "class.zip")
    assert take_in(empty, two_files).empty
    assert take_in(climbing, two_files).files == {}
    assert take_in(odd, two_files).files == CLEAN
    assert ignored == ["../s2/a.py was ignored: it leads out of the zip."]


def test_a_zipped_class_of_one_is_not_unwrapped(tmp_path):
    (tmp_path / "class.zip").write_bytes(zipped(under("s1", CLEAN)))
    assert ids(tmp_path / "class.zip") == ["s1"]


@linux_only
def test_colliding_names_keep_every_student(tmp_path):
    write_files(tmp_path, {"S/a.py": b"", "s/a.py": b"", "s.zip": b"", "s~2.py": b""})
    found = {entry.path.name: entry.id for entry in find_entries(tmp_path)[0]}
    assert found == {"S": "S", "s": "s~3", "s.zip": "s.zip", "s~2.py": "s~2"}


@linux_only
def test_odd_names_give_printable_distinct_ids(tmp_path):
    names = [os.fsdecode(b"z\xeb"), os.fsdecode(b"z\xe9"), "z%E9", "a\x1b[2J\n", "<b>"]
    names += ["x" * 254 + "1", "x" * 254 + "2"]
    write_files(tmp_path, {f"{name}/a.py": b"" for name in names})
    found = ids(tmp_path)
    assert len(set(found)) == len(names)
    assert {"z%EB", "a%1B[2J%0A", "<b>"} <= set(found)
    assert all(name.isprintable() and len(name.encode()) < 240 for name in found)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("absent", "does not exist"),
        ("litter", "holds no submissions"),
        ("one.py", "neither a folder nor a zip"),
        ("bad.zip", "damaged"),
    ],
)
def test_a_source_without_a_class_is_an_input_error(tmp_path, name, words):
    write_files(tmp_path, {"litter/.DS_Store": b"", "one.py": b"", "bad.zip": b"PK"})
    with pytest.raises(InputError, match=words):
        find_entries(tmp_path / name)


@pytest.mark.parametrize(
    ("junk", "ids"), [(["al/", "al/.DS_Store"], ["al", "bo"]), (["al/.DS_Store"], ["ann", "cy"])]
)
def test_a_listed_folder_of_junk_is_a_student_who_handed_in_nothing(tmp_path, junk, ids):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name in (*junk, "bo/ann.py", "bo/cy.py"):
            archive.writestr(name, "")
    assert [entry.id for entry in find_entries(tmp_path / "class.zip")[0]] == ids
