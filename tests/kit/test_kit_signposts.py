"""A student runs a file that lies in a package, with any Python and before any set-up."""

import shutil
import subprocess
import sys

import pytest
from harness import run, write_tree
from kit.laptop import REVERSE, solve

from grader.handout.kit.signposts import signposts
from grader.intake import take_in
from grader.loading import load_assignment
from grader.submission import Entry

pytestmark = pytest.mark.slow


def run_file(path, cwd, *arguments):
    command = [sys.executable, "-E", "-S", path, *arguments]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=60)
    return done.stdout.strip() + done.stderr


def test_the_starter_runs_from_any_folder(kit):
    for folder in (kit, kit.parent, (kit / REVERSE).parent):
        assert run_file(kit / REVERSE, folder) == ""


def test_the_boards_are_found_unless_the_folder_itself_may_be_meant(kit):
    folder = (kit / REVERSE).parent
    write_tree(folder, {"mine.py": "import os, pa3.game\nprint(os.getcwd())"})
    assert run_file("mine.py", folder) == str(kit)
    assert run_file("mine.py", folder, "../../game01.txt") == str(folder)
    assert run_file(folder / "mine.py", kit.parent) == str(kit.parent)
    write_tree(folder, {"my_board.txt": ""})
    assert run_file("mine.py", folder) == str(folder)


LAYOUTS = {
    "a module at the top": {"src/hw.py": "from grid import N; print(N)", "grid.py": "N = 7"},
    "another package": {"a/b/hw.py": "from lib.grid import N; print(N)", "lib/grid.py": "N = 7"},
    "a package with code of its own": {
        "shop/hw.py": "import shop; print(shop.N)",
        "shop/__init__.py": "from .price import N",
        "shop/price.py": "N = 7",
    },
    "a module named like its package": {
        "shop/hw.py": "from shop.shop import N; print(N)",
        "shop/__init__.py": "",
        "shop/shop.py": "from .price import N",
        "shop/price.py": "N = 7",
    },
    "a neighbour named like a module at the top": {
        "src/hw.py": "from grid import N; print(N)",
        "src/grid.py": "N = 7",
        "grid.py": "",
    },
}


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_other_layouts(tmp_path, files):
    program = next(iter(files))
    write_tree(tmp_path / "kit", files | signposts([program], files))
    assert run_file(tmp_path / "kit" / program, tmp_path) == "7"


def test_a_flat_assignment_gets_none():
    assert signposts(["hw.py", "notes/answers.txt"], ["hw.py", "lib/grid.py"]) == {}


def test_a_zip_of_the_whole_folder_is_taken_in_as_if_there_were_none(kit):
    def taken_in():
        archive = shutil.make_archive(kit.parent / "all", "zip", kit.parent, kit.name)
        return take_in(Entry("s1", kit.parent / archive), load_assignment("littlejohns"))

    shutil.rmtree(kit / ".grader/engine")  # never read, and slow to zip
    signpost = kit / "pa3/controller/pa3.py"
    signpost.write_bytes(b"\xef\xbb\xbf" + signpost.read_bytes().replace(b"\n", b"\r\n"))
    with_it = taken_in()
    signpost.unlink()
    assert with_it == taken_in() and REVERSE in with_it.files


@pytest.mark.slowest
def test_pytest_runs_a_test_that_lies_beside_one(kit):
    solve(kit)
    test = """
        import pa3.controller.reverse_status_checker as mine, pa3.game

        def test_it():
            assert mine.Board is pa3.game.Board and mine.Board("game01.txt")
    """
    write_tree(kit, {"pa3/controller/test_mine.py": test})
    command = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(command, cwd=kit / "pa3/controller", capture_output=True, text=True)
    assert "1 passed" in done.stdout, done.stdout
    assert run("check", "--only", "style", cwd=kit).returncode == 0
