"""Model-written ways to find the student's files, which a suite expects one folder above it."""

import ast
import glob
import importlib.machinery
import importlib.util
import os
import runpy
import subprocess
import sys
import types
from pathlib import Path
from unittest import mock

import pytest
from gradescope_utils.autograder_utils.files import check_submitted_files

from grader.testing import run_script
from support.checks import doubled

HERE = Path(__file__).resolve().parent
TOP = HERE.parent
sys.path.insert(0, str(TOP / "lib"))
import more_checks


def loaded(path, name="student"):
    spec = importlib.util.spec_from_file_location(name, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.parametrize(
    "path",
    ["hw.py", TOP / "hw.py", f"{HERE}/../hw.py", "/autograder/submission/hw.py"],
    ids=["bare", "top", "dots", "gradescope"],
)
def test_loaded_by_path(path):
    module = loaded(path)
    assert module.twice(4) == doubled(4) == more_checks.EIGHT
    assert module.__name__ == "student"
    assert "def twice" in Path(module.__file__).read_text()


def test_each_load_is_a_module_of_its_own():
    first, second = loaded("hw.py"), loaded("hw.py")
    first.seen.append(1)
    assert (first.seen, second.seen) == ([1], [])
    first.__spec__.loader.exec_module(first)
    assert first.seen == [] and first.twice(3) == 6


def test_loaded_as_a_program(capsys):
    with mock.patch("builtins.input", return_value="5"):
        loaded(TOP / "hw.py", "__main__")
    assert capsys.readouterr().out == "10\n"


def test_by_a_loader_with_names_given_beforehand(capsys):
    module = types.ModuleType("__main__")
    module.input = lambda: "7"
    importlib.machinery.SourceFileLoader("__main__", "hw.py").exec_module(module)
    assert capsys.readouterr().out == "14\n"


def test_registered_and_patched():
    spec = importlib.util.spec_from_file_location("answer", TOP / "hw.py")
    module = sys.modules["answer"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    with mock.patch("answer.seen", [2]):
        assert module.twice(module.seen[0]) == 4


def test_in_a_folder_with_no_name_for_import():
    assert loaded(TOP / "src" / "part-two.py").THREE == 3
    assert runpy.run_path(str(TOP / "src" / "part-two.py"))["THREE"] == 3
    done = subprocess.run([sys.executable, "part-two.py"], cwd=TOP / "src", capture_output=True)
    assert done.stdout == b"3\n"


def test_a_script_still_gets_a_process():
    run_script("hw.py", ["1"])
    assert Path("pid.txt").read_text() != str(os.getpid())


def test_submitted_files():
    assert check_submitted_files(["hw.py", "src/part-two.py", "absent.py"]) == ["absent.py"]
    assert check_submitted_files(["part-two.py"]) == []
    assert "hw.py" in os.listdir("/autograder/submission")


@pytest.mark.parametrize("folder", [TOP, "/autograder/source"], ids=["top", "gradescope"])
def test_reading_the_source(folder):
    assert os.path.isfile(os.path.join(folder, "hw.py"))
    assert not Path(folder, "absent.py").exists()
    with open(Path(folder, "hw.py")) as file:
        assert any(isinstance(node, ast.Mult) for node in ast.walk(ast.parse(file.read())))
    assert Path(folder, "cases", "one.txt").read_text() == "21\n"


def test_listing():
    assert "hw.py" in map(os.path.basename, glob.glob(f"{TOP}/*.py"))
    assert [case.name for case in (TOP / "cases").glob("*.txt")] == ["one.txt"]


@pytest.mark.parametrize("folder", [TOP, "/autograder/source"], ids=["top", "gradescope"])
def test_changing_folder(monkeypatch, folder):
    monkeypatch.chdir(folder)
    Path("note.txt").write_text(Path("cases/one.txt").read_text())
    assert {"hw.py", "cases", "note.txt"} <= set(os.listdir())
    assert loaded("hw.py").twice_the_note() == 42
    assert os.system(f"{sys.executable} hw.py < cases/one.txt > out.txt") == 0
    assert (TOP / "out.txt").read_text() == "42\n"
    os.remove(TOP / "out.txt")
    assert not os.path.exists("out.txt")


def test_changing_to_the_suites_folder(monkeypatch):
    monkeypatch.chdir(HERE)
    assert loaded("../hw.py").twice(2) == 4
    assert "places" in Path("places_test.py").read_text()
