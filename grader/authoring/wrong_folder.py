"""Read `wrong/`: the known-wrong solutions, and what `expected.toml` says that each must fail."""

from collections.abc import Collection
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from grader.assignment import Assignment
from grader.errors import InputError
from grader.text.files import Files, read_files
from grader.text.notebook_names import is_notebook, notebook_name, python_name
from grader.text.toml import read_toml
from grader.text.wording import did_you_mean, listed

GATES = "gates"  # stands in `expected.toml` for failing any gate


class Wrong(NamedTuple):
    name: str
    files: Files  # the whole work
    expected: frozenset[str] | None  # None: anything will do


def read_wrong(assignment: Assignment, solution: Files) -> list[Wrong]:
    folder = assignment.folder / "wrong"
    changes: dict[str, Files] = {}
    for path in sorted(folder.glob("[!.]*")):
        name = python_name(path.name).removesuffix(".py")
        if files := _changes(path, assignment, solution):
            if name in changes:
                first = f"{name}/" if (folder / name).is_dir() else notebook_name(name)
                raise InputError(f"{folder} holds both {first} and {path.name}. Rename one.")
            changes[name] = files
    ids = [criterion.id for criterion in assignment.settings.criteria]
    expected = _read_expected(folder / "expected.toml", changes, ids)
    return [
        Wrong(name, _laid_over(solution, changes[name]), expected.get(name)) for name in changes
    ]


def _laid_over(solution: Files, changes: Files) -> Files:
    """A notebook and the Python file of its name replace each other."""
    replaced = set(map(python_name, changes))
    kept = {name: data for name, data in solution.items() if python_name(name) not in replaced}
    return kept | changes


def _changes(path: Path, assignment: Assignment, solution: Files) -> Files:
    if is_notebook(path.name) and path.is_file():
        return {notebook_name(_replaced_by(path, assignment)): path.read_bytes()}
    if not path.is_dir():
        return {_replaced_by(path, assignment): path.read_bytes()} if path.suffix == ".py" else {}
    files = read_files(path) if path.name != "__pycache__" else {}
    if files and set(map(python_name, solution)).isdisjoint(map(python_name, files)):
        raise InputError(
            f"{path} replaces no file of solution/. "
            f"Give its files the paths that they have there: {listed(solution)}."
        )
    return files


def _replaced_by(path: Path, assignment: Assignment) -> str:
    python = [file for file in assignment.settings.files if file.endswith(".py")]
    namesakes = [file for file in python if PurePosixPath(file).name == python_name(path.name)]
    if len(candidates := namesakes or python) != 1:
        raise InputError(
            f"It is not clear which file {path} replaces. Make a folder wrong/{path.stem}/ and "
            f"put it there under its path in `files`: {listed(assignment.settings.files)}."
        )
    return candidates[0]


def _read_expected(path: Path, names: Collection[str], ids: list[str]) -> dict[str, frozenset[str]]:
    try:
        table = read_toml(path) if path.exists() else {}
        return {name: _entry(name, value, names, ids) for name, value in table.items()}
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _entry(name: str, value: object, names: Collection[str], ids: list[str]) -> frozenset[str]:
    if name not in names:
        remedy = did_you_mean(name, names, "Add it, or take its line out.")
        raise InputError(f"wrong/ has no solution called {name!r}. {remedy}")
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise InputError(f'{name!r} needs a list of criteria ids, such as {name} = ["{ids[0]}"].')
    for item in value:
        if item not in (*ids, GATES):
            remedy = did_you_mean(item, [*ids, GATES], f"They are: {listed(ids)}.")
            raise InputError(f"{name!r} lists {item!r}, which is no criterion's id. {remedy}")
    return frozenset(value)
