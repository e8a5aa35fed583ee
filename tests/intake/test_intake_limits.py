"""Damaged, oversized and odd submissions get a clear message, and nothing outside is read."""

import os
import stat
import struct
import tracemalloc
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from intake.handing_in import CLEAN, FIRST, SECOND, under, write_files, zipped

from grader.intake import fingerprint, limits, take_in
from grader.submission import Entry

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")
quick = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def said(submission):
    return " ".join(problem.message for problem in submission.problems)


def patch_index(archive, offset, value):
    """Overwrite part of the first entry in a zip's index."""
    at = archive.index(b"PK\x01\x02") + offset
    return archive[:at] + value + archive[at + len(value) :]


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("s.zip", zipped(CLEAN)[:-30], "damaged"),
        ("s.zip", b"", "damaged"),
        ("s.zip", patch_index(zipped(CLEAN), 16, b"\0\0\0\0"), "damaged"),
        ("s.zip", patch_index(zipped(CLEAN), 8, b"\1\0"), "password"),
        ("s.zip", zipped(CLEAN, zipfile.ZIP_BZIP2), "Deflate"),
        ("s.zip", b"Rar!\x1a\x07\x00", "RAR"),
        ("s.rar", b"Rar!\x1a\x07\x00", "Hand in a .zip"),
        ("s.7z", b"7z", "Hand in a .zip"),
        ("s.tar.gz", b"\x1f\x8b", "Hand in a .zip"),
        ("s.zip", zipped({"inner.zip": b"PK"}), "inner.zip is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_archive_says_why(hand_in_file, name, data, words):
    submission = hand_in_file(name, data)
    assert words in said(submission)
    assert not submission.empty


def test_a_rar_is_not_mistaken_for_the_one_file(hand_in_file, one_file):
    assert "Hand in a .zip" in said(hand_in_file("s.rar", b"Rar!", one_file))


@posix_only
def test_links_and_pipes_are_never_opened(tmp_path, two_files):
    outside = write_files(tmp_path / "outside", CLEAN)
    folder = write_files(tmp_path / "s", {})
    (folder / "pack").symlink_to(outside / "pack")
    (folder / "first_rule.py").symlink_to(outside / FIRST)
    os.mkfifo(folder / "second_rule.py")
    entry = Entry("s", folder)
    submission, before = take_in(entry, two_files), fingerprint(entry)
    assert submission.files == {}
    assert said(submission).count("link or a special file") == 2
    (outside / FIRST).write_text("changed")
    assert fingerprint(entry) == before


@posix_only
@pytest.mark.parametrize("name", ["s", "s.zip"])
def test_an_entry_that_is_itself_a_link_or_a_pipe_is_refused(tmp_path, two_files, name):
    (tmp_path / name).symlink_to(write_files(tmp_path / "other", CLEAN))
    os.mkfifo(tmp_path / f"pipe-{name}")
    for path in (tmp_path / name, tmp_path / f"pipe-{name}"):
        assert "link or a special file" in said(take_in(Entry("s", path), two_files))


def test_links_and_climbing_paths_in_a_zip_are_left_out(hand_in_file):
    link = zipfile.ZipInfo("helper.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    odd = {link: b"../other.py", "../up.py": b"", "a\\..\\..\\first_rule.py": b"X"}
    submission = hand_in_file("s.zip", zipped(CLEAN | odd))
    assert (submission.files, submission.problems) == (CLEAN, [])
    assert "leads out" in " ".join(submission.notes)


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_one_name_twice_in_a_zip_is_a_conflict(hand_in_file):
    twice = zipped(CLEAN | {zipfile.ZipInfo(FIRST): b"OTHER = 1\n"})
    assert "2 different files" in said(hand_in_file("s.zip", twice))


def test_a_huge_file_costs_only_itself(hand_in):
    huge = b"#" * (limits.MAX_FILE_BYTES + 1)
    beside = hand_in(CLEAN | {"film.mov": huge})
    assert (beside.files, beside.problems) == (CLEAN, [])
    assert "larger than 4 MB" in said(hand_in(CLEAN | {FIRST: huge}))


def test_a_zip_that_understates_a_size_is_not_inflated(hand_in_file):
    bomb = zipped({FIRST: b"#" * 30_000_000, SECOND: b""})
    tracemalloc.start()
    try:
        submission = hand_in_file("s.zip", patch_index(bomb, 24, struct.pack("<I", 10)))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "damaged" in said(submission)
    assert peak < 5_000_000


def test_bulk_does_not_crowd_out_source(hand_in_file, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STAGED_BYTES", limits.MAX_FILE_BYTES)
    bulk = {f"a{number}.bin": bytes(limits.MAX_FILE_BYTES) for number in range(17)}
    submission = hand_in_file("s.zip", zipped(bulk | CLEAN))
    assert submission.problems == []
    assert set(submission.files) == {FIRST, SECOND, "a0.bin"}
    assert "larger than 64 MB" in " ".join(submission.notes)


def test_too_many_files_are_refused_but_tools_files_do_not_count(hand_in, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 20)
    many = {f"{number}.txt": b"" for number in range(100)}
    assert "more than 20 files" in said(hand_in(CLEAN | many))
    tools = under(".git", many) | under("env/lib", many) | {"env/pyvenv.cfg": b""}
    assert hand_in(CLEAN | tools).files == CLEAN


def test_a_zip_with_an_enormous_index_is_refused(hand_in_file):
    names = {f"{number}{'x' * 60_000}": b"" for number in range(150)}
    assert "lists too many files" in said(hand_in_file("s.zip", zipped(names)))


def test_nesting_is_limited(hand_in):
    assert "nested more than 40" in said(hand_in(under("/".join("a" * 45), CLEAN)))
    files = CLEAN
    for _ in range(limits.MAX_ZIP_DEPTH):
        files = {"again.zip": zipped(files)}
    assert hand_in(files).files == CLEAN
    assert "nested more than 3" in said(hand_in({"again.zip": zipped(files)}))


def test_too_many_zips_are_refused(hand_in):
    zips = {f"{number}.zip": zipped({}) for number in range(limits.MAX_ZIPS + 1)}
    assert "more than 20 zips" in said(hand_in(zips))


def test_taking_in_changes_nothing(tmp_path, two_files):
    folder = write_files(tmp_path / "s", {"a.zip": zipped(CLEAN), "conftest.py": b"\r\n"})
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert take_in(Entry("s", folder), two_files).files == CLEAN
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_the_fingerprint_follows_names_and_bytes_only(tmp_path):
    def of(name, files):
        return fingerprint(Entry(name, write_files(tmp_path / name, files)))

    clean = of("a", CLEAN)
    assert of("b", CLEAN | {"__pycache__/x.pyc": b"1"}) == clean
    assert of("c", CLEAN | {SECOND: b"SECOND = 3\n"}) != clean
    assert of("d", under("top", CLEAN)) != clean
    assert of("e", {"a.zip": zipped(CLEAN)}) != of("f", {"a.zip": zipped({FIRST: b""})})


@quick
@given(st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 255)), min_size=1, max_size=6))
def test_a_damaged_zip_gives_the_true_files_or_a_problem(hand_in_file, changes):
    data = bytearray(zipped({zipfile.ZipInfo(name): text for name, text in CLEAN.items()}))
    for position, byte in changes:
        data[position % len(data)] = byte
    submission = hand_in_file("s.zip", bytes(data))
    assert submission.problems or submission.files == CLEAN


NAMES = ["..", ".", "", "pack", "Pack", "rules", "a", "A", "a.py", "first_rule.py", "\x1b[2J", "C:"]


@quick
@given(st.lists(st.lists(st.sampled_from(NAMES), min_size=1, max_size=4), max_size=8))
def test_staged_paths_are_always_safe_to_write(hand_in_file, paths):
    odd = {"/".join(parts): b"X = 1\n" for parts in paths if parts[-1]}
    submission = hand_in_file("s.zip", zipped(odd | CLEAN))
    staged = [path.lower() for path in submission.files]
    assert len(set(staged)) == len(staged)
    for path in staged:
        assert {"", ".", ".."}.isdisjoint(path.split("/"))
        assert not any(other.startswith(f"{path}/") for other in staged)
    assert "".join([*staged, *submission.notes, said(submission)]).isprintable()
