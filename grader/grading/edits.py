"""Notice an edit to the assignment during a run, so that a class is judged by one state of it."""

from collections.abc import Iterable, Mapping
from pathlib import Path

MOST_EDITS = 3  # of one file

Stamp = tuple[int, int, int]


class Edited(Exception):
    def __init__(self, files: list[Path]) -> None:
        self.files = files


class EditWatch:
    """Goes by the times of change, which also show an edit that has been undone."""

    def __init__(self, files: Iterable[Path], edits: Mapping[Path, int] = {}) -> None:
        """`edits` counts those so far. A suite that writes to its own folder would never stop."""
        restless = sorted(file for file, count in edits.items() if count >= MOST_EDITS)
        self._stamps = {file: stamp_of(file) for file in files if file not in restless}
        self.warnings = [
            f"{file} kept changing during the run. Unless a suite writes it, grade with --afresh."
            for file in restless
        ]

    def check(self) -> None:
        if edited := [file for file, stamp in self._stamps.items() if stamp_of(file) != stamp]:
            raise Edited(edited)


def stamp_of(file: Path) -> Stamp | None:
    try:
        details = file.stat()
    except OSError:
        return None
    return details.st_mtime_ns, details.st_ctime_ns, details.st_size
