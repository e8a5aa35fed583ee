"""Find an assignment and read its `assignment.toml`."""

import os
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from grader.assignment import Assignment, Settings
from grader.assignment.paths import SETTINGS_FILE, bundled_folder, find_boards
from grader.errors import InputError
from grader.judge.criteria import AnyCriterion, kind_of
from grader.loading.notebooks import name_python_files
from grader.loading.rules import check_assignment
from grader.loading.shape import check_shape
from grader.loading.shorthands import spell_out
from grader.text.toml import read_toml
from grader.text.wording import did_you_mean, listed, near_miss


def load_assignment(name_or_path: str | Path, *, recording: bool = False) -> Assignment:
    """Load a bundled assignment by name, or any other by its folder or its settings file."""
    folder = _find_folder(str(name_or_path))
    try:
        settings = _to_settings(read_toml(folder / SETTINGS_FILE), folder)
        boards = find_boards(folder, settings.boards)
        assignment = _completed(Assignment(folder, settings, boards, recording=recording))
        check_assignment(assignment)
    except (InputError, OSError) as error:
        raise InputError(f"{folder / SETTINGS_FILE}: {error}") from None
    return assignment


def _completed(assignment: Assignment) -> Assignment:
    criteria = tuple(kind_of(one).complete(one, assignment) for one in assignment.settings.criteria)
    settings = msgspec.structs.replace(assignment.settings, criteria=criteria)
    return msgspec.structs.replace(assignment, settings=settings)


def _find_folder(given: str) -> Path:
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (pathlib raises for an unknown user)
    folder = path.parent if path.name == SETTINGS_FILE else path
    if os.path.isfile(folder / SETTINGS_FILE):  # noqa: PTH113 (pathlib raises for a long name)
        return folder.resolve()
    bundled = {
        settings.parent.name: settings.parent
        for settings in sorted(bundled_folder().glob(f"reference/*/{SETTINGS_FILE}"))
    }
    if given in bundled:
        return bundled[given].resolve()
    raise InputError(_not_found(given, path, list(bundled)))


def _not_found(given: str, path: Path, bundled: list[str]) -> str:
    if os.path.isdir(path):  # noqa: PTH112
        similar = near_miss(SETTINGS_FILE, (file.name for file in path.glob("*.*")))
        order = (
            f"The assignment comes first: its own folder, or a bundled name ({listed(bundled)})."
        )
        remedy = f"Rename {similar} to that." if similar else order
        return f"The folder {given} holds no {SETTINGS_FILE}. {remedy}"
    if not bundled:  # as in a kit, where the word is more likely a mistyped command
        return f"There is no command, file or folder called {given!r}. See --help."
    remedy = did_you_mean(given, bundled, f"Bundled: {listed(bundled)}.")
    return f"{given!r} is neither a bundled assignment nor a folder with {SETTINGS_FILE}. {remedy}"


def _to_settings(table: dict[str, Any], folder: Path) -> Settings:
    name_python_files(table)
    criteria = table.setdefault("criteria", [])
    for criterion in criteria if isinstance(criteria, list) else ():
        if isinstance(criterion, dict) and criterion.setdefault("kind", "suite") == "suite":
            try:
                spell_out(criterion, folder)
            except InputError as error:
                raise InputError(f"criterion {criterion.get('id', '')!r}: {error}") from None
    try:
        criteria = msgspec.convert(criteria, tuple[AnyCriterion, ...])
        settings = msgspec.convert(table | {"criteria": ()}, Settings)
    except msgspec.ValidationError as error:
        check_shape(table)  # finds the same mistake, and explains it
        raise InputError(str(error)) from None
    gates = msgspec.structs.replace(settings.gates, scripts=_tidy(settings.gates.scripts))
    return msgspec.structs.replace(
        settings,
        files=_tidy(settings.files),
        optional_files=_tidy(settings.optional_files),
        criteria=criteria,
        gates=gates,
    )


def _tidy(paths: tuple[str, ...]) -> tuple[str, ...]:
    """Spell "./leap.py" as "leap.py", since these paths are compared as text."""
    return tuple(str(PurePosixPath(path)) for path in paths)
