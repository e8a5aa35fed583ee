"""From a source and a roster to the work that is to be graded and the people it belongs to."""

from pathlib import Path, PurePosixPath

from grader.assignment import Assignment
from grader.errors import InputError
from grader.intake.entries import find_entries
from grader.lms.downloads import find_download
from grader.lms.enrolment import enrol
from grader.lms.roster import read_roster
from grader.submission import Entry, FoundClass, Student
from grader.text.notebook_names import python_name


def find_class(source: Path, assignment: Assignment, roster: Path | None = None) -> FoundClass:
    """`source` is an LMS's download, a folder of git clones or a plain class, zipped or not."""
    people = read_roster(roster) if roster else []
    found = find_download(source.resolve()) or _plain_class(source, assignment)
    return enrol(found, people)


def _plain_class(source: Path, assignment: Assignment) -> FoundClass:
    entries, ignored = find_entries(source.resolve())
    refuse_single_submission(entries, source, assignment)
    return FoundClass(entries, [Student(one.id, one.id) for one in entries], ignored)


def refuse_single_submission(entries: list[Entry], source: Path, assignment: Assignment) -> None:
    """It would be graded as a class of its parts."""
    required = [PurePosixPath(python_name(file.casefold())) for file in assignment.settings.files]
    names = {python_name(entry.path.name.casefold().rstrip("/")) for entry in entries}
    has_a_package = any(folder in names for file in required for folder in file.parts[:-1])
    has_every_file = len(required) > 1 and all(file.name in names for file in required)
    if has_a_package or has_every_file:
        raise InputError(
            f"{source} looks like one student's work, not a class. Name the folder that holds "
            "all the submissions: only those that changed are graded again. "
            "To try one piece of work, use `grader check`."
        )
