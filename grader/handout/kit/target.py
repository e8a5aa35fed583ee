"""Work out from a student's arguments, or from the lack of any, what is to be checked."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.assignment import Assignment
from grader.assignment.paths import SETTINGS_FILE
from grader.errors import InputError
from grader.handout.kit import layout
from grader.intake.names import OTHER_ARCHIVES, folded
from grader.loading import load_assignment
from grader.source.suite_files import SuiteFiles
from grader.text.wording import did_you_mean, listed


class Target(NamedTuple):
    assignment: Assignment
    path: Path
    name: str  # of the assignment
    home: Path | None  # the kit's folder, where reports and zips go
    named: str = ""  # the assignment as the command named it, outside a kit


def find_target(first: str | None, path: Path | None) -> Target:
    kit = layout.current_kit()
    if kit and first and not path and first != kit.manifest.name and _is_work(Path(first)):
        path, first = Path(first), None
    if kit and first in (None, kit.manifest.name):
        assignment, name = load_assignment(kit.root / layout.ASSIGNMENT), kit.manifest.name
    elif first is None:
        raise InputError(
            "This folder is not part of a kit. Go to the kit's folder, or name the assignment "
            "and your work: grader check ASSIGNMENT PATH"
        )
    else:
        assignment = load_assignment(first)
        name = assignment.folder.name
    path = path or (kit.root if kit else Path())
    if not path.exists():
        raise InputError(
            f"There is nothing at {path}. Name the folder, zip or file with your work."
        )
    _refuse_one_of_several(assignment, path, in_kit=bool(kit))
    if kit and assignment.settings.watch and path.suffix == ".txt" and path.is_file():
        raise InputError(
            f"{path} is not your work. To see your code run on it, add watch before it."
        )
    return Target(assignment, path.resolve(), name, kit.root if kit else None, first or "")


def _is_work(path: Path) -> bool:
    """A path that does not exist is taken for work if it looks like a file's."""
    if path.name == SETTINGS_FILE or (path / SETTINGS_FILE).is_file():
        return False
    return path.exists() or bool(path.suffix)


def _refuse_one_of_several(assignment: Assignment, path: Path, *, in_kit: bool) -> None:
    files = list(map(assignment.settings.asked_as, assignment.settings.files))
    name = folded(path.name)
    if len(files) == 1 or name.endswith(OTHER_ARCHIVES) or not path.is_file():
        return
    if any(name == folded(Path(file).name) for file in files):
        remedy = "Leave out the file's name" if in_kit else "Name the folder or zip that holds them"
        raise InputError(
            f"{path.name} is one of {len(files)} files that are checked together: "
            f"{listed(files)}. {remedy}. To run one part of the rubric, add --only and its id: "
            f"{', '.join(one.id for one in assignment.settings.criteria)}."
        )


def narrowed(assignment: Assignment, criterion_id: str) -> Assignment:
    """The assignment with its gates and one criterion."""
    from grader.handout.kit.public_settings import with_scripts_declared

    by_id = {one.id: one for one in assignment.settings.criteria}
    if criterion_id not in by_id:
        names = {one.label: one.id for one in by_id.values()} | {id: id for id in by_id}
        choices = f"Choose from {', '.join(by_id)}."
        remedy = did_you_mean(criterion_id, names, choices, lambda name: repr(names[name]))
        raise InputError(f"There is no criterion {criterion_id!r}. {remedy}")
    settings = with_scripts_declared(assignment.settings, SuiteFiles(assignment))
    return replace(assignment, settings=replace(settings, criteria=(by_id[criterion_id],)))
