"""From a source and a roster to the work that is to be graded and the people it belongs to."""

from pathlib import Path

from grader.assignment import Assignment
from grader.intake.entries import find_entries
from grader.intake.mistaken_source import refuse_single_submission
from grader.submission import FoundClass, Student


def find_class(source: Path, assignment: Assignment, roster: Path | None = None) -> FoundClass:
    """`source` is an LMS's download, a folder of git clones or a plain class, zipped or not."""
    # Imported here, since workers and the self-test use this package and need none of it.
    from grader.intake.downloads import find_download
    from grader.intake.enrolment import enrol
    from grader.roster import read_roster

    people = read_roster(roster) if roster else []
    found = find_download(source.resolve()) or _plain_class(source, assignment)
    return enrol(found, people)


def _plain_class(source: Path, assignment: Assignment) -> FoundClass:
    entries, ignored = find_entries(source.resolve())
    refuse_single_submission(entries, source, assignment)
    return FoundClass(entries, [Student(one.id, one.id) for one in entries], ignored)
