"""One student's work: where it lies, and what it holds once it has been taken in."""

from pathlib import Path

from msgspec import Struct

from grader.results import Problem


class Entry(Struct, frozen=True):
    """A folder, zip or single file, not yet opened."""

    id: str  # unique in its class whatever the letter case, and safe as a file name
    path: Path


class Submission(Struct, kw_only=True):
    id: str
    # By the path at which the assignment expects them. Python files are UTF-8 with "\n".
    files: dict[str, bytes] = {}
    notes: list[str] = []  # what was repaired
    problems: list[Problem] = []  # why the files gate fails
    absent: dict[str, Problem] = {}  # the optional files that were not handed in
    unusable: dict[str, Problem] = {}  # those that were, but cannot be read
    has_work: bool = True  # there is code, or an archive that may hold some
    empty: bool = False  # nothing at all was handed in
