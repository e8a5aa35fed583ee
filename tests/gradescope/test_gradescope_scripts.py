"""The real scripts in a copy of Gradescope's layout: Python 3.10, no Landlock, no namespaces."""

import json
import os
import shutil
import subprocess
import sys
import time
import warnings
import zipfile
from pathlib import Path

import pytest
import restricted
from harness import ROOT, build, grade_folder, run, settings, write_tree
from problem_set import PARTLY, RIGHT, write_problem_set
from side_by_side import built_once

pytestmark = [
    pytest.mark.slowest,
    pytest.mark.skipif(
        sys.platform != "linux" or os.geteuid() != 0, reason="Gradescope runs as root on Linux"
    ),
]
SUITE = "from work import f\ndef test_f():\n    assert f() == 1\n"
WORK = {"work.py": "def f():\n    return 1\n"}


def python_3_10():
    pyenv = Path.home().glob(".pyenv/versions/3.10*/bin/python3")
    for candidate in filter(None, [*pyenv, shutil.which("python3.10")]):
        if subprocess.run([candidate, "-V"], capture_output=True).returncode == 0:
            return Path(candidate)
    warnings.warn("No Python 3.10 was found, so the scripts run on this one.", stacklevel=1)
    return Path(sys.executable)


def unpack(assignment, root, *flags):
    run("gradescope", assignment, "-o", root / "a.zip", *flags)
    with zipfile.ZipFile(root / "a.zip") as archive:
        for entry in archive.infolist():
            Path(archive.extract(entry, root / "source")).chmod(entry.external_attr >> 16)
    shutil.copy(root / "source/run_autograder", root)


def build_image(root):
    unpack("littlejohns", root)
    (root / "bin").mkdir()
    (root / "bin/python3").symlink_to(python_3_10().resolve())
    path = f"{root / 'bin'}{os.pathsep}{os.environ['PATH']}"
    subprocess.run([root / "source/setup.sh"], env=os.environ | {"PATH": path}, check=True)


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """Built once, whatever the number of test processes, since it installs packages."""
    return built_once(tmp_path_factory, "gradescope image", build_image)


class Container:
    def __init__(self, image, root, assignment, *flags):
        self.root = root
        unpack(assignment, root, *flags)
        (root / "environment").symlink_to(image / "environment")
        shutil.copytree(image / "source/engine", root / "source/engine", dirs_exist_ok=True)
        (root / "submission").mkdir()
        (root / "submission_metadata.json").write_text('{"users": [{"id": 1}]}')

    def command(self, withheld="landlock,namespaces"):
        return [*restricted.prefix(withheld, self.root), self.root / "run_autograder"]

    def grade(self, files, **options):
        write_tree(self.root / "submission", files)
        done = subprocess.run(
            self.command(**options), cwd=self.root, capture_output=True, text=True, timeout=150
        )
        assert done.returncode == 0
        self.log = done.stdout + done.stderr
        return self.results

    @property
    def results(self):
        return json.loads((self.root / "results/results.json").read_bytes())


@pytest.fixture
def container(image, tmp_path):
    return lambda assignment, *flags: Container(image, tmp_path / "autograder", assignment, *flags)


def shown(results, when="visible"):
    texts = [test["output"] for test in results["tests"] if test["visibility"] == when]
    return "\n".join([*texts, results["output"]] if when == "visible" else texts)


def assert_not_graded(results):
    assert results["extra_data"] == {"status": "grader_error"}
    assert "not your score" in results["output"] and results["score"] == 0


@pytest.mark.parametrize(
    ("assignment", "work", "points", "evidence"),
    [
        ("littlejohns", "submissions/littlejohns/endless_recursion", 100, "starting tile"),
        ("knights_tour", "reference/knights_tour/solution", 86, "marks the other 14"),
    ],
)
@pytest.mark.exhaustive
def test_a_zip_scores_as_it_does_in_grade(container, tmp_path, assignment, work, points, evidence):
    handed_in = shutil.make_archive(tmp_path / "class/s1", "zip", ROOT / work)
    box = container(assignment)
    shutil.unpack_archive(handed_in, box.root / "submission")  # as Gradescope does
    results = box.grade({})
    graded = grade_folder(assignment, tmp_path / "class", tmp_path / "out")
    assert "jail, seccomp" in box.log
    assert 0 < results["score"] == graded.scores["s1"]
    assert results["tests"][0]["name"] == "Does it compile?"
    assert sum(test.get("max_score", 0) for test in results["tests"]) == points
    assert sum(test.get("score", 0) for test in results["tests"]) == pytest.approx(results["score"])
    assert evidence in shown(results)


def test_hidden_details_wait_and_student_text_stays_text(container, tmp_path):
    suite = """
        from grader.testing import Picture, illustrate
        from work import f

        def marked(when):  # what gradescope-utils' decorator does
            return lambda test: setattr(test, "__visibility__", when) or test

        def test_public():
            f("public")
        @marked("hidden")
        def test_revealed():
            with illustrate(lambda: Picture("", "THE BOARD"), reveal=True):
                f("revealed-input")
        @marked("after_due_date")
        def test_due():
            f("due-input")
        @marked("hidden")
        def test_never():
            f("staff-input")
    """
    work = """
        def f(text):
            print(text)
            raise ValueError(text + "<b>\\0\\ud800" + "x" * 200_000)
    """
    toml = settings(criterion="all_or_nothing = false")
    box = container(build(tmp_path, suite, {}, toml)[0])
    results = box.grade({"work.py": work})
    now = shown(results)
    assert "Score: 0 / 10" in now and "once grades are published" in now
    assert "-input" not in now and "THE BOARD" not in now
    assert "THE BOARD" in shown(results, "after_published")
    assert "due-input" in shown(results, "after_due_date")
    assert "revealed-input" not in shown(results, "after_due_date")
    assert "staff-input" not in json.dumps(results) and "staff-input" in box.log
    assert r"public<b>\x00\ud800" in now and len(now) < 10_000
    assert {results[key] for key in results if key.endswith("_format")} == {"text"}
    assert results["stdout_visibility"] == "hidden"


def test_student_code_cannot_open_source_metadata_or_results(container, tmp_path):
    names = ["source/assignment/suites/work_test.py", "submission_metadata.json"]
    paths = [str(tmp_path / "autograder" / name) for name in [*names, "results/results.json"]]
    work = f"""
        def f():
            refused = 0
            for path in {paths}:
                try:
                    open(path).close()
                except OSError:
                    refused += 1
            return refused // 3
    """
    box = container(build(tmp_path, SUITE, {})[0])
    assert box.grade({"work.py": work})["score"] == 10
    assert all(map(os.path.isfile, paths))
    for name in ("source", "results", "submission_metadata.json"):
        assert (box.root / name).stat().st_mode & 0o077 == 0


def test_unconfined_code_runs_only_if_the_author_accepts_that(image, tmp_path):
    assignment, poorest = build(tmp_path, SUITE, {})[0], "landlock,namespaces,chroot"
    careful = Container(image, tmp_path / "careful", assignment)
    assert_not_graded(careful.grade(WORK, withheld=poorest))
    assert "--unconfined" in careful.log
    bold = Container(image, tmp_path / "bold", assignment, "--unconfined")
    assert bold.grade(WORK, withheld=poorest)["score"] == 10


def test_an_empty_submission_and_a_broken_package_give_valid_results(container, tmp_path):
    box = container(build(tmp_path, SUITE, {})[0])
    results = box.grade({})
    assert results["extra_data"] == {"status": "missing"} and "No work" in results["output"]
    for lost, told in [
        ("source/assignment/suites/work_test.py", "is missing"),
        ("source/engine/grader/results.py", "upload the autograder again"),
        ("environment", "upload the autograder again"),
    ]:
        (box.root / lost).unlink()
        assert_not_graded(box.grade(WORK))
        assert told in box.log


def test_a_kill_leaves_valid_results(container, tmp_path):
    import psutil

    box = container(build(tmp_path, SUITE, {})[0])
    write_tree(box.root / "submission", {"work.py": "import threading\nthreading.Event().wait(20)"})
    scratch = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(box.command(), stdout=subprocess.PIPE, env=scratch) as script:
        assert b"Confinement" in script.stdout.readline()
        time.sleep(0.2)
        (timeout,) = psutil.Process(script.pid).children()
        for process in timeout.children():
            process.kill()
    assert_not_graded(box.results)


def test_every_kind_of_rubric_scores_and_hides_as_in_grade(container, tmp_path):
    box = container(write_problem_set(tmp_path / "week"))
    results = box.grade(PARTLY)
    assert results["score"] == 4
    assert "| $ python sums.py 3" in shown(results) and "7000" not in json.dumps(results)
    assert box.grade(RIGHT)["score"] == 12
