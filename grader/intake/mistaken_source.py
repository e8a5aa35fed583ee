"""Notice a SOURCE that is one student's work, which would be graded as a class of its parts."""

from pathlib import Path, PurePosixPath

from grader.assignment import Assignment
from grader.errors import InputError
from grader.submission import Entry


def refuse_single_submission(entries: list[Entry], source: Path, assignment: Assignment) -> None:
    required = [PurePosixPath(file.casefold()) for file in assignment.settings.files]
    names = {entry.path.name.casefold().rstrip("/") for entry in entries}
    has_a_package = any(folder in names for file in required for folder in file.parts[:-1])
    has_every_file = len(required) > 1 and all(file.name in names for file in required)
    if has_a_package or has_every_file:
        raise InputError(
            f"{source} looks like one student's work, not a class. Name the folder that holds "
            "all the submissions: only those that changed are graded again. "
            "To try one piece of work, use `grader check`."
        )
