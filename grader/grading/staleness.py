"""A digest of everything but the submission that a stored result depends on."""

import functools
import hashlib
import importlib.util
import os
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import msgspec

from grader.assignment import Assignment
from grader.assignment.paths import SETTINGS_FILE
from grader.grading.store import PRIVATE_FOLDER

PACKAGE = Path(__file__).parents[1]
JUDGING_LIBRARIES = ("pytest", "pycodestyle", "pytest_timeout")


def conditions_digest(assignment: Assignment, layers: Collection[str], source: Path) -> str:
    digest = hashlib.sha256(repr((sys.version, sorted(layers), engine_digest())).encode())
    # The settings stand in for their file, so that moving the deadline judges nobody again.
    digest.update(msgspec.json.encode(msgspec.structs.replace(assignment.settings, deadline=None)))
    settings_file = assignment.folder / SETTINGS_FILE
    files = (file for file in assignment_inputs(assignment, source) if file != settings_file)
    digest.update(digest_of(assignment.folder, files).encode())
    if assignment.boards:
        digest.update(digest_of(assignment.boards, inputs_under(assignment.boards, set())).encode())
    for name in (*JUDGING_LIBRARIES, *assignment.settings.packages):
        if (spec := importlib.util.find_spec(name)) and spec.origin:
            digest.update(os.fsencode(f"{spec.origin}{Path(spec.origin).stat().st_mtime_ns}"))
    return digest.hexdigest()


@functools.cache
def engine_digest() -> str:
    return digest_of(PACKAGE, inputs_under(PACKAGE, {PACKAGE / "bundled"}))


def assignment_inputs(assignment: Assignment, source: Path) -> Iterator[Path]:
    # The class may lie inside the assignment's folder, and one student must not stale the rest.
    return inputs_under(assignment.folder, {source.resolve(), assignment.folder / "wrong"})


def digest_of(folder: Path, files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        name, content = file.relative_to(folder).as_posix(), file.read_bytes()
        digest.update(os.fsencode(f"{name}\0{len(content)}\0") + content)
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
