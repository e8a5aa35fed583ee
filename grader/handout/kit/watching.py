"""`grader watch`: run the assignment's `watch` file on a student's work, as a suite of one test."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.assignment import Assignment
from grader.assignment.criteria import SuiteCriterion
from grader.errors import InputError
from grader.handout.kit.public_settings import with_scripts_declared
from grader.handout.kit.target import Target
from grader.source.suite_files import SuiteFiles

SECONDS = 20  # recording makes code many times slower


def for_watching(target: Target, words: Sequence[str]) -> Assignment:
    assignment = target.assignment
    if not assignment.settings.watch:
        raise InputError(
            f"{assignment.settings.title} has nothing to watch. Run the self-test with --open to "
            "see its report."
        )
    criterion = SuiteCriterion(
        id="watch",
        title="Watching",
        points=0,
        suite=assignment.settings.watch,
        isolation="split",
        timeout=SECONDS,
    )
    settings = with_scripts_declared(assignment.settings, SuiteFiles(assignment))
    folders = list(filter(None, [Path.cwd(), target.home, assignment.boards]))
    return replace(
        assignment,
        settings=replace(settings, criteria=(criterion,)),
        watched=tuple(_as_path(word, folders) for word in words),
    )


def _as_path(word: str, folders: list[Path]) -> str:
    """The test runs in another folder, so it needs the whole path of a file."""
    files = (folder / word for folder in folders if len(word) < 250)
    return next((str(file) for file in files if file.is_file()), word)
