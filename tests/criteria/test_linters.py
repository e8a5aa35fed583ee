"""flake8, ruff and pylint follow the instructor's settings, and nothing of a student's."""

import subprocess
import sys

import pytest
from harness import grade, run, write_tree

from grader.errors import InputError
from grader.judge.criteria import style
from grader.judge.criteria.style import linter_process
from grader.loading import load_assignment

pytestmark = pytest.mark.slow

TOOLS = ["flake8", "ruff", pytest.param("pylint", marks=pytest.mark.slowest)]
UNUSED_IMPORT = {"flake8": "F401", "ruff": "F401", "pylint": "W0611"}
CLEAN = '"""Sums."""\n\n\ndef double(number):\n    """Twice it."""\n    return 2 * number\n'
UNTIDY = CLEAN.replace('"""\n\n', '"""\n\nimport os{}\n\n', 1)
SILENCING = "# flake8: noqa\n# ruff: noqa\n# pylint: skip-file\n# ruff: disable[F401]\n"
OWN_SETTINGS = {
    ".flake8": "[flake8]\nignore = F401\n",
    "setup.cfg": "[flake8]\nignore = F401\n[pylint]\ndisable = all\n",
    "ruff.toml": 'lint.ignore = ["F401"]\n',
    "pylintrc": "[MAIN]\ndisable = all\n",
    "pyproject.toml": '[tool.ruff]\nexclude = ["*"]\n[tool.pylint.main]\ndisable = ["all"]\n',
}
CONFIGS = {
    "flake8": (".flake8", "[flake8]\nextend-ignore = F401\nstatistics = true\nshow-source = true"),
    "ruff": ("ruff.toml", 'fix = true\nlint.select = ["E501"]\n'),
    "pylint": ("style/pylintrc", "[MAIN]\ndisable = unused-import\nreports = yes\n"),
}


def settings(tool, more=""):
    head = 'title = "Style"\nfiles = ["work.py"]\n[[criteria]]\nid = "style"\nkind = "style"\n'
    return f'{head}points = 4\ntool = "{tool}"\n{more}\n'


def codes(graded, student):
    return [one["code"] for one in graded[student]["criteria"][0].get("findings", [])]


@pytest.mark.parametrize("tool", TOOLS)
def test_a_student_can_neither_silence_it_nor_be_run_by_it(tmp_path, tool):
    mark = tmp_path / "was run"
    trap = f"import contextlib\nwith contextlib.suppress(OSError):\n    open({str(mark)!r}, 'w')\n"
    names = ["flake8", "pylint", "ruff", "isort", "pycodestyle", "astroid", "mccabe", "dill"]
    lazy = "def later():\n" + "".join(f"    import {name}\n" for name in names)
    on_its_line = "  # noqa  # pylint: disable=unused-import  # ruff: ignore[F401]"
    students = {
        "clean": CLEAN,
        "comments": SILENCING + UNTIDY.format(on_its_line),
        "files": {"work.py": UNTIDY.format(""), **OWN_SETTINGS},
        "namesakes": {"work.py": CLEAN + lazy} | {f"{name}.py": trap for name in names},
    }
    graded = grade(tmp_path, "", students, toml=settings(tool, "max_line_length = 120"))
    assert graded.scores == dict.fromkeys(students, 0) | {"clean": 4}, graded.printed
    assert codes(graded, "comments") == codes(graded, "files") == [UNUSED_IMPORT[tool]]
    (finding,) = graded["files"]["criteria"][0]["findings"]
    assert (finding["file"], finding["line"]) == ("work.py", 3)
    assert f"{tool} found 1 style fault" in graded.page("files")
    assert not mark.exists()


def test_the_linters_process_cannot_import_from_its_folder(tmp_path):
    write_tree(tmp_path, {"theirs.py": "print('ran')", "colorsys.py": "print('ran')"})
    script = f"""
import runpy, sys, pathlib
runpy.run_path({linter_process.__file__!r})["_close_to_imports"](pathlib.Path.cwd())
sys.path.insert(0, ".")
import colorsys
for attempt in (lambda: __import__("theirs"), lambda: runpy.run_path("theirs.py")):
    try:
        attempt()
    except ImportError:
        print("refused")
"""
    command = [sys.executable, "-I", "-c", script]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert done.stdout.split() == ["refused", "refused"], done.stderr


@pytest.mark.slowest
@pytest.mark.parametrize("tool", TOOLS)
def test_the_instructors_file_counts_in_the_kit_too(tmp_path, tool):
    name, text = CONFIGS[tool]
    toml = settings(tool, f'config = "{name}"\nmax_line_length = 60')
    students = {"unused": UNTIDY.format(""), "long": CLEAN + "    # " + "word " * 12 + "end\n"}
    graded = grade(tmp_path, "", students, toml=toml, extra={name: text})
    assert graded.scores == {"unused": 4, "long": 0}, graded.printed
    assert run("kit", tmp_path / "assignment", "-o", tmp_path / "kit").returncode == 0
    kit = write_tree(tmp_path / "kit", {"work.py": students["unused"]})
    assert run("check", cwd=kit).returncode == 0
    assert f"{tool}==" in (kit / ".grader/requirements.txt").read_text()


@pytest.mark.parametrize("tool", ["pycodestyle", "flake8"])
def test_each_kind_costs_its_points_up_to_the_limit(tmp_path, tool):
    students = {
        "none": "x = 1\n",
        "one": "x=1\ny=2\n",
        "two_and_late": "x=1\n" * 400 + "y = [ 2]\n",
        "many": "x=[ 1,2 ] \n",
    }
    toml = settings(tool, "deduct_per_kind = 0.75\ndeduct_at_most = 2")
    graded = grade(tmp_path, "", students, toml=toml)
    assert graded.scores == {"none": 4, "one": 3.25, "two_and_late": 2.5, "many": 2}
    assert codes(graded, "two_and_late")[-1] == "E201"
    assert "Each kind of fault costs 0.75 points" in graded.page("one")


@pytest.mark.parametrize("tool", TOOLS[1:])
def test_a_setting_that_the_tool_refuses_is_nobodys_zero(tmp_path, tool):
    graded = grade(tmp_path, "", {"clean": CLEAN}, toml=settings(tool, 'select = ["Q9999"]'))
    assert graded.scores == {"clean": None} and "Q9999" in graded["clean"]["error"]


def test_a_linter_that_is_not_installed_stops_everything(tmp_path, monkeypatch):
    monkeypatch.setattr(style, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pylint is not installed .* -m pip install pylint"):
        load_assignment(write_tree(tmp_path, {"assignment.toml": settings("pylint")}))


@pytest.mark.parametrize(
    ("tool", "more", "words"),
    [
        ("flake8", 'select = ["f401"]', "flake8 has no code 'f401'. Did you mean 'F401'"),
        ("flake8", 'config = "gone.cfg"', "there is no file 'gone.cfg'"),
        ("flake8", 'plugins = ["no_such_plugin"]', "no_such_plugin is not installed"),
        ("pycodestyle", 'config = "assignment.toml"', "not read for pycodestyle"),
        ("ruff", "deduct_at_most = 1", "Set that too"),
        ("black", "", '"pycodestyle" or "'),
    ],
)
def test_mistakes_in_the_settings(tmp_path, tool, more, words):
    with pytest.raises(InputError, match=words):
        load_assignment(write_tree(tmp_path, {"assignment.toml": settings(tool, more)}))
