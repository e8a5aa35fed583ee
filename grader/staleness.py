"""A digest of everything but the submission that a stored result depends on."""

import hashlib
import importlib.util
import os
import sys
from collections.abc import Collection, Iterator
from pathlib import Path

from grader.assignment import Assignment
from grader.store import PRIVATE_FOLDER

PACKAGE = Path(__file__).parent
JUDGING_LIBRARIES = ("pytest", "pycodestyle", "pytest_timeout")


def conditions_digest(assignment: Assignment, layers: Collection[str], source: Path) -> str:
    digest = hashlib.sha256(repr((sys.version, sorted(layers))).encode())
    # The class may lie inside the assignment's folder, and one student must not stale the rest.
    left_out = {source.resolve(), PACKAGE / "bundled", assignment.folder / "wrong"}
    for folder in filter(None, (PACKAGE, assignment.folder, assignment.boards)):
        for file in inputs_under(folder, left_out):
            content = file.read_bytes()
            digest.update(os.fsencode(f"{file.relative_to(folder)}\0{len(content)}\0") + content)
    for name in (*JUDGING_LIBRARIES, *assignment.settings.packages):
        if (spec := importlib.util.find_spec(name)) and spec.origin:
            digest.update(os.fsencode(f"{spec.origin}{Path(spec.origin).stat().st_mtime_ns}"))
    return digest.hexdigest()


def inputs_under(folder: Path, left_out: set[Path]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path in left_out or path.name.startswith(".") or path.name == "__pycache__":
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not any(
            (path / mark).exists() for mark in (PRIVATE_FOLDER, "pyvenv.cfg")
        ):
            yield from inputs_under(path, left_out)
