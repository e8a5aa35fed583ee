"""A digest of everything but the submission that a stored result depends on."""

import functools
import hashlib
import importlib.util
import os
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import msgspec

from grader.assignment import Assignment, Settings
from grader.assignment.paths import SETTINGS_FILE
from grader.grading.store import LOG
from grader.judge.criteria import packages_of_checks
from grader.review.decisions import PRIVATE_FOLDER
from grader.source.suite_files import SuiteFiles
from grader.text.files import TOOLS_FILES

PACKAGE = Path(__file__).parents[1]
OUTPUT_NAMES = ("index.html", "results.json", "review.csv", "scores.csv", "staff", "students", LOG)
JUDGING_LIBRARIES = ("pytest", "pycodestyle", "pytest_timeout")
# The packages that have no say in what a run of student code shows.
AFTER_JUDGING = ("authoring", "cli", "export", "handout", "lms", "marking", "report", "review")


def conditions_digest(assignment: Assignment, layers: Collection[str], source: Path) -> str:
    settings = judged_by(assignment.settings)
    files = list(file_digests(assignment, source).values())
    conditions = engine_digest(), libraries_digest(settings, layers), settings, files
    return hashlib.sha256(msgspec.json.encode(conditions)).hexdigest()


def judged_by(settings: Settings) -> Settings:
    """They stand in for their file, so that what only a review uses judges nobody again."""
    return msgspec.structs.replace(settings, deadline=None, rubric_items=())


def file_digests(assignment: Assignment, source: Path) -> dict[Path, str]:
    """Of each one's name and contents."""
    names = {file: name_of(file, assignment) for file in suite_inputs(assignment, source)}
    return {
        file: hashlib.sha256(os.fsencode(f"{name}\0") + file.read_bytes()).hexdigest()
        for file, name in names.items()
    }


def name_of(file: Path, assignment: Assignment) -> str:
    """Its path from the folder, so that a moved assignment judges nobody again."""
    in_boards = assignment.boards and file.is_relative_to(assignment.boards)
    return os.path.relpath(file, assignment.boards if in_boards else assignment.folder)


def libraries_digest(settings: Settings, layers: Collection[str]) -> str:
    """With Python itself, and the layers of confinement."""
    digest = hashlib.sha256(repr((sys.version, sorted(layers))).encode())
    for name in (*JUDGING_LIBRARIES, *settings.packages, *packages_of_checks(settings)):
        if (spec := importlib.util.find_spec(name)) and spec.origin:
            digest.update(os.fsencode(f"{spec.origin}{Path(spec.origin).stat().st_mtime_ns}"))
    return digest.hexdigest()


@functools.cache
def engine_digest() -> str:
    others = (file for name in AFTER_JUDGING for file in inputs_under(PACKAGE / name, set()))
    return judging_digest() + digest_of(PACKAGE, others)


@functools.cache
def judging_digest() -> str:
    left_out = {PACKAGE / name for name in (*AFTER_JUDGING, "bundled")}
    return digest_of(PACKAGE, inputs_under(PACKAGE, left_out))


def suite_inputs(assignment: Assignment, source: Path) -> list[Path]:
    """Every file that judging may read. The settings are in memory, so theirs is left out."""
    files = SuiteFiles(assignment)
    outside = [f for f in files.outside(files.suites) if not f.is_relative_to(source.resolve())]
    boards = inputs_under(assignment.boards, set()) if assignment.boards else ()
    found = dict.fromkeys([*assignment_inputs(assignment, source), *outside, *boards])
    return [file for file in found if file != assignment.folder / SETTINGS_FILE]


def assignment_inputs(assignment: Assignment, source: Path) -> Iterator[Path]:
    # The class may lie inside the assignment's folder, and one student must not stale the rest.
    folder = assignment.folder
    names = ["wrong", *(OUTPUT_NAMES if (folder / PRIVATE_FOLDER).is_dir() else ())]
    return inputs_under(folder, {source.resolve(), *(folder / name for name in names)})


def digest_of(folder: Path, files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        name, content = file.relative_to(folder).as_posix(), file.read_bytes()
        digest.update(os.fsencode(f"{name}\0{len(content)}\0") + content)
    return digest.hexdigest()


def inputs_under(folder: Path, left_out: set[Path]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path in left_out or TOOLS_FILES.fullmatch(path.name):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not any(
            (path / mark).exists() for mark in (PRIVATE_FOLDER, "pyvenv.cfg")
        ):
            yield from inputs_under(path, left_out)
