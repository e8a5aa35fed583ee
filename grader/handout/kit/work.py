"""Pick out of a student's folder the files that are to be handed in, and zip them."""

import contextlib
import io
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from grader.assignment import Assignment
from grader.errors import InputError
from grader.handout.kit.layout import Kit, kit_at
from grader.intake import take_in
from grader.intake.contents import Contents
from grader.intake.folders import list_folder
from grader.intake.limits import Refusal
from grader.intake.names import is_zip
from grader.source.facts import mentions, parse, strings_in
from grader.source.student_code import read_sources
from grader.source.suite_files import SuiteFiles
from grader.submission import Entry, Submission
from grader.text.files import write_files

SIGNATURE = b"Made by grader pack"


class Work(NamedTuple):
    files: dict[str, bytes]
    notes: list[str]
    is_complete: bool  # if not, `files` is all that was found, for the gate to explain


def gather(assignment: Assignment, path: Path) -> Work:
    """The required and optional files, and the student's modules that they import."""
    kit = kit_at(path)
    found = _students_files(kit) if kit else {}
    # Other files are not handed in, so there is nothing to say of them.
    quiet = replace(assignment, settings=replace(assignment.settings, note_other_files=False))
    with in_a_folder(found) if kit else contextlib.nullcontext(path) as folder:
        submission = take_in(Entry("your work", folder), quiet)
    names_partner = assignment.settings.pairs in submission.files and not submission.has_work
    if submission.problems and not names_partner:
        return Work(found, [], is_complete=False)
    files = _needed(submission, assignment)
    in_folder = [*submission.files, *(kit.manifest.copies if kit else ())]
    notes = [
        f"Your code names {name}. That file is not handed in, so your code must work without it."
        for name in named_but_absent(assignment, files, in_folder)
    ]
    # A notebook is handed in as it is, not as the file that was made of it.
    files = {
        n: data for n, data in files.items() if n not in submission.cells
    } | submission.originals
    return Work(files, submission.notes + notes, is_complete=True)


def named_but_absent(
    assignment: Assignment, files: Mapping[str, bytes], others: Iterable[str]
) -> list[str]:
    """Those of `others` that the code seems to open, and that grading will not supply."""
    supplied = SuiteFiles(assignment)
    present = {*files, *supplied.provided, *supplied.working_files}
    trees = [parse(data.decode()) for name, data in files.items() if name.endswith(".py")]
    strings = "\n".join(text for tree in trees for text in strings_in(tree))
    return sorted(n for n in set(others) - present if mentions(strings, PurePosixPath(n).name))


def _needed(submission: Submission, assignment: Assignment) -> dict[str, bytes]:
    wanted = assignment.settings.all_files
    everything = replace(assignment, settings=replace(assignment.settings, files=wanted))
    needed = {*wanted, *read_sources(submission, everything).texts}
    return {name: data for name, data in sorted(submission.files.items()) if name in needed}


def _students_files(kit: Kit) -> dict[str, bytes]:
    contents = Contents()
    try:
        # A zip that was packed earlier must not stand in for a file that has since gone.
        contents.add(
            file
            for file in list_folder(kit.root)
            if not kit.owns("/".join(file.parts)) and not is_zip(file.parts[-1])
        )
    except Refusal as refusal:
        raise InputError(f"{refusal} Move everything else out of {kit.root}.") from None
    files = {"/".join(file.parts): file.data for file in contents.files if not file.obstacle}
    return {name: data for name, data in files.items() if not kit.is_untouched_copy(name, data)}


@contextlib.contextmanager
def in_a_folder(files: Mapping[str, bytes]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="grader-check-") as name:
        write_files(Path(name), files)
        yield Path(name).resolve()


def write_zip(files: Mapping[str, bytes], path: Path) -> None:
    if path.suffix.lower() != ".zip":
        raise InputError(f"{path} is not the name of a zip. Give one that ends in .zip.")
    if path.exists() and not _is_ours(path):
        raise InputError(
            f"{path} exists, and was not made by this command. Move it, or give another name "
            "with -o."
        )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = SIGNATURE
        for name, data in files.items():
            archive.writestr(name, data)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(packed.getvalue())


def _is_ours(path: Path) -> bool:
    return path.is_file() and path.read_bytes().endswith(SIGNATURE)
