"""Builds assignments and classes in a temporary folder, and runs the real command on them."""

import atexit
import json
import subprocess
import sys
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from forked_command import Starter
from side_by_side import on_own_core

ROOT = Path(__file__).resolve().parents[1]
GRADER = [sys.executable, "-m", "grader"]

_starter = Starter()
atexit.register(_starter.stop)


def write_tree(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    return folder


def settings(top="", criterion="", files=("work.py",), points=10):
    """An assignment.toml with one criterion, `tests`. More criteria may follow in `criterion`."""
    return (
        f'title = "Sample"\nfiles = {json.dumps(list(files))}\n{dedent(top)}\n'
        f'[[criteria]]\nid = "tests"\npoints = {points}\nsuite = "suites/work_test.py"\n'
        f"{dedent(criterion)}\n"
    )


def run(*arguments, prefix=(), timeout=380, new_interpreter=False, every_core=False, **options):
    """A prefix, or any option of subprocess.run such as env or cwd, implies `new_interpreter`."""
    arguments = list(map(str, arguments))
    with nullcontext() if every_core else on_own_core():
        if new_interpreter or prefix or options or not _starter.is_usable():
            done = subprocess.run(
                [*prefix, *GRADER, *arguments],
                capture_output=True,
                text=True,
                timeout=timeout,
                stdin=subprocess.DEVNULL,
                **options,
            )
        else:
            done = _starter.run(arguments, timeout)
    assert "Traceback (most recent" not in done.stderr, done.stderr
    return done


@dataclass
class Graded:
    status: int
    printed: str
    output: Path

    @property
    def results(self):
        return json.loads((self.output / "results.json").read_text("utf-8"))

    def __getitem__(self, student):
        return next(one for one in self.results["submissions"] if one["id"] == student)

    @property
    def scores(self):
        return {one["id"]: one["score"] for one in self.results["submissions"]}

    def page(self, student):
        return (self.output / "students" / f"{student}.html").read_text("utf-8")

    def tests(self, student):
        """Each test's result by its name in the suite."""
        criteria = self[student]["criteria"]
        return {t["id"].partition("::")[2]: t for c in criteria for t in c.get("tests", [])}

    def problems(self, student):
        """Every problem that the student is shown, in order."""
        result = self[student]
        parts = [*result["gates"], *result["criteria"]]
        of_tests = [test["problem"] for test in self.tests(student).values() if "problem" in test]
        return [problem for part in parts for problem in part.get("problems", [])] + of_tests


def grade_folder(assignment, source, output, *flags, **options):
    done = run("grade", assignment, source, "-o", output, *flags, **options)
    return Graded(done.returncode, done.stdout + done.stderr, output)


def build(tmp_path, suite, students, toml=None, extra=None):
    """Write an assignment and a class. A student is the text of work.py, or a dict of files."""
    files = {"assignment.toml": toml or settings(), "suites/work_test.py": suite, **(extra or {})}
    write_tree(tmp_path / "assignment", files)
    for student, work in students.items():
        write_tree(
            tmp_path / "class" / student, work if isinstance(work, dict) else {"work.py": work}
        )
    return tmp_path / "assignment", tmp_path / "class", tmp_path / "out"


def grade(tmp_path, suite, students, *flags, toml=None, extra=None, **options):
    return grade_folder(*build(tmp_path, suite, students, toml, extra), *flags, **options)
