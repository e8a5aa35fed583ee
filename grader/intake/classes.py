"""From a source and a roster to the work that is to be graded and the people it belongs to."""

from pathlib import Path

from grader.assignment import Assignment
from grader.intake.entries import find_entries
from grader.intake.mistaken_source import refuse_single_submission
from grader.submission import FoundClass, Student


def find_class(source: Path, assignment: Assignment, roster: Path | None = None) -> FoundClass:
    entries, ignored = find_entries(source.resolve())
    refuse_single_submission(entries, source, assignment)
    return FoundClass(entries, [Student(entry.id, entry.id) for entry in entries], ignored)
