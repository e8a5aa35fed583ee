"""What the grader is measured against. Each peer runs the same cases on the same cores."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).parent


def environment(assignment: Path, student: Path) -> dict[str, str]:
    folders = [
        assignment / "provided",
        student,
        assignment / "suites",
        assignment / "suites/hidden",
    ]
    path = os.pathsep.join(map(str, [*folders, HERE.parent]))
    # Only a peer's own plugins would be installed, and it would keep its bytecode.
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return kept | {"PYTHONPATH": path, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


def with_pycodestyle(command: list[str], assignment: Path, students: list[Path], jobs: int) -> None:
    """Run a process of the command and one of pycodestyle for each student."""

    def grade(student: Path) -> None:
        for arguments in (command, ["-m", "pycodestyle", "."]):
            subprocess.run(
                [sys.executable, *arguments],
                cwd=student,
                env=environment(assignment, student),
                stdout=subprocess.DEVNULL,
                check=True,
            )

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(grade, students))


def pytest_for_each(assignment: Path, students: list[Path], jobs: int) -> None:
    suites = str(assignment / "suites")
    command = ["-m", "pytest", "-q", "-p", "no:cacheprovider", "-c", os.devnull, suites]
    with_pycodestyle([*command, "--rootdir", suites], assignment, students, jobs)


def gradescope_for_each(assignment: Path, students: list[Path], jobs: int) -> None:
    command = [str(HERE / "same_cases.py"), "gradescope", assignment.name]
    with_pycodestyle(command, assignment, students, jobs)


def floor_seconds(assignment: Path, student: Path) -> float:
    """One student's calls alone, in a process that is already warm."""
    command = [sys.executable, HERE / "same_cases.py", "floor", assignment.name]
    return float(subprocess.check_output(command, env=environment(assignment, student)))
