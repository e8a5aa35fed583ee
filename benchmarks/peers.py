"""What the grader is measured against. Each peer runs the same cases on the same cores."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from environments import ROOT, python_of, variables

SAME_CASES = str(Path(__file__).with_name("same_cases.py"))


def environment(assignment: Path, student: Path) -> dict[str, str]:
    suites = assignment / "suites"
    folders = [assignment / "provided", student, suites, suites / "hidden", ROOT]
    return variables() | {"PYTHONPATH": os.pathsep.join(map(str, folders))}


def with_pycodestyle(
    peer: str, command: list[str], assignment: Path, students: list[Path], jobs: int
) -> None:
    """Run a process of the command and one of pycodestyle for each student."""
    python = python_of(peer)

    def grade(student: Path) -> None:
        for arguments in (command, ["-m", "pycodestyle", "."]):
            subprocess.run(
                [python, *arguments],
                cwd=student,
                env=environment(assignment, student),
                stdout=subprocess.DEVNULL,
                check=True,
            )

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(grade, students))


def pytest_command(suites: Path) -> list[str]:
    options = ["-q", "-p", "no:cacheprovider", "-c", os.devnull, "--rootdir", str(suites)]
    return ["-m", "pytest", *options, "--confcutdir", str(suites), str(suites)]


def pytest_for_each(assignment: Path, students: list[Path], jobs: int) -> None:
    with_pycodestyle("pytest", pytest_command(assignment / "suites"), assignment, students, jobs)


def gradescope_for_each(assignment: Path, students: list[Path], jobs: int) -> None:
    command = [SAME_CASES, "gradescope", assignment.name]
    with_pycodestyle("gradescope-utils", command, assignment, students, jobs)


def floor_seconds(assignment: Path, student: Path) -> float:
    """One student's calls alone, in a process that is already warm."""
    command = [python_of("gradescope-utils"), SAME_CASES, "floor", assignment.name]
    return float(subprocess.check_output(command, env=environment(assignment, student)))
