"""Work that was packed or saved badly is staged exactly as clean work is."""

import subprocess
import sys

import pytest
from intake.handing_in import (
    CLEAN,
    FIRST,
    SECOND,
    flat,
    make_assignment,
    under,
    write_files,
    zipped,
)

OLD = b"FIRST = 0\n"


def renamed(new_name):
    return {new_name: CLEAN[FIRST], SECOND: CLEAN[SECOND]}


def saved_as(encoding, newline="\n"):
    return {k: v.decode().replace("\n", newline).encode(encoding) for k, v in CLEAN.items()}


def test_clean_work_needs_no_note(hand_in):
    submission = hand_in(CLEAN)
    assert (submission.files, submission.notes, submission.problems) == (CLEAN, [], [])
    assert not submission.empty


REPAIRS = {
    "top folders": (under("My Work/CS1", CLEAN), "My Work/CS1/"),
    "flattened": (flat(CLEAN), "as if it lay in"),
    "half flattened": (under("rules", flat(CLEAN)), "as if it lay in"),
    "middle folder left out": (under("pack", flat(CLEAN)), "as if it lay in"),
    "backslashes": ({k.replace("/", "\\"): v for k, v in CLEAN.items()}, ""),
    "inner zip": ({"work.zip": zipped(CLEAN)}, "work.zip was unpacked"),
    "zip in a zip": ({"a.zip": zipped({"b/c.ZIP": zipped(flat(CLEAN))})}, "c.ZIP"),
    "case of a file": (renamed("pack/rules/First_Rule.PY"), "letter case"),
    "case of a folder": (under("Pack/RULES", flat(CLEAN)), "letter case"),
    "txt": (renamed(FIRST + ".txt"), "renamed"),
    "py twice": (renamed(FIRST + ".py"), "renamed"),
    "download": (renamed("pack/rules/first_rule (1).py"), "renamed"),
    "litter": (CLEAN | {"__MACOSX/" + FIRST: b"\0", "pack/._x.py": b"\0"}, "macOS"),
    "bom": (saved_as("utf-8-sig"), "byte-order mark"),
    "crlf": (saved_as("utf-8", "\r\n"), "Windows line ends"),
    "cp1252": (saved_as("cp1252"), "Windows-1252"),
    "utf-16": (saved_as("utf-16", "\r\n"), "UTF-16"),
    "unmarked utf-16": (saved_as("utf-16-be"), "UTF-16"),
    "identical copies": (under("a", CLEAN) | under("b", saved_as("utf-16")), "a/"),
}


@pytest.mark.parametrize(("files", "note"), REPAIRS.values(), ids=REPAIRS)
def test_a_repair_gives_the_clean_files_and_a_note(hand_in, files, note):
    submission = hand_in(files)
    assert (submission.files, submission.problems) == (CLEAN, [])
    assert note in " ".join(submission.notes)


@pytest.mark.parametrize("top", ["", "Work/"])
@pytest.mark.parametrize(
    "other",
    ["backup/first_rule.py", f"old/{FIRST}", "first_rule.py", "pack/rules/first_rule (1).py"],
)
def test_the_expected_path_wins_over_a_copy(hand_in, top, other):
    submission = hand_in({top + name: data for name, data in (CLEAN | {other: OLD}).items()})
    assert (submission.files[FIRST], submission.problems) == (CLEAN[FIRST], [])
    assert any(f"not the different {top}{other}" in note for note in submission.notes)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (f"v1/{FIRST}", f"v2/{FIRST}"),
        ("first_rule.py", f"final/{FIRST}"),
        ("first_rule (1).py", "first_rule (2).py"),
        (FIRST + ".txt", "backup/first_rule.py"),
    ],
)
def test_two_equal_claims_are_both_named(hand_in, one, other):
    [problem] = hand_in({one: CLEAN[FIRST], other: OLD, SECOND: b""}).problems
    assert one in problem.message and other in problem.message


def test_an_old_or_broken_zip_beside_the_work_does_no_harm(hand_in):
    submission = hand_in(CLEAN | {"old.zip": zipped({FIRST: OLD}), "bad.zip": b"PK"})
    assert (submission.files, submission.problems) == (CLEAN, [])


@pytest.mark.parametrize("name", ["FirstRule.py", "frist_rule.py", "first_rule.docx"])
def test_a_missing_file_is_named_with_its_near_miss(hand_in, name):
    [problem] = hand_in(renamed(name)).problems
    assert problem.message == f"{FIRST} is missing."
    assert f"You handed in {name}. If that" in problem.hint


def test_required_files_of_one_name_are_told_apart_by_folder(hand_in, tmp_path):
    files = {"a/part.py": b"A = 1\n", "b/part.py": b"B = 1\n", "part.py": b"C = 1\n"}
    assignment = make_assignment(tmp_path / "task", list(files))
    assert hand_in(under("top", files), assignment).files == files
    [problem] = hand_in({"a/part.py": b"", "part.py": b""}, assignment).problems
    assert problem.message == "b/part.py is missing."


@pytest.mark.parametrize("name", ["s1.py", "s1.txt", "s1", "leap.py"])
def test_a_single_file_is_the_one_file_whatever_its_name(hand_in_file, one_file, name):
    submission = hand_in_file(name, b"X = 1\r\n", one_file)
    assert (submission.files, submission.problems) == ({"leap.py": b"X = 1\n"}, [])


def test_a_lone_module_in_a_folder_is_the_one_file_unless_it_was_provided(hand_in, one_file):
    assert hand_in({"hw/answer.py": b"X = 1\n"}, one_file).files == {"leap.py": b"X = 1\n"}
    assert hand_in({"dates.py": b"X = 1\n"}, one_file).problems


@pytest.mark.parametrize(
    ("layout", "line"),
    [
        ("", "import helper"),
        ("", "from . import helper"),
        ("", "from pack.rules import helper"),
        ("Work/Pack/Rules/", "from pack.rules import helper"),
    ],
)
def test_helpers_move_with_the_required_files(hand_in, tmp_path, layout, line):
    files = flat(CLEAN) | {"first_rule.py": line.encode(), "helper.py": b"print('helped')"}
    submission = hand_in({layout + name: data for name, data in files.items()})
    root = write_files(tmp_path / "staged", submission.files)
    program = "import sys; sys.path[:0] = ['.', 'pack/rules']; import pack.rules.first_rule"
    assert subprocess.check_output([sys.executable, "-I", "-c", program], cwd=root).strip() == (
        b"helped"
    )


def test_helpers_and_data_keep_their_places_and_data_its_bytes(hand_in):
    extras = {"top.py": b"", "pack/tools/__init__.py": b"", "words.txt": b"\xe9\r\n"}
    assert hand_in(under("Work", CLEAN | extras)).files == CLEAN | extras


@pytest.mark.parametrize(
    "path",
    [
        "conftest.py",
        "pack/rules/conftest.py",
        "setup.cfg",
        "tox.ini",
        ".pycodestyle",
        "pyproject.toml",
        "sitecustomize.py",
        "hook.pth",
        "pack/game.pyc",
        "pack/rules/first_rule.cpython-311-x86_64-linux-gnu.so",
        "pack/game.py",
        "pack/Game.py",
        "pack/game/__init__.py",
        "pack/game.py/inside.txt",
        "pack.py",
        "pack/rules.py",
        "pack/rules/pack.py",
        "pack/rules/first_rule/__init__.py",
        "random.py",
        "pack/rules/json/__init__.py",
        "pytest.py",
        "node_modules/first_rule.py",
        ".ipynb_checkpoints/first_rule.py",
    ],
)
def test_what_must_have_no_effect_is_not_staged(hand_in, path):
    submission = hand_in(CLEAN | {path: b"raise SystemExit\n"})
    assert (submission.files, submission.problems) == (CLEAN, [])


def test_a_file_where_a_folder_must_be_is_not_staged(hand_in):
    assert "pack" not in hand_in({"pack": b""} | under("rules", flat(CLEAN))).files


def test_an_imported_helper_may_have_a_standard_modules_name(hand_in):
    files = CLEAN | {FIRST: b"from queue import Line\n", "queue.py": b"Line = 1\n"}
    assert hand_in(files).files == files


def test_work_saved_inside_a_virtual_environment_is_found(hand_in):
    environment = {"pyvenv.cfg": b"", "Lib/first_rule.py": OLD, "bin/activate": b""}
    assert hand_in(under("env", CLEAN | environment)).files == CLEAN


def test_nothing_is_told_apart_from_the_wrong_thing(hand_in):
    assert hand_in({}).empty
    assert hand_in({".DS_Store": b"\0", "__MACOSX/._a": b"\0"}).empty
    assert not hand_in({"essay.pdf": b"%PDF"}).empty
