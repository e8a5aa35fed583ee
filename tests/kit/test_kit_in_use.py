"""A student's way from the kit to the zip that is graded."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from harness import ROOT, grade_folder, run, settings, write_tree
from kit.laptop import FORWARD, REVERSE, said, solve

pytestmark = pytest.mark.slowest


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def test_from_the_starter_to_a_graded_zip(kit, tmp_path):
    failing = run("check", cwd=kit / "pa3/controller")
    assert failing.returncode == 1 and f"{FORWARD}:" in failing.stdout
    assert "Note" not in failing.stdout
    solve(kit)
    (kit / FORWARD).write_text("import helper\n" + (kit / FORWARD).read_text())
    write_tree(kit, {"helper.py": "ONE = 1\n", "scratch.py": "x=(", "notes.txt": "", "a.zip": ""})
    packed = run("pack", cwd=kit / "checks")
    assert packed.returncode == 0 and "Note" not in packed.stdout, packed.stdout
    assert "Hidden checks are still to come" in said(packed)
    with zipfile.ZipFile(kit / "littlejohns.zip") as archive:
        assert archive.namelist() == ["helper.py", FORWARD, REVERSE]
    write_tree(tmp_path / "class", {"s1.zip": (kit / "littlejohns.zip").read_bytes()})
    assert grade_folder("littlejohns", tmp_path / "class", tmp_path / "out").scores == {"s1": 100}
    # Neither that zip nor the kit's copy of the starter stands in for a lost file.
    (kit / REVERSE).unlink()
    lost = run("pack", cwd=kit)
    assert lost.returncode == 1 and f"{REVERSE} is missing" in said(lost)
    assert "Nothing was packed" in said(lost) and "is from before" in said(lost)


def test_optional_files_are_packed_and_the_kits_readme_is_not(built_kit, tmp_path):
    kit = shutil.copytree(built_kit("knights_tour"), tmp_path / "kit")
    solve(kit, "knights_tour")
    packed = run("pack", cwd=kit)
    assert packed.returncode == 0 and "Note" not in packed.stdout, packed.stdout
    solution = {path.name for path in (ROOT / "reference/knights_tour/solution").glob("*.*")}
    with zipfile.ZipFile(kit / "knights_tour.zip") as archive:
        assert set(archive.namelist()) == solution


def test_plain_pytest_and_own_scripts_need_no_setting_up(kit):
    solve(kit)
    own = "from pa3.game import Board\n\ndef test_mine():\n    assert Board('game01.txt')\n"
    write_tree(kit, {"mine/test_mine.py": own, "script.py": own + "test_mine()\n"})
    assert python("script.py", cwd=kit).returncode == 0
    done = python("-m", "pytest", "-q", ".", kit / "checks/suites", cwd=kit / "mine")
    assert done.returncode == 0 and "14 passed" in done.stdout, done.stdout


def test_one_criterion_and_the_page(kit):
    browser = {"BROWSER": f'"{sys.executable}" -c pass %s'}
    done = run("check", "--only", "style", "--open", cwd=kit, env=os.environ | browser)
    assert done.returncode == 0 and "Reverse" not in done.stdout and "Only style" in done.stdout
    assert "Hidden" not in done.stdout and "The report is" in done.stdout
    assert "Style" in (kit / "selftest-report.html").read_text("utf-8")


def test_mistakes_in_the_command_name_the_remedy(kit, tmp_path):
    write_tree(kit, {"mine.zip": "precious"})
    for arguments, folder, remedy in [
        (["check", "--only", "revers"], kit, "Did you mean 'reverse'?"),
        (["check", REVERSE], kit, "one of 2 files"),
        (["check", "gone.zip"], kit, "nothing at gone.zip"),
        (["check", "game03.txt"], kit, "add watch before it"),
        (["check"], tmp_path, "not part of a kit"),
        (["pack", "-o", "mine.zip"], kit, "was not made by this command"),
        (["kit", "littlejohns", "-o", kit], tmp_path, "nothing was written"),
    ]:
        done = run(*arguments, cwd=folder)
        assert done.returncode == 2 and remedy in said(done)
    assert (kit / "mine.zip").read_text() == "precious"


def test_a_file_that_is_not_handed_in_does_not_help(tmp_path):
    suite = "from work import read\n\ndef test_it():\n    assert read() == '1'\n"
    files = {"assignment.toml": settings(top='boards = "b"'), "suites/work_test.py": suite}
    week = write_tree(tmp_path / "week", files | {"boards/one.txt": "1"})
    assert run("kit", week, "-o", tmp_path / "kit").returncode == 0
    work = {"work.py": "def read():\n    return open('one.txt').read()\n"}
    in_kit = run("check", cwd=write_tree(tmp_path / "kit", work))
    assert in_kit.returncode == 1 and "one.txt. That file is not handed in" in said(in_kit)
    outside = run("check", week, write_tree(tmp_path / "own", work | {"one.txt": "1"}))
    assert "one.txt, which is not among the files to hand in" in said(outside)


def test_plain_pytest_takes_a_module_named_like_a_standard_one(tmp_path):
    suite = "from queue import size\ndef test_it():\n    assert size() == 1\n"
    files = {"assignment.toml": settings(files=["queue.py"]), "suites/work_test.py": suite}
    assert run("kit", write_tree(tmp_path / "week", files), "-o", tmp_path / "kit").returncode == 0
    kit = write_tree(tmp_path / "kit", {"queue.py": "def size():\n    return 1\n"})
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload"]
    done = subprocess.run(command, cwd=kit, capture_output=True, text=True)
    assert "1 passed in" in done.stdout, done.stdout + done.stderr
