"""An assignment whose file is a notebook: its settings, `verify`, the kit and Gradescope."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest
from harness import build, grade_folder, run, settings, write_tree
from ipynb import notebook, printed

from grader.errors import InputError
from grader.intake import limits, take_in
from grader.loading import load_assignment
from grader.submission import Entry

MEAN = "def mean(values):\n    return sum(values) / len(values) if values else None"
SPREAD = "def spread(values):\n    return max(values) - min(values)"


def loaded(folder, **options):
    return load_assignment(build(folder, "", {}, settings(**options))[0])


def test_a_notebook_beside_its_python_file_is_only_a_document(tmp_path):
    found = loaded(tmp_path, files=["./a.ipynb", "b.py", "b.ipynb"]).settings
    assert (found.files, found.notebooks) == (("a.py", "b.py", "b.ipynb"), ("a.ipynb",))
    with pytest.raises(InputError, match="belongs in `files`"):
        loaded(tmp_path, top='notebooks = ["other.ipynb"]')


def test_a_notebook_is_not_guessed_at_where_it_could_be_either_file(tmp_path):
    folder = write_tree(tmp_path / "s", {"a (1).ipynb": notebook("x"), "c.ipynb": notebook("y")})
    taken = take_in(Entry("s", folder), loaded(tmp_path, files=["a.py", "b.py"]))
    assert (taken.files["a.py"], list(taken.absent)) == (b"x\n", ["b.py"])


def test_outputs_count_only_against_a_limit_of_their_own(tmp_path):
    folder = write_tree(tmp_path / "s", {"work.ipynb": notebook("x", outputs=[printed("")])})
    with (folder / "work.ipynb").open("ab") as file:
        file.truncate(limits.MAX_NOTEBOOK_BYTES + 1)
    (problem,) = take_in(Entry("s", folder), loaded(tmp_path)).problems
    assert "Clear the outputs" in problem.message


@pytest.fixture
def assignment(tmp_path):
    assert run("new", tmp_path / "weather", "--kind", "notebook").returncode == 0
    return tmp_path / "weather"


@pytest.mark.slowest
def test_the_sample_is_sound_and_kills_every_mutant(assignment):
    done = run("verify", assignment, "--mutants")
    levels = [line.split()[0] for line in done.stdout.splitlines()[2:-2] if line[0] != " "]
    assert (done.returncode, levels) == (0, ["ok"] * 10), done.stdout


@pytest.mark.slowest
def test_from_the_kit_to_a_graded_zip(assignment, tmp_path):
    kit = tmp_path / "kit"
    assert run("kit", assignment, "-o", kit).returncode == 0
    assert not (kit / "weather.py").exists()
    given = b"".join(file.read_bytes() for file in kit.rglob("*.*") if file.is_file())
    assert b"max(values) - min" not in given and b"test_lists_of_any_length" not in given

    mine = notebook("!pip list", "1 / 0", MEAN, SPREAD, "display(1)", outputs=[printed("plot")])
    (kit / "weather.ipynb").write_bytes(mine)
    plain = subprocess.run([sys.executable, "-m", "pytest", "checks"], cwd=kit, capture_output=True)
    assert b"6 passed" in plain.stdout
    assert "weather.ipynb, cell 2, line 1, failed" in run("check", cwd=kit).stdout
    assert run("pack", cwd=kit).returncode == 0
    with zipfile.ZipFile(kit / "weather.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {"weather.ipynb": mine}
    source = write_tree(tmp_path / "class", {"s1.zip": (kit / "weather.zip").read_bytes()})
    assert grade_folder(assignment, source, tmp_path / "out").scores == {"s1": 8}


@pytest.mark.slowest
def test_gradescope_names_the_cell(assignment, tmp_path):
    assert run("gradescope", assignment, "-o", tmp_path / "a.zip").returncode == 0
    root = tmp_path / "autograder"
    shutil.unpack_archive(tmp_path / "a.zip", root / "source")
    write_tree(root, {"submission/weather.ipynb": notebook(MEAN, SPREAD.replace("max", "mx"))})
    script = [sys.executable, "-m", "grader.handout.gradescope.run", root]
    subprocess.run(script, check=True, capture_output=True)
    results = json.loads((root / "results/results.json").read_bytes())
    assert sum(test.get("score", 0) for test in results["tests"]) == 5
    assert "weather.ipynb, cell 2, line 2" in json.dumps(results)
    assert "weather.py" not in json.dumps(results)
