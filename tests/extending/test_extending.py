"""A new kind of criterion, or a new LMS, needs its own code and one row, and nothing else."""

import json
import os
import shutil
import zipfile

import pytest
from harness import ROOT, build, grade_folder, run, settings, write_tree

SAMPLES = ROOT / "tests/data/extending"
SUITE = "from work import twice\n\ndef test_twice():\n    assert twice(2) == 4\n"
TIDY = "def twice(number):\n    return 2 * number\n"
UNTIDY = "def twice(zzyzx):\n    return 2 * zzyzx\n"
NEW_KIND = (
    '[[criteria]]\nid = "names"\nkind = "banned_words"\npoints = 5\nwords = "suites/list.txt"'
)


def add_row(table, opening, module, row):
    text = table.read_text("utf-8")
    assert text.count(opening) == 1
    added = f"from . import {module}\n\n{opening}\n    {module}.{row},"
    table.write_text(text.replace(opening, added), "utf-8")


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """The options that run a copy of the package, to which a kind and an LMS were added."""
    home = tmp_path_factory.mktemp("extended")
    package = shutil.copytree(ROOT / "grader", home / "grader")
    kinds, systems = package / "judge/criteria", package / "lms/systems"
    (kinds / "banned_words").mkdir()
    shutil.copy(SAMPLES / "banned_words.py", kinds / "banned_words/__init__.py")
    add_row(kinds / "__init__.py", "KINDS: tuple[Kind[Any], ...] = (", "banned_words", "KIND")
    shutil.copy(SAMPLES / "pigeonhole.py", systems)
    add_row(systems / "__init__.py", "SYSTEMS = (", "pigeonhole", "LMS")
    return {"cwd": home, "env": os.environ | {"PYTHONPATH": str(home)}}


@pytest.mark.slowest
def test_a_new_kind_is_graded_and_kept_secret(tmp_path, extended):
    # The suite names the list, which would put any other file into the kit.
    suite = f'{SUITE}\nLIST = "list.txt"\n'
    extra = {"suites/list.txt": "zzyzx\n", "solution/work.py": TIDY}
    students = {"tidy": TIDY, "untidy": UNTIDY, "crashes": "twice = lambda n: {2: 4}[n]\n"}
    toml = settings("", f'{NEW_KIND}\nhint = "Ask at the desk."')
    assignment, source, output = build(tmp_path, suite, students, toml, extra)

    graded = grade_folder(assignment, source, output, **extended)
    assert graded.scores == {"tidy": 15, "untidy": 10, "crashes": 10}
    assert "Rename zzyzx." in graded.page("untidy")
    assert "KeyError: 21" in graded.page("crashes")
    assert "Ask at the desk." in graded.page("crashes")

    assert run("kit", assignment, "-o", tmp_path / "kit", **extended).returncode == 0
    handed_out = [file.read_bytes() for file in (tmp_path / "kit/checks").rglob("*.*")]
    assert any(b"banned_words" in data for data in handed_out)
    assert not any(b"zzyzx" in data for data in handed_out)
    checked = run("check", tmp_path / "kit/checks", source / "untidy", **extended)
    assert (checked.returncode, "Hidden checks are still to come" in checked.stdout) == (0, True)


@pytest.mark.parametrize(
    ("line", "message"),
    [('word = "list.txt"', "Did you mean `words`?"), ('words = "../list.txt"', "leads out")],
)
def test_a_new_kinds_settings_are_checked(tmp_path, extended, line, message):
    toml = settings("", NEW_KIND.replace('words = "suites/list.txt"', line))
    refused = grade_folder(*build(tmp_path, SUITE, {"ann": TIDY}, toml), **extended)
    assert (refused.status, "criterion 'names'" in refused.printed) == (2, True)
    assert message in refused.printed


@pytest.mark.slow
def test_a_new_lms_goes_from_its_download_to_its_gradebook(tmp_path, extended):
    assignment, _, output = build(tmp_path, SUITE, {})
    files = {"pigeonhole~ann~work.py": TIDY, "pigeonhole~bo~work.py": "twice = abs\n"}
    graded = grade_folder(assignment, write_tree(tmp_path / "download", files), output, **extended)
    assert graded.scores == {"ann": 10, "bo": 0}
    assert json.loads((output / "results.json").read_bytes())["download"] == "Pigeonhole"

    book, filled, feedback = (tmp_path / name for name in ("book.csv", "filled.csv", "back.zip"))
    book.write_text("Login,Sample {40}\nbo,\nann,\n")
    flags = ("--gradebook", book, "-o", filled, "--feedback", feedback)
    assert "Post it." in run("export", output, *flags, **extended).stdout
    assert filled.read_text() == "Login,Sample {40}\nbo,0\nann,40\n"
    with zipfile.ZipFile(feedback) as archive:
        assert archive.namelist() == ["ann~feedback.html", "bo~feedback.html"]
