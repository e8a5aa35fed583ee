"""The kit on real Windows CPython, in folders with a space and an accent."""

import os
import platform
import shutil
import zipfile

import pytest
from harness import ROOT, run, write_tree
from kit.laptop import EDITOR, FORWARD, REVERSE, said, solve, writes_to
from kit.wine import Wine, on_windows
from problem_set import RIGHT, write_problem_set

from grader.handout.engine import pinned_requirements

pytestmark = [pytest.mark.slowest, pytest.mark.exhaustive]


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    if not shutil.which("micromamba") or platform.machine() != "x86_64":
        pytest.skip("Windows is NOT TESTED: its Python comes from micromamba, for x86-64")
    if not shutil.which("wine"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Windows is NOT TESTED: no wine")
    wine = Wine(tmp_path_factory.mktemp("wine"))
    try:
        wine.install(pinned_requirements())
        yield wine
    finally:
        wine.stop()


@pytest.fixture(scope="module")
def first_run(wine, built_kit, tmp_path_factory):
    """A kit that was set up by pressing Run in IDLE, which has no console, and what that showed."""
    folder = tmp_path_factory.mktemp("first")
    kit = shutil.copytree(built_kit("littlejohns"), folder / "Zoë's kit")
    wine.run(wine.pythonw, EDITOR, folder / "shell", kit / "selftest.py")
    return kit, "".join(writes_to(folder / "shell"))


@pytest.fixture
def set_up(first_run, tmp_path):
    """Gives a copy of a kit the environment of the first, since making one is slow."""

    def copy(original):
        kit = shutil.copytree(original, tmp_path / "Zoë's other kit")
        for part in (".venv", ".grader/engine"):  # the engine, for its bytecode
            shutil.copytree(first_run[0] / part, kit / part, dirs_exist_ok=True)
        return kit

    return copy


def test_run_in_idle_sets_up_and_reports_on_the_starter(first_run):
    kit, shown = first_run
    assert shown.startswith("Setting up."), shown
    assert f"{FORWARD}:14, in check_play" in shown and "checks: 30 / 100" in shown, shown
    assert not [noise for noise in ("\r", "\x1b", "The editor shows") if noise in shown]
    assert not list(kit.glob(".venv/**/grader*.pth"))


def test_littlejohns_is_packed(wine, set_up, built_kit):
    kit = set_up(built_kit("littlejohns"))
    solve(kit)
    done = wine.run(wine.python, kit / "selftest.py", "pack", cwd=kit.parent)
    assert done.returncode == 0 and "checks: 100 / 100" in done.stdout, said(done)
    assert on_windows(kit / "littlejohns.zip") in done.stdout and "Setting up" not in done.stdout
    with zipfile.ZipFile(kit / "littlejohns.zip") as archive:
        assert archive.namelist() == [FORWARD, REVERSE]
    done = wine.run(wine.python, "selftest.py", "watch", "game03.txt", "--no-open", cwd=kit)
    page = kit / "selftest-report.html"
    assert done.returncode == 0 and on_windows(page) in done.stdout, said(done)
    assert "data-shades=" in page.read_text("utf-8")


def test_a_students_own_file_runs_before_any_set_up(wine, kit):
    with (kit / REVERSE).open("a") as file:
        file.write("print(Board('game01.txt').get_last().get_number())\n")
    done = wine.run(wine.python, kit / REVERSE, cwd=(kit / REVERSE).parent)
    assert (done.returncode, done.stdout.strip()) == (0, "2"), said(done)


def test_knights_tour_scores_as_on_linux(wine, set_up, built_kit):
    kit = set_up(built_kit("knights_tour"))
    starter = wine.run(wine.python, "selftest.py", cwd=kit)
    on_linux = said(run("check", cwd=kit)).replace("python3 selftest", "py selftest")
    assert starter.returncode == 1 and said(starter) == on_linux
    solve(kit, "knights_tour")
    done = wine.run(wine.python, "selftest.py", "pack", cwd=kit)
    score = "checks: 77 / 91"  # of the rest, 9 are for planted bugs that a self-test does not try
    assert done.returncode == 0 and score in done.stdout, said(done)
    assert score in run("check", cwd=kit).stdout


def test_programs_run_as_on_linux_and_a_loop_is_stopped_at_its_line(wine, set_up, tmp_path):
    assert run("kit", ROOT / "tests/data/kit/programs", "-o", tmp_path / "kit").returncode == 0
    kit = set_up(tmp_path / "kit")
    done = wine.run(wine.python, "selftest.py", cwd=kit)
    assert "PASS Programs 9 / 9 9 tests" in said(done), done.stdout
    assert "FAIL Loop" in said(done) and "work.py:9" in done.stdout, done.stdout
    assert "still running after 1 second" in said(done) and done.returncode == 1


def test_cases_doctests_and_notebooks_score_as_on_linux(wine, set_up, tmp_path):
    assert run("kit", write_problem_set(tmp_path / "week"), "-o", tmp_path / "kit").returncode == 0
    kit = write_tree(set_up(tmp_path / "kit"), RIGHT)
    assert "checks: 12 / 10" in said(wine.run(wine.python, "selftest.py", cwd=kit))
    write_tree(kit, {"sums.py": 'print(int(input("A: ")) - int(input("B: ")))'})
    done = wine.run(wine.python, "selftest.py", cwd=kit)
    assert "| A: 2 | B: 2 | 0 ^" in said(done), done.stdout
    assert said(done) == said(run("check", cwd=kit)).replace("python3 selftest", "py selftest")


def test_the_children_of_idle_share_a_console_that_has_no_window(wine, set_up, kit, tmp_path):
    kit = set_up(kit)
    look = """
        from ctypes import windll
        print(bool(windll.kernel32.GetConsoleCP()), windll.kernel32.GetConsoleWindow())
    """
    write_tree(kit, {".grader/engine/grader/__main__.py": look})
    wine.run(wine.pythonw, EDITOR, tmp_path / "shell", kit / "selftest.py")
    assert "".join(writes_to(tmp_path / "shell")) == "True 0\n"


DEAD_WORKER = """
import sys
from grader.cli import main
from grader.grading.workers import starting

starting.start_spare()
starting.spares[0].process.kill()
starting.spares[0].process.wait()
starting.spares[0].process.stdout.read()
starting.start_spare = lambda: None
sys.argv[1:] = ["check", "--only", "style"]
main()
"""


def test_a_worker_that_has_died_is_replaced(wine, first_run):
    kit, _ = first_run
    done = wine.run(kit / ".venv/Scripts/python.exe", "-c", DEAD_WORKER, cwd=kit)
    assert done.returncode == 0 and "30 / 30" in done.stdout, said(done)


CONSOLE = """
import ctypes, io, msvcrt, sys
from grader.report.terminal import console

kernel, mode, written = ctypes.windll.kernel32, ctypes.c_ulong(), []
console.click.echo = lambda text, color: written.append(text)
pipe, sys.stdout = sys.stdout, io.TextIOWrapper(open("CONOUT$", "wb"))
console.Console().say("new", "good")
kernel.GetConsoleMode(msvcrt.get_osfhandle(sys.stdout.fileno()), ctypes.byref(mode))
kernel.SetConsoleMode = lambda handle, mode: 0  # as before Windows 10
console.Console().say("old", "good")
print(written, bool(mode.value & 4), file=pipe, flush=True)
"""


def test_colour_is_switched_on_or_left_out(wine, first_run):
    in_a_console = (
        "import subprocess as s, sys; s.call([sys.executable, '-c', sys.argv[1]], "
        "stdout=sys.stdout, stderr=sys.stderr, creationflags=s.CREATE_NO_WINDOW)"
    )
    done = wine.run(first_run[0] / ".venv/Scripts/python.exe", "-c", in_a_console, CONSOLE)
    assert done.stdout.strip() == r"['\x1b[32mnew\x1b[0m', 'old'] True", said(done)
