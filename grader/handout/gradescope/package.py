"""Build the zip that Gradescope takes."""

import io
import re
import stat
import zipfile
from collections.abc import Iterator
from pathlib import Path

import msgspec

from grader.assignment import Assignment
from grader.errors import InputError
from grader.grading.unstored import ask_solution
from grader.handout.engine import engine_files, pinned_requirements
from grader.handout.gradescope.format import SOLUTION_CHECK, not_graded
from grader.handout.gradescope.limits import LAST_SECOND, fitted
from grader.judge.criteria import packages_of_checks
from grader.results import SolutionCheck
from grader.sandbox.machine import probe
from grader.sandbox.readable import distributions_by_package
from grader.source.suite_files import SuiteFiles
from grader.text.files import files_under
from grader.text.json import to_json

SCRIPTS = ("setup.sh", "run_autograder")
# A tester is tried on the solution.
ALWAYS_NEEDED = {"provided", "solution", "starter", "suites"}


def build_package(
    assignment: Assignment, output: Path, *, unconfined: bool = False
) -> SolutionCheck:
    """The zip carries the reference solution's check, which is returned too."""
    if output.is_dir() or output.suffix.lower() != ".zip":
        raise InputError(f"{output} is not the name of a zip. Try -o autograder.zip.")
    suites = SuiteFiles(assignment)
    if faults := list(suites.faults()):
        raise InputError(" ".join(faults))
    settings = assignment.settings
    packages = [*settings.packages, *_installed_imports(suites), *packages_of_checks(settings)]
    solution = ask_solution(fitted(assignment), probe())
    files = {
        **_outside_files(assignment, suites),
        SOLUTION_CHECK: to_json(solution),
        **{name: _script(name, unconfined) for name in SCRIPTS},
        "requirements.txt": "".join(f"{pin}\n" for pin in pinned_requirements(packages)).encode(),
        **{f"engine/{name}": data for name, data in engine_files().items()},
        **{f"assignment/{name}": data for name, data in _own_files(assignment, suites).items()},
    }
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(_zipped(files))
    return solution


def _script(name: str, unconfined: bool) -> bytes:
    # Reading as text undoes the line ends of a Windows checkout.
    text = (Path(__file__).with_name("scripts") / name).read_text("utf-8")
    values = {
        "NOT_GRADED": to_json(not_graded()).decode(),
        "SECONDS": str(LAST_SECOND),
        "OPTIONS": "--unconfined" if unconfined else "",
    }
    return re.sub(r"@([A-Z_]+)@", lambda match: values[match[1]], text).encode()


def _installed_imports(suites: SuiteFiles) -> list[str]:
    """The packages that the suites themselves import or run, such as gradescope-utils."""
    imported = suites.packages_of(suites.suites) - {"grader"}
    imported |= suites.needed_without_import(suites.suites)
    return sorted(imported & distributions_by_package().keys())


def _own_files(assignment: Assignment, suites: SuiteFiles) -> dict[str, bytes]:
    """The folder may also hold a class and its reports, so only what is referred to is taken."""
    folder = assignment.folder
    facts = suites.facts(suites.suites)
    strings = [*facts.strings, *_strings_of(msgspec.to_builtins(assignment.settings))]
    used = facts.modules.union(*(string.split("/") for string in strings))
    paths = []
    for path in sorted(folder.iterdir()):
        if path.is_dir() and (path.name in ALWAYS_NEEDED or path.name in used):
            paths += files_under(path, dot_files=True)
        elif path.is_file() and (path.suffix.lower() != ".zip" or path.name in used):
            paths += [] if path.name.startswith(".") and path.name not in used else [path]
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    if boards := assignment.boards:
        named |= {f"boards/{p.relative_to(boards).as_posix()}": p for p in files_under(boards)}
    return {name: path.read_bytes() for name, path in named.items()}


def _outside_files(assignment: Assignment, suites: SuiteFiles) -> dict[str, bytes]:
    """They lie beside the assignment there, as they do here."""
    parent, files = assignment.folder.parent, suites.outside(suites.suites)
    near = (file for file in files if file.is_relative_to(parent))
    return {file.relative_to(parent).as_posix(): file.read_bytes() for file in near}


def _strings_of(setting: object) -> Iterator[str]:
    if isinstance(setting, str):
        yield setting
    elif isinstance(setting, dict | list | tuple):
        for item in setting.values() if isinstance(setting, dict) else setting:
            yield from _strings_of(item)


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or a zip made on Windows would carry no modes
            entry.external_attr = (stat.S_IFREG | (0o755 if name in SCRIPTS else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
