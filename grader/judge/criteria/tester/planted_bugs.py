"""The instructor's side of a tester criterion: the correct class, and versions with a bug."""

import ast
from pathlib import Path
from typing import NamedTuple

import msgspec

from grader.assignment import Assignment
from grader.errors import GraderError, InputError
from grader.judge.criteria.tester import Bug, PlantedBugs, TesterCriterion
from grader.source.notebooks.files import as_python
from grader.source.subjects import Subject
from grader.text.decoding import decode
from grader.text.files import read_files
from grader.text.toml import read_toml
from grader.text.wording import did_you_mean

SHAPE = "Give each bug a [[bugs]] table with `name`, `kind`, and either `old` and `new` or `file`."


class Version(NamedTuple):
    name: str
    kind: str
    source: bytes


def read_solution(assignment: Assignment, subject: Subject) -> dict[str, bytes]:
    files = as_python(read_files(assignment.folder / "solution")) | assignment.provided_files()
    if subject.file not in files:
        raise GraderError(
            f"Testers are run against solution/{subject.file}, which is missing. "
            f"Put a correct {subject.cls} there."
        )
    return files


def read_bugs(assignment: Assignment, criterion: TesterCriterion, correct: bytes) -> list[Version]:
    if not criterion.bugs:
        return []
    path = assignment.folder / criterion.bugs
    if not path.is_file():
        raise GraderError(f"{criterion.bugs} is missing. Correct `bugs` in assignment.toml.")
    try:
        bugs = _read_table(path)
        text = decode(correct).text.replace("\r\n", "\n")
        return [Version(bug.name, bug.kind, _plant(bug, text, path.parent)) for bug in bugs]
    except InputError as error:
        raise GraderError(f"{criterion.bugs}: {error}") from None


def read_kinds(assignment: Assignment, criterion: TesterCriterion) -> list[str]:
    """Empty if the file is absent or faulty, which grading reports."""
    path = assignment.folder / criterion.bugs
    try:
        return list(dict.fromkeys(bug.kind for bug in _read_table(path))) if path.is_file() else []
    except InputError:
        return []


def _read_table(path: Path) -> tuple[Bug, ...]:
    try:
        bugs = msgspec.convert(read_toml(path), PlantedBugs).bugs
    except msgspec.ValidationError as error:
        raise InputError(f"{error}. {SHAPE}") from None
    if not bugs or not all(bug.name.strip() and bug.kind.strip() for bug in bugs):
        raise InputError(SHAPE)
    names = [bug.name for bug in bugs]
    if twice := next((name for name in names if names.count(name) > 1), ""):
        raise InputError(f"two bugs are called {twice!r}. Rename one.")
    return bugs


def _plant(bug: Bug, correct: str, folder: Path) -> bytes:
    if bool(bug.file) == bool(bug.old) or (bug.file and bug.new):
        raise InputError(f"bug {bug.name!r} needs either `old` and `new`, or `file`.")
    text = _whole_file(bug, folder) if bug.file else _replaced(bug, correct)
    try:
        is_same = ast.dump(ast.parse(text)) == ast.dump(ast.parse(correct))
    except (SyntaxError, ValueError) as error:
        raise InputError(f"bug {bug.name!r} does not compile: {error}. Fix it.") from None
    if is_same:
        raise InputError(f"bug {bug.name!r} leaves the code as it is. Make it differ.")
    return text.encode()


def _whole_file(bug: Bug, folder: Path) -> str:
    if not (folder / bug.file).is_file():
        raise InputError(f"bug {bug.name!r}: {bug.file} is missing. Put it beside this file.")
    return decode((folder / bug.file).read_bytes()).text


def _replaced(bug: Bug, correct: str) -> str:
    count = correct.count(bug.old)
    if count == 1:
        return correct.replace(bug.old, bug.new)
    remedy = did_you_mean(
        bug.old.strip(), map(str.strip, correct.splitlines()), "Copy it from there."
    )
    raise InputError(
        f"bug {bug.name!r}: `old` must occur once in the solution, and occurs {count} times. "
        + ("Include more of the text around it." if count else remedy)
    )
