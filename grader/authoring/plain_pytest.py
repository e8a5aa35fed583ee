"""Run a criterion's suites on the solution in an ordinary pytest process, with no sandbox."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from grader.assignment import Assignment
from grader.assignment.criteria import SuiteCriterion
from grader.errors import GraderError
from grader.source.notebooks.files import notebooks_in
from grader.source.notebooks.plain import module_for
from grader.source.suite_files import SuiteFiles
from grader.text.files import Files, write_files
from grader.text.notebook_names import python_name

LINES_QUOTED = 15


def run_plain_pytest(
    assignment: Assignment, solution: Files, criterion: SuiteCriterion
) -> dict[str, str]:
    """Whether each test "passed" or "failed". Those that the suite skips are left out."""
    suites = list(criterion.suites)
    # One pytest cannot collect a public and a hidden file of the same name.
    have_namesakes = len({Path(suite).name for suite in suites}) < len(suites)
    verdicts: dict[str, str] = {}
    for together in [[suite] for suite in suites] if have_namesakes else [suites]:
        verdicts |= _verdicts(assignment, solution, criterion, together)
    return verdicts


def _verdicts(
    assignment: Assignment, solution: Files, criterion: SuiteCriterion, suites: Sequence[str]
) -> dict[str, str]:
    files = SuiteFiles(assignment)
    with tempfile.TemporaryDirectory(prefix="grader-verify-") as name:
        work, verdicts = Path(name, "work"), Path(name, "verdicts.json")
        modules = {python_name(one): module_for(Path(one).name) for one in notebooks_in(solution)}
        write_files(work, {**solution, **modules, **files.provided, **files.working_files})
        for file, data in solution.items():
            if data.startswith(b"#!"):  # in the grader its mode does not count
                (work / file).chmod(0o755)
        folders = [work, *((work / file).parent for file in assignment.settings.all_files)]
        path = list(map(str, dict.fromkeys(folders)))
        request = {
            "verdicts": str(verdicts),
            "modules": files.modules,
            "path": path,
            "only": criterion.only,
        }
        command = [
            *(sys.executable, "-m", "grader.authoring.plain_driver", json.dumps(request)),
            *_arguments(assignment.folder, suites, Path(name, "tmp")),
            *(f"-p{plugin}" for plugin in files.plugins_of(criterion.suites)),
        ]
        printed = _run(command, work, path, assignment.settings.limits.submission_seconds)
        if not verdicts.exists():
            ending = printed.strip().splitlines()[-LINES_QUOTED:]
            raise GraderError("\n".join(["It could not run the tests:", *ending]))
        return dict(json.loads(verdicts.read_bytes()))


def _arguments(root: Path, suites: Sequence[str], temporary: Path) -> list[str]:
    return [
        *("-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}", f"--basetemp={temporary}"),
        *(
            "-q",
            "--tb=short",
            "--disable-warnings",
            "--disable-plugin-autoload",
            "-pno:cacheprovider",
        ),
        *(str(root / suite) for suite in suites),
    ]


def _run(command: list[str], folder: Path, path: list[str], seconds: float) -> str:
    inherited = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    path = [*path, *(str(Path(entry).resolve()) for entry in inherited if entry)]
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
    programs = [str(Path(sys.executable).parent), *os.get_exec_path()]  # Python, and the linters
    environment["PATH"] = os.pathsep.join(programs)
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=environment | {"PYTHONPATH": os.pathsep.join(path)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise GraderError(f"It was still running after {seconds:g} s.") from None
    return done.stdout.decode(errors="replace")
